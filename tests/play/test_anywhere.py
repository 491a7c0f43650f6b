"""DMs, group DMs and servers without the bot, where only the answers to interactions reach."""

import asyncio
from unittest.mock import patch

import discord
import pytest
import sqlalchemy as sa

from bot.services.retention import KEEP_DAYS
from bot.storage import schema
from bot.storage.standings.periods import DAY_SECONDS
from bot.tables.options import Options
from bot.tables.table import DOUBLE_TAP_SECONDS, LOBBY_SECONDS, Phase, StopReason
from bot.ui.connection.client import ROUTINE_SECONDS
from bot.ui.kit.ids import Control
from bot.ui.publishing.copies import MOST_COPIES
from tests.support.simulator import rewriting_interactions, send_click, sluggish_discord

pytestmark = pytest.mark.engines("sqlite")

DM, GROUP_DM = 1, 3


def in_a_conversation(kind):
    def rewrite(payload):
        del payload["guild_id"]
        user = payload.pop("member")["user"]
        channel = {"id": payload["channel_id"], "type": kind, "recipients": [user], "name": None, "icon": None}
        payload.update(user=user, channel=channel | {"owner_id": user["id"]}, app_permissions="0", context=2)

    return rewrite


def in_a_server_without_the_bot(payload):
    payload.update(guild_id="77", authorizing_integration_owners={1: 1})


PLACES = {"DM": in_a_conversation(DM), "group DM": in_a_conversation(GROUP_DM), "server": in_a_server_without_the_bot}


@pytest.fixture
def place(request, night):
    """The night's channel, as a person's own install reaches it. The bot token must never be tried there."""
    with rewriting_interactions(PLACES[getattr(request, "param", "group DM")]):
        yield
    assert not [request for request in night.env.http_requests if request.path.startswith("/channels")]


async def challenge(night, game="pigs", **options):
    await night.command(night.ann, f"{game} start", opponent=night.bob, **options)
    return await night.press(night.bob, Control.ACCEPT)


def answers_said_to_be_private():
    """The simulator still shows them to everyone."""
    return patch.object(discord.InteractionCallbackResponse, "is_ephemeral", lambda _response: True)


async def rows_in(night, *tables):
    async with night.services.store.database.read() as connection:
        return [await connection.scalar(sa.select(sa.func.count()).select_from(table)) for table in tables]


async def days_later(night, days):
    await night.restart(down_for=days * DAY_SECONDS)


@pytest.mark.parametrize(("game", "target"), [("pigs", 50), ("chickens", 1500)])
@pytest.mark.parametrize("place", PLACES, indirect=True)
async def test_friends_play_a_whole_game_which_is_in_no_standings(night, place, game, target):
    await challenge(night, game, target=target)
    final = await night.finish()
    assert await night.winner()
    assert (await night.command(night.bob, "review")).attachments
    assert await rows_in(night, schema.servers, schema.members, schema.results, schema.throws) == [0] * 4
    await night.wait(DOUBLE_TAP_SECONDS)
    for person in (night.ann, night.bob):
        await night.press(person, Control.REMATCH, final)
    assert night.scorepad().moves == {Control.ROLL}


async def test_a_person_plays_a_computer_in_a_dm_with_the_bot(night):
    ann, channel = night.ann.user, night.ann.user.dm_channel
    offered = {name.split()[0] for name in ann.available_commands()}
    assert offered == {"pigs", "chickens", "review", "daily", "puzzle", "help", "forget-me"}
    await ann.slash("pigs start", computer="steady", target=50)
    night.throws("dot+plain", "jowler+jowler")
    await night.press(ann, Control.ROLL, night.scorepad(channel))
    await night.wait(5)
    assert await night.winner(channel) != "Ann"
    assert not [request for request in night.env.http_requests if request.path.startswith("/channels")]


@pytest.mark.parametrize("command", ["pigs status", "pigs rules", "pigs leave", "pigs stop", "help", "forget-me"])
async def test_the_other_commands_work(night, place, command):
    await challenge(night)
    answer = await night.command(night.bob, command)
    assert answer.embeds or answer.controls
    assert len(night.live_scorepads()) == 1


@pytest.mark.parametrize("command", ["leaderboard", "history", "stats", "odds", "settings show", "pigs party"])
async def test_what_needs_a_server_is_refused(night, place, command):
    assert (await night.command(night.ann, command)).refused


async def test_there_is_no_clock_and_giving_up_is_on_a_button(night, place):
    assert "<t:" not in (await challenge(night, timer=15)).text
    await night.wait(DAY_SECONDS)
    assert not (await night.table()).warned
    await night.confirm(night.bob, await night.press(night.bob, Control.GIVE_UP))
    assert (await night.last_table()).current.winner == 0
    assert night.scorepad().offers(Control.REMATCH)


async def test_a_game_whose_token_has_died_carries_on_at_the_next_click(night, place):
    await night.command(night.ann, "pigs start", computer="steady")
    night.throws("dot+plain", "dot+plain")
    await night.press(night.ann, Control.ROLL)
    await days_later(night, 1)
    await night.wait(60)
    await night.press(night.ann, Control.CARRY_ON)
    await night.wait(5)
    assert night.scorepad().moves == {Control.ROLL}


