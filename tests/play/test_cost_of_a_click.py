"""The work that a click is spared, counted rather than timed."""

import asyncio
import gc
import re
from unittest.mock import patch

import discord
import pytest

from bot.sessions.chances import PAUSE_SECONDS
from bot.tables.table import DEFAULT_TIMER
from bot.ui.kit.click import Click, person_of
from bot.ui.kit.ids import Control
from bot.ui.scorepad import playing
from tests.support.database_faults import full
from tests.support.simulator import rewriting_interactions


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
        with counting(variant, "foresee") as searches, counting(variant, "standings") as starts:
            for control in (Control.ROLL, Control.STAY):
                await night.press(person, control)
                assert await night.scorepad_tells_it_from(chances=None)
        assert (searches.call_count, starts.call_count) == (0, 0)


@pytest.mark.engines("sqlite")
async def test_a_move_needs_none_of_discord_pys_reading_of_its_click(night):
    await night.begin()
    night.throws("snouter+dot")
    with counting(discord.Interaction, "_from_data") as readings:
        assert (await night.press(night.ann, Control.ROLL)).offers(Control.STAY, 10)
    assert not readings.called


@pytest.mark.engines("sqlite")
async def test_a_click_reads_as_discord_py_reads_it(night):
    await night.begin()
    payloads = []
    with rewriting_interactions(payloads.append):
        await night.press(night.ann, Control.ROLL)
    [payload], state = payloads, night.env.bot._connection
    member = payload["member"]
    user = member["user"] | {"global_name": "Annie"}
    in_a_dm = {key: value for key, value in payload.items() if key not in ("member", "guild", "guild_id")}
    for data, name in [
        (payload | {"locale": "pt-BR"}, "Ann"),
        (payload | {"member": member | {"nick": None, "user": user}}, "Annie"),
        (in_a_dm | {"user": user | {"global_name": None}, "channel": {"id": "5", "type": 1}}, user["username"]),
    ]:
        whole = discord.Interaction(data=data, state=state)
        assert person_of(Click(data=data, state=state)) == person_of(whole) == (night.ann.id, name)
        for part in ("id", "type", "data", "locale", "guild_id", "channel_id", "channel", "user", "permissions"):
            click = Click(data=data, state=state)
            assert (getattr(click, part), click.message.id) == (getattr(whole, part), whole.message.id), part
    assert not hasattr(click, "anything_else")


async def test_a_move_is_drawn_once_and_before_its_commit_ends(night):
    await night.begin()
    games, drawn_by_then = night.services.store.games, []
    append = games.append

    async def commit(before, change):  # as an override written against the first release
        await append(before, change)
        drawn_by_then.append(drawings.call_count)

    night.throws("snouter+dot")
    with counting(playing, "headline") as drawings, patch.object(games, "append", commit):
        assert (await night.press(night.ann, Control.ROLL)).offers(Control.STAY, 10)
    assert (drawn_by_then, drawings.call_count) == ([1], 1)


@pytest.mark.engines("sqlite")
async def test_a_move_that_was_drawn_but_not_committed_is_never_shown(night):
    await night.begin()
    async with full(night.services.store.database):
        night.throws("snouter+dot")
        with counting(playing, "headline") as drawings:
            assert (await night.press(night.ann, Control.ROLL)).private
        assert drawings.called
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


@pytest.mark.engines("sqlite")
async def test_an_answered_move_leaves_no_interaction_for_the_garbage_collector(night):
    def interactions_held():
        return sum(isinstance(thing, discord.Interaction) for thing in gc.get_objects(0))

    await night.begin()
    await night.move()
    gc.collect(0)
    for _ in range(5):
        await night.move()
    assert interactions_held() == 1  # the last, whose token the scorepad keeps
