"""Being told that it is your turn, and running out of time."""

from dataclasses import replace

import pytest

from bot.games.rules import Event, Happened
from bot.sessions.clocks import LAST_REMINDER
from bot.tables.table import LOBBY_SECONDS, StopReason
from bot.ui.kit.ids import Control
from bot.ui.publishing.plan import BURIED
from tests.support.seen import Text
from tests.support.simulator import gateway_event, notified


def pings(night):
    """Who each message that the bot has posted may notify."""
    posts = [r.json for r in night.env.http_requests if r.method == "POST" and r.path.endswith("/messages")]
    return [notified(post) for post in posts]


async def assert_told_of_a_timeout(night):
    """Ann's, which the scorepad does not pass off as a Stay."""
    table = await night.table()
    assert table.warned == {0}
    assert table.headline[0].kind is Happened.TIMED_OUT
    stay = table.headline[0]._replace(kind=Happened.BANKED)
    assert await night.scorepad_tells_it_from(headline=(stay,), recent=(*table.recent[:-1], stay))


async def chat(night, messages=BURIED):
    for _ in range(messages):
        await night.cleo.send(night.channel, "oink")


@pytest.mark.parametrize(("timer", "patience"), [(90, 30), (15, 5), (86_400, 60)])
async def test_a_slow_player_is_pinged_at_the_bottom_of_the_channel(night, timer, patience):
    await night.begin(timer=timer)
    first = night.scorepad()
    await night.wait(patience - 0.5)
    assert pings(night) == []
    await night.wait(1)
    assert pings(night) == [[night.ann.id]]
    [scorepad] = night.messages()
    assert scorepad.id > first.id
    assert scorepad.text == first.text


async def test_a_player_is_pinged_once_a_turn_even_across_a_restart(night):
    await night.begin()
    night.throws("dot+dot", "dot+dot")
    for _ in range(2):
        await night.wait(31)
        await night.press(night.ann, Control.ROLL)
    await night.restart()
    await night.wait(31)
    await night.press(night.ann, Control.STAY)
    await night.wait(31)
    assert pings(night) == [[night.ann.id], [night.bob.id]]


async def test_with_pings_off_nobody_is_notified(night):
    await night.command(night.ann, "settings server", pings=False)
    await night.begin()
    await chat(night, 1)
    await night.wait(31)
    assert pings(night) == [[]]
    assert night.messages()[-1].offers(Control.ROLL)


async def test_a_buried_scorepad_moves_down_silently_when_the_turn_changes(night):
    await night.begin()
    first = night.scorepad()
    await chat(night)
    night.throws("dot+dot")
    await night.press(night.ann, Control.ROLL)
    assert night.scorepad().id == first.id
    await night.press(night.ann, Control.STAY)
    assert night.messages()[-1].text.mentions == [night.bob.mention]
    assert len(night.messages()) == BURIED + 1
    assert pings(night) == [[]]


async def test_status_brings_the_scorepad_down_for_anyone(night):
    assert "/pigs start" in (await night.command(night.cleo, "pigs status")).text
    await night.begin()
    old = night.scorepad()
    await chat(night, 1)
    moved = await night.command(night.cleo, "pigs status")
    assert [seen.text for seen in night.messages()] == ["oink", old.text]
    night.throws("dot+dot")
    assert (await night.press(night.ann, Control.ROLL, moved)).offers(Control.STAY, 1)


@pytest.mark.parametrize(("game", "throw", "banked"), [("pigs", "snouter+dot", 10), ("chickens", "1234445", 550)])
async def test_a_timeout_banks_what_the_player_holds(night, game, throw, banked):
    await night.begin(game)
    night.throws(throw)
    await night.wait(80)
    await night.press(night.ann, Control.ROLL)
    await night.wait(89)
    assert night.in_turn() is night.ann
    await night.wait(2)
    table = await night.table()
    assert (table.current.scores, table.recent[-1]) == ((banked, 0), Event(Happened.TIMED_OUT, 0, banked))
    assert night.scorepad().text.about("Ann").shows(banked)
    await assert_told_of_a_timeout(night)
    assert night.in_turn() is night.bob


