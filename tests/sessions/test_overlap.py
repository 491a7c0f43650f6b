"""Two processes on one database, as during a deploy. Each has its own memory, clocks and connections."""

import asyncio
import time
from contextlib import AsyncExitStack, closing
from unittest.mock import Mock

import pytest

from bot import catalog
from bot.games.rules import Verb
from bot.sessions.clocks import Timekeeping
from bot.sessions.manager import Sessions
from bot.sessions.outages import Outages
from bot.storage.engines.connections import open_database
from bot.storage.engines.database import Conflict
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.store import Store
from bot.strategy.cache import SolutionCache
from bot.tables.formats import TURNS
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.requests import Play, Start
from bot.tables.seating import Join, Leave
from bot.tables.table import Setup
from tests.support.night import secret
from tests.support.stored_games import Scribe

GAME, GUILD, CHANNEL = 1, 2, 3
ANN, BOB = Person(10, "Ann"), Person(11, "Bob")


def setup(game_id=GAME):
    return Setup(
        game_id, GUILD, CHANNEL, catalog.RULES["pigs"], TURNS, Options(100, frozenset()), secret(0), timer_chosen=True
    )


@pytest.fixture
def audience():
    return Mock()


@pytest.fixture
async def both(store, audience, tmp_path):
    async with AsyncExitStack() as stack:
        strategies = catalog.strategies(stack.enter_context(closing(SolutionCache(tmp_path, build=False))))
        second = await open_database(store.database.address)
        stack.push_async_callback(second.close)
        timing = Timekeeping(time.time, time.monotonic, computer_delay=60, outages=Outages(time.monotonic))
        pair = [Sessions(own, strategies, audience, timing) for own in (store, Store(second, catalog.RULES))]
        for sessions in pair:
            stack.push_async_callback(sessions.close)
        yield pair


@pytest.fixture
async def table(both):
    """A game that both have loaded."""
    await both[0].open(setup(), Join(ANN), Join(BOB), Start(ANN.user_id))
    return (await both[1].look(GAME)).table


async def failures(*attempts):
    return [
        result for result in await asyncio.gather(*attempts, return_exceptions=True) if isinstance(result, Exception)
    ]


async def test_a_channel_gets_one_table(both):
    [lost] = await failures(*(sessions.open(setup(number), Join(ANN)) for number, sessions in enumerate(both, 1)))
    assert isinstance(lost, Conflict)


async def test_a_click_that_reaches_both_makes_one_move(both, table, store):
    [lost] = await failures(*(sessions.submit(GAME, Play(ANN.user_id, table.version, Verb.ROLL)) for sessions in both))
    assert isinstance(lost, Refusal)
    assert (await store.games.load(GAME)).table.throws == 1


async def test_each_picks_up_where_the_other_left_off(both, table):
    for sessions in both * 3:
        table = (await sessions.submit(GAME, Play(table.in_turn.user_id, table.version, Verb.ROLL))).table
    assert table.throws == 6


async def test_a_deadline_that_both_keep_costs_one_turn(both, table, store):
    await asyncio.gather(*(sessions.time_up(table) for sessions in both))
    assert (await store.games.load(GAME)).table.turn == 1


async def test_a_deadline_that_was_met_in_the_other_process_costs_nothing(both, table, store):
    moved = (await both[0].submit(GAME, Play(ANN.user_id, table.version, Verb.ROLL))).table
    await both[1].time_up(table)
    assert (await store.games.load(GAME)).table == moved


async def test_a_player_is_nudged_once(both, table, audience):
    await asyncio.gather(*(sessions.nudge(table) for sessions in both))
    audience.nudge.assert_called_once()


async def test_a_result_is_counted_once(both, table, store):
    await Scribe(store).everyone_throws(table)
    assert len(await failures(*(sessions.submit(GAME, Leave(BOB.user_id, confirmed=True)) for sessions in both))) == 1
    board = await store.standings.board(GUILD, "pigs", Period.ALL, Sort.RATING, 0, ANN.user_id, time.time())
    assert [(row.name, row.games, row.rating) for row in board.page] == [("Ann", 1, 1508), ("Bob", 1, 1492)]