async def test_an_ending_that_could_not_be_drawn_shows_at_the_next_click(night, place):
    await challenge(night)
    await night.wait(3600)
    await night.confirm(night.ann, await night.command(night.ann, "pigs stop"))
    assert night.scorepad().live
    await night.press(night.bob, Control.ROLL)
    assert night.scorepad().offers(Control.REMATCH)


async def test_a_late_rematch_shows_the_game_that_it_begins(night, place):
    await challenge(night, target=50)
    night.throws("jowler+jowler")
    final = await night.finish()
    await night.wait(DOUBLE_TAP_SECONDS)
    await night.press(night.ann, Control.REMATCH, final)
    await night.wait(3600)
    await night.press(night.bob, Control.REMATCH, final)
    scorepad, ping = night.messages()[-2:]
    assert (scorepad.moves, ping.text.mentions) == ({Control.ROLL}, [night.ann.mention])


async def test_a_status_that_discord_keeps_private_leaves_the_others_their_scorepad(night, place):
    await challenge(night)
    with answers_said_to_be_private():
        own = await night.command(night.ann, "pigs status")
    night.throws("snouter+snouter")
    await night.press(night.ann, Control.ROLL, own)
    assert [scorepad.offers(Control.STAY, 40) for scorepad in night.live_scorepads()] == [True, True]
    await night.command(night.bob, "pigs status")
    assert len(night.live_scorepads()) == 1


async def test_a_private_status_follows_the_computer(night, place):
    with answers_said_to_be_private():
        await night.command(night.ann, "pigs start", computer="steady")
        night.throws("dot+plain", "dot+plain")
        await night.press(night.ann, Control.ROLL)
        await night.command(night.ann, "pigs status")
    await night.wait(5)
    assert [scorepad.moves for scorepad in night.live_scorepads()] == [{Control.ROLL}] * 2


async def test_a_click_on_an_older_scorepad_does_not_freeze_the_newest(night, place):
    older = await challenge(night, target=50)
    await night.restart()
    await night.command(night.bob, "pigs status")
    night.throws("jowler+jowler")
    await night.press(night.ann, Control.ROLL, older)
    assert [scorepad.offers(Control.REMATCH) for scorepad in night.messages()] == [True, True]


async def test_private_scorepads_do_not_crowd_out_the_public_one(night, place):
    await challenge(night)
    with answers_said_to_be_private():
        for _ in range(MOST_COPIES + 1):
            own = await night.command(night.ann, "pigs status")
    night.throws("snouter+snouter")
    await night.press(night.ann, Control.ROLL, own)
    assert night.live_scorepads()[0].offers(Control.STAY, 40)


async def test_a_slow_earlier_scorepad_holds_up_no_click(night, place):
    await challenge(night)
    with answers_said_to_be_private():
        own = await night.command(night.ann, "pigs status")
    night.throws("snouter+snouter", "snouter+snouter")
    with sluggish_discord(night.env, 20, only="PATCH"):
        for total in (40, 80):
            own = await night.press(night.ann, Control.ROLL, own)
            assert own.offers(Control.STAY, total)
        await night.wait(60)
    assert [scorepad.offers(Control.STAY, 80) for scorepad in night.live_scorepads()] == [True, True]


async def test_the_other_scorepads_follow_when_the_newest_is_gone(night, place):
    await challenge(night)
    with answers_said_to_be_private():
        own = await night.command(night.bob, "pigs status")
    night.env.backend.delete_message(night.channel.id, own.id)
    await night.confirm(night.ann, await night.command(night.ann, "pigs stop"))
    assert night.scorepad().offers(Control.REMATCH)


async def test_a_refused_click_brings_an_older_scorepad_up_to_date(night, place):
    older = await night.command(night.ann, "pigs start")
    await night.restart()
    await night.press(night.bob, Control.JOIN, await night.command(night.ann, "pigs status"))
    await night.press(night.bob, Control.JOIN, older)
    assert [scorepad.offers(Control.START) for scorepad in night.live_scorepads()] == [True, True]


async def test_a_double_tap_on_a_start_button_is_ignored(night, place):
    card = await night.command(night.ann, "help")
    scorepad = await night.press(night.ann, Control.OPEN_AGAINST, card)
    second = await night.click(night.ann, Control.OPEN_AGAINST, card)
    assert not second.followups
    assert [message.id for message in night.messages()] == [scorepad.id]


async def test_an_idle_challenge_that_is_accepted_at_the_last_moment_does_not_give_way(night, place):
    scorepad = await night.command(night.ann, "pigs start", opponent=night.bob)
    await night.wait(LOBBY_SECONDS + 1)
    with patch.object(night.services.publisher, "settled_link", lambda _game_id: asyncio.sleep(1, "a link")):
        await night.cleo.slash(night.channel, "chickens start")
        await night.press(night.bob, Control.ACCEPT, scorepad)
        await night.wait(5)
    assert (await night.table()).phase is Phase.PLAYING