async def test_two_timeouts_in_a_row_remove_a_player_and_play_goes_on(night):
    await night.begin(guests=[night.bob, night.cleo])
    night.throws(*["dot+plain"] * 2)
    await night.wait(91)
    await assert_told_of_a_timeout(night)
    await night.press(night.bob, Control.ROLL)
    await night.press(night.cleo, Control.ROLL)
    assert await night.scorepad_tells_it_from(warned=frozenset())
    await night.wait(91)
    state = (await night.table()).current
    assert state.out == (0,)
    assert await night.scorepad_tells_it_from(state=replace(state, out=()))
    assert night.in_turn() is night.bob


async def test_a_table_that_everyone_walks_away_from_ends_by_itself(night):
    await night.begin(guests=[], computers=2, timer=90)
    await night.wait(600)
    assert await night.winner() != "Ann"
    assert (len(night.services.sessions), len(night.services.publisher)) == (0, 0)


async def test_a_lone_person_is_not_hurried_and_after_ten_idle_minutes_has_no_result(night):
    await night.command(night.ann, "pigs start", computer="beginner")
    night.throws("dot+dot")
    await night.wait(LOBBY_SECONDS - 1)
    assert "<t:" not in (await night.press(night.ann, Control.ROLL)).text
    await night.wait(LOBBY_SECONDS - 1)
    assert (pings(night), (await night.table()).warned) == ([], set())
    await night.wait(2)
    assert (await night.last_table()).stop.reason is StopReason.IDLE


@pytest.mark.parametrize(("timer", "reminders"), [(3599, 0), (3600, 1)])
async def test_a_timer_of_an_hour_gets_a_last_reminder(night, timer, reminders):
    await night.begin(timer=timer)
    await night.wait(timer - LAST_REMINDER - 1)
    assert pings(night) == [[night.ann.id]]
    await night.wait(LAST_REMINDER)
    assert pings(night) == [[night.ann.id]] * (1 + reminders)
    assert not (await night.table()).warned


async def test_every_drawing_lets_its_mention_resolve_and_only_a_ping_notifies(night):
    await night.begin()
    night.throws("dot+plain")
    await chat(night)
    await night.press(night.ann, Control.ROLL)
    await night.command(night.cleo, "pigs status")
    await night.wait(91)
    bodies = [
        request.json.get("data") or request.json
        for request in night.env.http_requests
        if isinstance(request.json, dict)
    ]
    mentioning = [body for body in bodies if "<@" in (body.get("content") or "")]
    assert len(mentioning) == 5
    for body in mentioning:
        assert [f"<@{user}>" for user in body["allowed_mentions"]["users"]] == Text(body["content"]).mentions
    assert pings(night) == [[], [night.bob.id]]


async def test_a_click_that_moves_the_scorepad_down_edits_it_only_once(night):
    await night.begin()
    night.throws("dot+plain")
    await chat(night)
    before = len(night.env.http_requests)
    await night.click(night.ann, Control.ROLL)
    assert [request.method for request in night.env.http_requests[before:]] == ["POST", "POST", "DELETE"]
    assert night.in_turn() is night.bob


async def test_time_cut_off_from_discord_is_given_back(night):
    await night.begin()
    await gateway_event(night.env, "shard_disconnect", 0)
    await night.wait(300)
    await gateway_event(night.env, "shard_resumed", 0)
    await night.wait(14)
    assert not (await night.table()).warned
    await night.wait(150)
    await assert_told_of_a_timeout(night)


async def test_time_for_which_the_process_was_frozen_is_given_back(night):
    await night.begin()
    night.env.backend.advance_clock(120)  # no timer fires meanwhile
    await night.wait(25)
    assert night.in_turn() is night.ann
