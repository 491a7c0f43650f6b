"""`/games`, `status` beside threads, the ping when a game begins, and the score of a series."""

import discord
import pytest

from bot.tables.players import COMPUTER_NAMES, Level
from bot.tables.table import DOUBLE_TAP_SECONDS
from bot.ui.features.play.arrivals import LONG_WAIT
from bot.ui.features.play.table_list import PAGE_SIZE
from bot.ui.kit.ids import Control
from tests.support.seen import Text
from tests.support.simulator import at_once, notified

pytestmark = pytest.mark.engines("sqlite")


def linked(night, answer, channels):
    """The channels whose scorepads the answer links to, in its order."""
    found = {answer.text.find(f"/{channel.id}/{night.scorepad(channel).id})"): channel for channel in channels}
    return [found[at] for at in sorted(found) if at >= 0]


async def test_games_lists_ones_own_tables_with_ones_turn_first(night):
    lobby, waiting, due, others, left = channels = [night.guild.create_text_channel(f"c{n}") for n in range(5)]
    await night.command(night.bob, "pigs start", lobby)
    for channel in (waiting, due):
        await night.begin(channel=channel)
    night.throws("dot+plain")
    await night.move(due)
    await night.command(night.cleo, "pigs start", others)
    await night.command(night.cleo, "pigs start", left)
    for control in (Control.JOIN, Control.LEAVE):
        await night.press(night.bob, control, night.scorepad(left))
    answer = await night.command(night.bob, "games")
    assert answer.private
    assert linked(night, answer, channels) == [due, lobby, waiting]


async def test_games_with_no_table_says_how_to_start_one(night):
    assert "/help" in (await night.command(night.bob, "games")).text


async def test_a_moderator_pages_through_everyones_tables(night):
    channels = [night.guild.create_text_channel(f"c{n}") for n in range(PAGE_SIZE + 1)]
    for channel in channels:
        await night.command(night.bob, "pigs start", channel)
    assert (await night.command(night.cleo, "games", everyone=True)).refused
    first = await night.command(night.ann, "games", everyone=True)
    second = await night.press(night.ann, first.buttons[1], first)
    assert linked(night, first, channels) + linked(night, second, channels) == channels


async def test_a_table_in_a_channel_that_a_moderator_cannot_see_is_not_listed(night):
    moderator = night.member("Mo", manage_messages=True)
    hidden = night.guild.create_text_channel(
        "hidden", overwrites={moderator: discord.PermissionOverwrite(view_channel=False)}
    )
    channels = [night.channel, hidden]
    for channel in channels:
        await night.command(night.bob, "pigs start", channel)
    assert linked(night, await night.command(moderator, "games", everyone=True), channels) == [night.channel]
    assert linked(night, await night.command(night.ann, "games", everyone=True), channels) == channels


async def test_status_lists_the_games_in_a_channels_threads(night):
    other = night.guild.create_text_channel("other")
    await night.command(night.ann, "settings server", threads=True)
    for person, channel in ((night.ann, night.channel), (night.bob, night.channel), (night.bob, other)):
        await night.command(person, "pigs start", channel)
    answer = await night.command(night.cleo, "pigs status")
    assert answer.private
    threads = list(night.channel.threads)
    assert linked(night, answer, [*threads, *other.threads]) == threads


def pinged_by_follow_ups(night):
    posts = (r for r in night.env.http_requests if r.method == "POST" and "/webhooks/" in r.path)
    return [user for post in posts for user in notified(post.json)]


@pytest.mark.parametrize(
    ("wait", "pings", "pinged"), [(LONG_WAIT + 1, True, 1), (LONG_WAIT - 1, True, 0), (99, False, 0)]
)
async def test_an_accepted_challenge_pings_a_challenger_who_has_waited_long(night, wait, pings, pinged):
    await night.command(night.ann, "settings server", pings=pings)
    challenge = await night.command(night.ann, "pigs start", opponent=night.bob)
    await night.wait(wait)
    async with at_once(night.env):
        for _ in range(2):
            await night.click(night.bob, Control.ACCEPT, challenge)
    assert pinged_by_follow_ups(night) == [night.ann.id] * pinged
    night.throws("dot+dot")
    await night.move()
    await night.wait(90)  # the timeout is drawn with a click's token
    assert night.in_turn() == night.bob