async def test_an_earlier_scorepad_that_is_deleted_does_not_hold_up_the_game(night, place):
    older = await challenge(night)
    await night.restart()
    newer = await night.command(night.bob, "pigs status")
    night.env.backend.delete_message(night.channel.id, newer.id)
    night.throws("snouter+snouter")
    assert (await night.press(night.ann, Control.ROLL, older)).offers(Control.STAY, 40)


@pytest.mark.parametrize("asked", [{}, {"computer": "steady"}], ids=["a lobby", "a computer"])
@pytest.mark.parametrize("begun", [False, True], ids=["challenge", "game"])
async def test_a_start_in_a_taken_conversation_says_why_and_shows_the_table_only_to_its_people(
    night, place, asked, begun
):
    scorepad = await (challenge(night) if begun else night.command(night.ann, "pigs start", opponent=night.bob))
    for person, moves_down in ((night.cleo, False), (night.bob, True)):
        answer = await night.command(person, "pigs start", **asked)
        assert answer.refused
        assert "`/pigs stop`" in answer.content
        assert (night.scorepad().id != scorepad.id) == moves_down


async def test_a_lobby_can_be_closed_by_whoever_it_invites(night, place):
    await night.command(night.ann, "pigs start", opponent=night.bob)
    refusal = await night.command(night.cleo, "pigs stop")
    assert await night.table()
    assert "Manage Messages" not in refusal.content
    await night.command(night.bob, "pigs stop")
    assert await night.table() is None


async def test_an_idle_lobby_waits_for_its_friends_but_gives_way_to_another_game(night, place):
    await night.command(night.ann, "pigs start")
    await night.wait(LOBBY_SECONDS + 1)
    await night.press(night.bob, Control.JOIN, await night.command(night.bob, "pigs start"))
    assert len(await night.seated()) == 2
    assert (await night.command(night.cleo, "chickens start")).refused
    await night.wait(LOBBY_SECONDS + 1)
    await night.command(night.cleo, "chickens start")
    assert (await night.table()).host.user_id == night.cleo.id


async def test_leave_on_a_lobby_that_has_begun_needs_no_command(night, place):
    await night.command(night.ann, "pigs start")
    lobby = await night.press(night.bob, Control.JOIN)
    await night.press(night.ann, Control.START)
    await night.confirm(night.bob, await night.press(night.bob, Control.LEAVE, lobby))
    assert (await night.last_table()).current.winner == 0


async def test_a_conversation_sees_only_its_own_games(night, place):
    await challenge(night, target=50)
    night.throws("jowler+jowler")
    final = await night.finish()
    other = night.guild.create_text_channel("other")
    assert (await night.command(night.cleo, "review", other)).refused
    lobby = await night.command(night.cleo, "pigs start", other)
    for control in (Control.REVIEW, Control.RECORD, Control.REMATCH):
        assert night.answer(await send_click(night.cleo, lobby.stored, final.button(control).custom_id)).refused


async def test_after_a_day_anyone_may_clear_away_a_game_that_was_left_lying(night, place):
    await challenge(night)
    assert (await night.command(night.cleo, "pigs stop")).refused
    await days_later(night, 1.01)
    await night.confirm(night.cleo, await night.command(night.cleo, "pigs stop"))
    assert await night.table() is None


async def test_an_idle_game_ends_after_thirty_days_and_is_erased_thirty_days_after_that(night, place):
    await challenge(night)
    await days_later(night, KEEP_DAYS - 0.1)
    assert (await night.table()).phase is Phase.PLAYING
    await night.wait(ROUTINE_SECONDS)
    assert (await night.last_table()).stop.reason is StopReason.IDLE
    await days_later(night, KEEP_DAYS - 0.1)
    assert await rows_in(night, schema.games) == [1]
    await night.wait(ROUTINE_SECONDS)
    assert await rows_in(night, schema.games, schema.players, schema.moves) == [0] * 3


async def test_where_discord_keeps_the_answer_private_a_computer_is_offered_on_the_same_terms(night, place):
    with answers_said_to_be_private():
        offer = await night.command(night.ann, "chickens start", target=500, hot_dice=True, coach=True)
        await night.wait(5)
        assert (offer.offered, await night.table()) == ({Control.COMPUTER_INSTEAD}, None)
        assert (await night.press(night.ann, Control.COMPUTER_INSTEAD, offer)).moves == {Control.ROLL}
    assert (await night.table()).options == Options(500, frozenset({"hot_dice"}), coach=True)


async def test_a_host_who_has_not_switched_user_installs_on_keeps_every_command(night):
    tree = night.env.bot.tree
    names = {command.name for command in await tree.fetch_commands()}
    night.env.inject_error("PUT", "*/commands", status=400, code=50035)
    await tree.register()
    first, second = (request.json for request in night.env.http_requests[-2:])
    assert {tuple(command["integration_types"]) for command in first} == {(0,), (0, 1)}
    assert {(command["name"], *command["integration_types"]) for command in second} == {(name, 0) for name in names}
