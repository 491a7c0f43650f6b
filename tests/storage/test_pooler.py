"""Behind a real PgBouncer in transaction mode, as many hosts provide PostgreSQL."""

import asyncio

import pytest
import sqlalchemy as sa

from bot.runtime.workers import no_progress
from bot.storage.engines.address import parse_address
from bot.storage.engines.database import StorageError, Unanswered
from bot.storage.health import examine
from bot.storage.transfer import copy_database
from tests.support.database_contents import all_rows, audit, opened
from tests.support.database_faults import locked
from tests.support.optional import require
from tests.support.postgres import find_pooler, running_pooler
from tests.support.stored_games import ANN, BOB, FIVE, Move, Scribe


@pytest.fixture
async def pooled_url(postgres, postgres_url):
    async with running_pooler(require(find_pooler(), "PgBouncer"), postgres) as port:
        yield postgres_url.replace(f":{postgres.port}/", f":{port}/")


async def test_two_processes_migrate_play_and_back_up_and_leave_nothing_on_a_connection(pooled_url):
    assert "will be set up" in await examine(parse_address(pooled_url))
    async with opened(pooled_url) as first, opened(pooled_url) as second:
        scribe = Scribe(first)
        tables = await asyncio.gather(*(scribe.finished(ANN, BOB, turn=[FIVE], guild=n + 1) for n in range(4)))
        loaded = await asyncio.gather(*(second.games.load(table.id) for table in tables))
        assert [game.table for game in loaded] == tables
        leftovers = sa.text("SELECT count(*), current_setting('lock_timeout') FROM pg_prepared_statements")
        async with first.database.read() as connection:
            assert {tuple((await connection.execute(leftovers)).one()) for _ in range(3)} == {(0, "0")}
    assert "up to date" in await examine(parse_address(pooled_url))
    await copy_database(parse_address(pooled_url), parse_address("copy.db"), no_progress)
    assert await all_rows("copy.db") == await all_rows(pooled_url)
    assert len(await audit(pooled_url)) == 4


async def test_a_locked_table_refuses_a_write_for_certain_rather_than_leaving_it_in_doubt(pooled_url, monkeypatch):
    monkeypatch.setattr("bot.storage.engines.postgres.LOCK_SECONDS", 0.02)
    async with opened(pooled_url) as store:
        async with locked(store.database):
            for write in (store.database.execute_bare("DELETE FROM moves", ()), Scribe(store).lobby(ANN)):
                with pytest.raises(StorageError, match="lock timeout") as refusal:
                    await write
                assert not isinstance(refusal.value, Unanswered)
        await store.database.execute_bare("DELETE FROM moves", ())


async def test_moves_are_stored_after_a_cancellation_at_any_step_of_an_earlier_write(pooled_url):
    roll = Move("roll", FIVE)
    async with opened(pooled_url) as store, opened(pooled_url) as onlooker:
        scribe = Scribe(store)
        table = await scribe.write(await scribe.running(ANN, BOB), roll)
        for steps in range(1, 9):
            other = await scribe.running(ANN, BOB)
            for write in (store.database.execute_bare("SELECT 1", ()), scribe.write(other, roll)):
                cancelled = asyncio.create_task(write)
                for _ in range(steps):
                    await asyncio.sleep(0)
                cancelled.cancel()
                await asyncio.wait([cancelled])
                table = await scribe.write(table, roll)
                assert (await onlooker.games.load(table.id)).table == table