@pytest.mark.parametrize("control", [Control.REMATCH, Control.JOIN])
async def test_so_does_a_rematch(night, control):
    final = await night.quick_win(night.ann, night.bob)
    await night.press(night.bob, Control.REMATCH, final)
    await night.wait(LONG_WAIT + 1)
    await night.press(night.ann, control, final if control is Control.REMATCH else None)
    assert pinged_by_follow_ups(night) == [night.bob.id]


async def rematch(night, final, winner, loser, channel=None):
    """Return its lobby and its final. Whoever presses first goes first, and wins with that throw."""
    await night.wait(DOUBLE_TAP_SECONDS)
    await night.press(winner, Control.REMATCH, final)
    lobby = night.scorepad(channel)
    await night.press(loser, Control.REMATCH, final)
    night.throws("jowler+jowler")
    return lobby, await night.finish(channel)


def series(seen):
    line = seen.text.about("Series")
    return list(zip(line.names(["Ann", "Bob", *COMPUTER_NAMES.values()]), line.numbers, strict=True))


@pytest.mark.engines("sqlite", "postgres")
async def test_rematches_show_the_series_whichever_final_is_pressed_and_across_a_restart(night):
    first = await night.quick_win(night.ann, night.bob)
    assert series(first) == []
    lobby, second = await rematch(night, first, night.bob, night.ann)
    assert (series(lobby), series(second)) == ([("Ann", 1), ("Bob", 0)], [("Bob", 1), ("Ann", 1)])
    await night.restart()
    lobby, third = await rematch(night, first, night.ann, night.bob)
    assert (series(lobby), series(third)) == ([("Ann", 1), ("Bob", 1)], [("Ann", 2), ("Bob", 1)])


async def test_a_series_has_no_score_once_its_players_change(night):
    await night.press(night.bob, Control.REMATCH, await night.quick_win(night.ann, night.bob))
    assert series(await night.press(night.cleo, Control.JOIN)) == []


async def test_a_series_against_a_computer_keeps_its_score_through_a_stopped_game(night):
    await night.command(night.ann, "pigs start", computer="steady", target=50)
    for stopped in (False, True, False):
        if night.scorepad().offers(Control.REMATCH):
            await night.wait(DOUBLE_TAP_SECONDS)
            await night.press(night.ann, Control.REMATCH)
        if stopped:
            await night.confirm(night.ann, await night.command(night.ann, "pigs stop"))
        else:
            night.throws("jowler+jowler")
            await night.finish()
    assert series(night.scorepad()) == [("Ann", 2), (COMPUTER_NAMES[Level.STEADY], 0)]


async def test_a_threads_notice_keeps_each_result_with_both_sides(night):
    await night.command(night.ann, "settings server", threads=True)
    notice = await night.command(night.bob, "pigs start", target=50, opponent=night.ann)
    [thread] = night.channel.threads
    await night.press(night.ann, Control.ACCEPT, night.scorepad(thread))
    night.throws("jowler+jowler")
    await rematch(night, await night.finish(thread), night.ann, night.bob, thread)
    [lines] = (seen.text.splitlines() for seen in night.messages() if seen.id == notice.id)
    assert [Text(line).names(night.names) for line in lines] == [["Bob", "Ann"], ["Ann", "Bob"]]


async def test_a_ping_leaves_a_scorepad_whose_keep_menu_may_be_open_and_goes_with_the_next_move(night):
    await night.begin("chickens")
    night.throws("1234445", "15")
    scorepad = await night.press(night.ann, Control.ROLL)
    await night.wait(31)
    ping = night.messages()[-1]
    assert (night.scorepad().stored, ping.text.mentions) == (scorepad.stored, [night.ann.mention])
    assert str(scorepad.id) in ping.text
    assert notified(next(r.json for r in reversed(night.env.http_requests) if r.method == "POST")) == [night.ann.id]
    await night.press(night.ann, Control.STAY)
    await night.wait(1)
    assert [seen.id for seen in night.messages()] == [scorepad.id]
