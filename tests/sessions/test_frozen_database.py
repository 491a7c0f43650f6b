"""A PostgreSQL that neither answers nor hangs up. The waits are shrunk, and all else is real."""

import asyncio
import time
from contextlib import asynccontextmanager, closing
from unittest.mock import Mock, patch

import pytest
import sqlalchemy as sa

from bot import catalog
from bot.games.rules import Verb
from bot.sessions.clocks import Timekeeping
from bot.sessions.manager import Sessions
from bot.sessions.outages import Outages
from bot.storage.engines import watchdog
from bot.storage.engines.database import CONNECTIONS, StorageError, Unanswered
from bot.strategy.cache import SolutionCache
from bot.tables.formats import TURNS
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.requests import Play, Start
from bot.tables.seating import Join
from bot.tables.table import Setup
from tests.support.database_faults import locked
from tests.support.night import secret

on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)

GAME, ANN, BOB = 1, Person(10, "Ann"), Person(11, "Bob")
HUNG = 20  # seconds, which is less than one statement's own timeout


@pytest.fixture
def frozen(postgres, monkeypatch):
    monkeypatch.setattr(watchdog, "RETRY_SECONDS", 0.01)

    @asynccontextmanager
    async def freeze():
        with postgres.frozen(), patch.multiple(watchdog, DOUBT_SECONDS=0.05, GIVE_UP_SECONDS=0.1):
            async with asyncio.timeout(HUNG):
                yield

    return freeze


@pytest.fixture
async def sessions(store, tmp_path):
    with closing(SolutionCache(tmp_path, build=False)) as cache:
        timing = Timekeeping(time.time, time.monotonic, computer_delay=60, outages=Outages(time.monotonic))
        sessions = Sessions(store, catalog.strategies(cache), Mock(), timing)
        yield sessions
        await sessions.close()


async def ask(database, question="SELECT 1"):
    async with database.read() as connection:
        return await connection.scalar(sa.text(question))


async def thawed(database):
    async with asyncio.timeout(HUNG):
        while await failures(ask(database)):  # noqa: ASYNC110 - trying again is what its callers do
            await asyncio.sleep(0.01)


async def failures(*attempts):
    return [type(e) for e in await asyncio.gather(*attempts, return_exceptions=True) if isinstance(e, Exception)]


@on_postgres
async def test_clicks_behind_a_tables_lock_share_one_wait_and_play_resumes(store, sessions, frozen):
    setup = Setup(GAME, 2, 3, catalog.RULES["pigs"], TURNS, Options(100, frozenset()), secret(0), timer_chosen=True)
    table = (await sessions.open(setup, Join(ANN), Join(BOB), Start(ANN.user_id))).table
    roll = Play(ANN.user_id, table.version, Verb.ROLL)
    async with frozen():
        told = await failures(*(sessions.submit(GAME, roll) for _ in range(8)))
    assert told == [Unanswered] + [StorageError] * 7  # only the first ever waited
    await thawed(store.database)
    assert (await sessions.submit(GAME, roll)).table.throws == 1


@pytest.fixture
def short_lock_waits(monkeypatch):
    monkeypatch.setattr("bot.storage.engines.sqlite.BUSY_SECONDS", 0.05)
    monkeypatch.setattr("bot.storage.engines.postgres.LOCK_SECONDS", 0.05)


async def test_clicks_share_one_wait_for_a_locked_database_too(short_lock_waits, store, sessions, caplog):
    await sessions.open(
        Setup(GAME, 2, 3, catalog.RULES["pigs"], TURNS, Options(100, frozenset()), secret(0), timer_chosen=True),
        Join(ANN),
    )
    async with locked(store.database):
        told = await failures(*(sessions.submit(GAME, Join(Person(20 + n, f"Guest {n}"))) for n in range(6)))
    assert told == [StorageError] * 6
    assert caplog.text.count("a move was not saved") == 1


@on_postgres
async def test_work_in_progress_and_work_that_queues_for_a_connection_all_fail_together(store, frozen):
    async def browse():
        async with store.database.browse():
            pass

    async with frozen():
        told = await failures(*(ask(store.database) for _ in range(3 * CONNECTIONS)), browse(), browse())
    assert told == [Unanswered] * (3 * CONNECTIONS + 1) + [StorageError]
    await thawed(store.database)
    assert store.database.engine.pool.checkedout() == 0


@on_postgres
async def test_a_transaction_that_is_cut_short_is_given_up_and_leaves_nothing(store, postgres, monkeypatch):
    monkeypatch.setattr(watchdog, "DOUBT_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "RETRY_SECONDS", 0.01)

    async def write():
        async with asyncio.timeout(HUNG), store.database.write() as connection:
            await connection.execute(sa.text("CREATE TABLE half (id integer)"))
            with postgres.frozen(), patch.object(watchdog, "GIVE_UP_SECONDS", 0.1):
                await connection.execute(sa.text("INSERT INTO half VALUES (1)"))

    assert await failures(write()) == [Unanswered]
    await thawed(store.database)
    assert await ask(store.database, "SELECT to_regclass('half')") is None


async def test_slow_work_goes_on_while_the_server_answers_others():
    answered, hang_up = asyncio.Queue(), Mock()

    async def probe():
        answered.put_nowait(True)
        return True

    dog = watchdog.Watchdog(probe, hang_up)
    with patch.multiple(watchdog, DOUBT_SECONDS=0.001, GIVE_UP_SECONDS=0.002), dog.any_work():
        for _ in range(10):
            await answered.get()
    await dog.close()
    hang_up.assert_not_called()


@on_postgres
async def test_closing_does_not_wait_for_the_server(store, postgres):
    await store.database.execute_bare("SELECT 1", ())
    await asyncio.gather(*(ask(store.database) for _ in range(2)))
    with postgres.frozen():
        move = asyncio.create_task(store.database.execute_bare("SELECT 1", ()))
        await asyncio.sleep(0)
        await asyncio.wait_for(store.database.close(), HUNG)
        assert await failures(move) == [Unanswered]
    assert store.database.engine.pool.checkedin() == 0
