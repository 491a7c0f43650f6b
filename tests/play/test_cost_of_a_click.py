"""The work that a click is spared, counted rather than timed."""

import asyncio
import re
from unittest.mock import patch

import pytest

from bot.sessions.chances import PAUSE_SECONDS
from bot.tables.options import DEFAULT_TIMER
from bot.ui.kit.ids import Control
from bot.ui.scorepad import playing
from tests.support.database_faults import full


def counting(owner, name):
    return patch.object(owner, name, wraps=getattr(owner, name))


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(("game", "throw"), [("pigs", "snouter+dot"), ("chickens", "1112346")])
async def test_no_move_at_a_table_of_three_waits_for_a_search(night, game, throw):
    await night.begin(game, [night.bob, night.cleo])
    options = (await night.table()).options
    variant = night.services.games[game].strategy.variant(options.target, options.house)
    for person in (night.ann, night.bob, night.cleo):
        await night.wait(PAUSE_SECONDS)
        night.throws(throw)
        with counting(variant, "look_ahead") as searches, counting(variant, "start_chances") as starts:
            for control in (Control.ROLL, Control.STAY):
                await night.press(person, control)
                assert await night.scorepad_tells_it_from(chances=None)
        assert (searches.call_count, starts.call_count) == (0, 0)


async def test_a_move_is_drawn_once_and_only_after_its_commit(night):
    await night.begin()
    games, drawn_by_then = night.services.store.games, []
    append = games.append

    async def commit(before, change):
        await append(before, change)
        drawn_by_then.append(drawings.call_count)

    night.throws("snouter+dot")
    with counting(playing, "headline") as drawings, patch.object(games, "append", commit):
        assert (await night.press(night.ann, Control.ROLL)).offers(Control.STAY, 10)
    assert (drawn_by_then, drawings.call_count) == ([0], 1)


@pytest.mark.engines("sqlite")
async def test_a_move_that_was_not_committed_is_never_shown(night):
    await night.begin()
    async with full(night.services.store.database):
        night.throws("snouter+dot")
        assert (await night.press(night.ann, Control.ROLL)).private
    await night.wait(20)
    night.throws("trotter+dot")
    assert (await night.press(night.ann, Control.ROLL)).offers(Control.STAY, 5)


async def test_the_deadline_shown_runs_from_the_end_of_a_slow_commit(night):
    await night.begin()
    games = night.services.store.games
    append, began = games.append, night.env.now().timestamp()

    async def slow_commit(*arguments):
        await append(*arguments)
        await asyncio.sleep(10)

    with patch.object(games, "append", slow_commit):
        await night.click(night.ann, Control.ROLL)
        await night.wait(11)
    assert int(re.search(r"<t:(\d+)", night.scorepad().content)[1]) == round(began + 10 + DEFAULT_TIMER)
