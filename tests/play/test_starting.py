"""Challenges, computers that begin at once, and rematches."""

import pytest

from bot.games.rules import MAX_SEATS
from bot.tables.players import COMPUTER_NAMES, Level
from bot.tables.table import DOUBLE_TAP_SECONDS, Phase, StopReason
from bot.ui.kit.ids import Control
from tests.support.simulator import at_once, notified

pytestmark = pytest.mark.engines("sqlite")


def pinged(night):
    posts = [r for r in night.env.http_requests if r.method == "POST" and r.path.endswith(("/callback", "/messages"))]
    bodies = [post.json.get("data", post.json) for post in posts if post.json and post.json.get("type", 4) == 4]
    return [user for body in bodies for user in notified(body)]


@pytest.fixture
async def challenge(night):
    return await night.command(night.ann, "pigs start", opponent=night.bob)


async def test_a_challenge_pings_its_opponent_who_alone_can_answer_and_accepting_begins_it(night, challenge):
    assert pinged(night) == [night.bob.id]
    for person in (night.ann, night.cleo):
        await night.wait(3)
        for control in (Control.ACCEPT, Control.DECLINE):
            assert (await night.press(person, control)).refused
    await night.restart()
    assert (await night.press(night.bob, Control.ACCEPT)).moves == {Control.ROLL}
    assert await night.seated() == ["Ann", "Bob"]


async def test_a_declined_challenge_says_so_and_frees_the_channel(night, challenge):
    assert (await night.press(night.bob, Control.DECLINE)).text.about("Bob")
    assert (await night.last_table()).stop.reason is StopReason.DECLINED


async def test_a_challenge_can_be_withdrawn(night, challenge):
    await night.press(night.ann, Control.LEAVE)
    assert (await night.last_table()).phase is Phase.CLOSED


async def test_being_challenged_makes_nobody_a_member_and_can_be_forgotten(night, challenge):
    await night.confirm(night.bob, await night.command(night.bob, "forget-me"))
    table = await night.last_table()
    assert (table.phase, [player.name for player in table.players]) == (Phase.CLOSED, ["Ann", ""])


async def test_a_challenge_in_its_own_thread_pings_there(night):
    await night.command(night.ann, "settings server", threads=True)
    await night.command(night.ann, "pigs start", opponent=night.bob)
    assert night.scorepad(night.channel.threads[0]).offers(Control.ACCEPT)
    assert pinged(night) == [night.bob.id]


async def test_a_persons_menu_offers_a_challenge_in_each_game(night):
    for game in night.services.games.values():
        channel = night.guild.create_text_channel(game.key)
        [menu] = (c for c in await night.env.bot.tree.fetch_commands() if str(game.presenter.title) in c.name)
        assert night.answer(await night.ann.context_menu(channel, menu.name, night.bob)).offers(Control.ACCEPT)
        assert (await night.table(channel)).rules.key == game.key


async def test_nobody_challenges_themselves(night):
    assert (await night.command(night.ann, "pigs start", opponent=night.ann)).refused
    assert await night.table() is None


@pytest.mark.parametrize("level", Level)
async def test_a_computer_begins_at_once_and_so_does_its_rematch(night, level):
    assert (await night.command(night.ann, "pigs start", computer=level.value, target=50)).moves == {Control.ROLL}
    night.throws("jowler+jowler")
    final = await night.finish()
    await night.wait(DOUBLE_TAP_SECONDS)
    assert (await night.press(night.ann, Control.REMATCH, final)).moves == {Control.ROLL}
    table = await night.table()
    assert (await night.seated(), table.options.target, table.timed) == (["Ann", COMPUTER_NAMES[level]], 50, False)


async def won(night, guests, computers=0):
    await night.begin(guests=guests, computers=computers, target=50)
    night.throws("jowler+jowler")
    final = await night.finish()
    await night.wait(DOUBLE_TAP_SECONDS)
    return final


async def test_a_rematch_calls_the_same_people_back_and_begins_when_all_are(night):
    final = await won(night, [night.bob, night.cleo], computers=1)
    await night.press(night.bob, Control.REMATCH, final)
    assert pinged(night) == [night.ann.id, night.cleo.id]
    await night.press(night.cleo, Control.REMATCH, final)
    assert night.scorepad().text.mentions == [night.ann.mention]
    await night.press(night.ann, Control.JOIN)
    assert (await night.table()).phase is Phase.PLAYING
    assert sorted(await night.seated()) == sorted(["Ann", "Bob", "Cleo", COMPUTER_NAMES[Level.STEADY]])


async def test_friends_who_press_rematch_together_and_twice_are_all_seated_without_a_word(night):
    final = await won(night, [night.bob])
    async with at_once(night.env):
        clicks = [await night.click(person, Control.REMATCH, final) for person in (night.ann, night.bob) * 2]
    assert not any(answer and answer.private for answer in map(night.answer, clicks))
    assert night.scorepad().moves == {Control.ROLL}


async def test_a_spectators_rematch_calls_nobody(night):
    lobby = await night.press(night.cleo, Control.REMATCH, await won(night, [night.bob], computers=1))
    assert lobby.offers(Control.START)
    assert (pinged(night), await night.seated()) == ([], ["Cleo", COMPUTER_NAMES[Level.STEADY]])


async def test_a_rematch_keeps_its_seats_and_can_begin_without_everyone(night):
    guests = [night.bob, *(night.member(f"Guest {number}") for number in range(MAX_SEATS - 2))]
    await night.press(night.ann, Control.REMATCH, await won(night, guests))
    assert "/pigs party" in (await night.press(night.cleo, Control.JOIN)).text
    for control in (Control.JOIN, Control.START):
        await night.press(night.bob, control)
    assert ((await night.table()).phase, await night.seated()) == (Phase.PLAYING, ["Ann", "Bob"])


async def test_a_game_in_its_own_thread_reports_to_the_channel_and_a_dropped_rematch_leaves_that(night):
    await night.command(night.ann, "settings server", threads=True)
    notice = await night.command(night.bob, "pigs start", target=50, opponent=night.cleo)
    [thread] = night.channel.threads
    await night.press(night.cleo, Control.ACCEPT, night.scorepad(thread))
    night.throws("dot+plain", "jowler+jowler")
    await night.press(night.bob, Control.REMATCH, await night.finish(thread))
    await night.press(night.bob, Control.LEAVE, night.scorepad(thread))
    [result] = (seen for seen in night.messages() if seen.id == notice.id)
    assert result.text.names(night.names) == ["Cleo", "Bob"]
    assert result.text.shows(60)
