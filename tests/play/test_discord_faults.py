"""Whatever Discord does, the scorepad ends on the latest state, no channel is blocked, and nothing loops."""

import asyncio
import random

import discord
import pytest

from bot.sessions.clocks import LONGEST_OUTAGE
from bot.tables.requests import Start
from bot.tables.table import DOUBLE_TAP_SECONDS, StopReason
from bot.ui.kit import permissions
from bot.ui.kit.ids import Control
from bot.ui.publishing.plan import BURIED, COMEBACKS
from bot.ui.publishing.scorepad_loop import SLOW_RETRY_SECONDS
from bot.ui.publishing.server_writer import LONGEST_RETRY_SECONDS, RETRIES
from tests.support.night import held, refusal_of
from tests.support.simulator import at_once, deny_the_bot, send_click, slow_discord, sluggish_discord

DAY = 86_400


async def delete_scorepad(night):
    night.env.backend.delete_message(night.channel.id, night.scorepad().id)
    await night.env.settle()


def nonces(night):
    posts = (r for r in night.env.http_requests if r.method == "POST" and r.path.endswith("/messages"))
    return [post.json["nonce"] for post in posts]


async def requests_in(night, seconds):
    before = len(night.env.http_requests)
    await night.wait(seconds)
    return len(night.env.http_requests) - before


async def game_requests_in(night, seconds):
    """Without the routine check of the pictures."""
    before = len(night.env.http_requests)
    await night.wait(seconds)
    return [request for request in night.env.http_requests[before:] if not request.path.endswith("/emojis")]


async def test_a_deleted_scorepad_comes_back(night):
    await night.begin()
    old = night.scorepad()
    await delete_scorepad(night)
    assert night.scorepad().text == old.text
    await night.finish()
    assert await night.winner()


async def test_the_bot_does_not_fight_a_moderator_over_a_scorepad(night):
    await night.begin()
    for _ in range(COMEBACKS + 1):
        await delete_scorepad(night)
    assert not night.messages()
    assert (await night.command(night.ann, "pigs status")).offers(Control.ROLL)


@pytest.mark.parametrize("noticed", [True, False])
async def test_a_deleted_channel_ends_its_game(night, noticed):
    await night.begin()
    if noticed:
        night.env.backend.delete_channel(night.channel.id)
    else:
        night.env.inject_error("*", "*", status=404, code=10003, times=None)
    await night.wait(31)
    assert await night.table() is None
    night.env.backend.faults.clear()
    assert await requests_in(night, 3600) == 0
    assert not await game_requests_in(night, DAY)
    assert (len(night.services.sessions), len(night.services.publisher)) == (0, 0)


@pytest.mark.parametrize("denied", ["send_messages", "embed_links", "view_channel"])
async def test_start_names_a_missing_permission(night, denied):
    deny_the_bot(night.env, night.channel, discord.Permissions(**{denied: True}))
    refusal = await night.command(night.bob, "pigs start")
    assert refusal.private
    assert str(permissions.IN_A_CHANNEL[denied]) in refusal.text
    assert await night.table() is None


async def test_a_game_goes_on_after_the_bot_loses_the_right_to_post(night):
    await night.begin(target=50)
    first = night.scorepad()
    deny_the_bot(night.env, night.channel, discord.Permissions(send_messages=True))
    await night.wait(31)  # the nudge cannot be posted
    assert night.scorepad().text == first.text
    await night.finish()
    assert await night.winner()


async def test_a_buried_scorepad_that_cannot_be_posted_stays_where_it_is(night):
    await night.begin()
    for _ in range(BURIED):
        await night.cleo.send(night.channel, "oink")
    deny_the_bot(night.env, night.channel, discord.Permissions(send_messages=True))
    night.throws(*["dot+plain"] * 3)
    await night.move()
    before = len(night.env.http_requests)
    await night.move()
    await night.move()
    assert len(night.env.http_requests) - before == 2


async def test_a_scorepad_that_can_be_neither_edited_nor_posted_does_not_loop(night):
    await night.begin()
    night.env.inject_error("PATCH", "*", status=400, code=50083, times=None)
    night.env.inject_error("POST", "/channels/*", status=403, code=160005, times=None)
    assert await requests_in(night, LONGEST_OUTAGE + 600) < 60
    assert (await night.last_table()).stop.reason is StopReason.UNREACHABLE
    assert await requests_in(night, 3600) == 0


async def test_a_refused_click_never_becomes_the_place_where_the_scorepad_is_drawn(night):
    await night.begin(guests=[night.bob, night.cleo])
    stale = night.scorepad()
    night.throws("dot+dot")
    await night.press(night.ann, Control.ROLL)
    await night.wait(5)
    async with at_once(night.env):
        for _ in range(2):
            await night.click(night.ann, Control.ROLL, stale)
    await night.confirm(night.ann, await night.command(night.ann, "pigs leave"))
    assert night.in_turn() is night.bob


async def test_nobody_times_out_while_discord_will_not_show_their_turn(night):
    await night.begin(timer=15)
    night.throws("dot+plain")
    night.env.inject_error("*", "*", status=503, times=None)
    await night.click(night.ann, Control.ROLL)
    await night.wait(300)
    night.env.backend.faults.clear()
    while not any(night.bob.mention in scorepad.content for scorepad in night.live_scorepads()):
        await night.wait(1)
    assert not (await night.table()).warned
    await night.wait(10)
    assert night.in_turn() is night.bob


async def test_time_given_back_does_not_earn_more_while_discord_is_slow(night):
    await night.begin(timer=15)
    with sluggish_discord(night.env, 2.5):
        await night.wait(200)
    assert await night.table() is None


async def test_a_scorepad_comes_back_soon_after_a_long_failure_to_post_it(night):
    await night.begin(timer=3600)
    night.env.inject_error("POST", "/channels/*", status=503, times=None)
    await night.wait(600)
    assert "/pigs status" in night.messages()[-1].text
    night.env.backend.faults.clear()
    await night.wait(LONGEST_RETRY_SECONDS + 1)
    assert [seen.moves for seen in night.messages()] == [{Control.ROLL}]


async def test_a_click_whose_answer_is_refused_is_drawn_with_the_bots_own_token(night):
    await night.begin()
    night.throws("dot+dot")
    night.env.inject_error("POST", "/interactions/*", status=403)
    await night.click(night.ann, Control.ROLL)
    assert night.scorepad().offers(Control.STAY, 1)


async def test_a_command_is_not_left_thinking_when_its_scorepad_cannot_be_posted(night):
    await night.begin()
    with sluggish_discord(night.env, 2, only="PATCH"):
        night.env.inject_error("PATCH", "/webhooks/*", status=503, times=2)
        status = await night.bob.slash(night.channel, "pigs status")
        await night.wait(15)
    assert night.answer(status).content
    assert not night.answer(status).live
    assert night.scorepad().offers(Control.ROLL)


async def test_a_deletion_that_keeps_failing_does_not_hold_up_the_new_scorepad(night):
    await night.begin()
    night.env.inject_error("DELETE", "*", times=4)
    await night.wait(31)
    before = len(night.env.http_requests)
    night.throws("dot+dot")
    assert (await night.press(night.ann, Control.ROLL)).offers(Control.STAY)
    assert len(night.env.http_requests) - before == 1
    await night.wait(20)
    assert len(night.messages()) == 1


async def test_a_game_in_a_channel_the_bot_cannot_reach_runs_out_quietly(night):
    await night.begin()
    night.env.inject_error("*", "*", status=403, code=50001, times=None)
    assert await requests_in(night, LONGEST_OUTAGE + 600) < 30
    assert not await game_requests_in(night, DAY)
    night.env.backend.faults.clear()
    assert await night.table() is None
    over = refusal_of(await night.last_table(), Start(night.ann.id))
    assert (await night.press(night.ann, Control.ROLL)).text == over
    assert night.scorepad().offers(Control.REMATCH)


async def test_a_scorepad_in_an_archived_thread_is_posted_again(night):
    await night.begin(timer=3600)
    await night.wait(3599)
    archived = night.scorepad()
    night.env.inject_error("PATCH", "/channels/*", status=400, code=50083, times=None)
    await night.wait(2)
    assert night.scorepad().id > archived.id
    assert night.in_turn() is night.bob


@pytest.mark.parametrize(("status", "code"), [(401, 50027), (404, 10015)])
async def test_an_expired_token_falls_back_on_the_bots_own(night, status, code):
    await night.begin(guests=[], computers=1)
    night.throws("dot+plain", "snouter+dot")
    await night.press(night.ann, Control.ROLL)
    night.env.inject_error("PATCH", "/webhooks/*", status=status, code=code, times=None)
    await night.wait(2)
    assert held(await night.table()) == 10
    assert night.scorepad().text.shows(10)


@pytest.mark.parametrize("status", [429, 500, 503])
@pytest.mark.parametrize("failures", [1, 5])
async def test_after_errors_the_scorepad_catches_up_by_itself(night, status, failures):
    await night.begin(timer=600)
    night.throws("snouter+dot")
    night.env.inject_error("*", "*", status=status, times=failures)
    await night.click(night.ann, Control.ROLL)
    await night.wait(20)
    assert night.scorepad().offers(Control.STAY, 10)
    assert (await night.table()).throws == 1


async def test_errors_without_end_do_not_loop(night):
    await night.begin(timer=2 * 3600)
    night.env.inject_error("*", "*", times=None)
    await night.click(night.ann, Control.ROLL)
    assert await requests_in(night, 3600) <= 2 * RETRIES
    assert await requests_in(night, 3600) <= 3600 / SLOW_RETRY_SECONDS
    await night.wait(3600)
    assert await night.table() is None
    assert not await game_requests_in(night, DAY)


async def test_a_lobby_whose_answer_failed_is_posted_all_the_same(night):
    night.env.inject_error("POST", "/interactions/*")
    start = await night.ann.slash(night.channel, "pigs start")
    await night.wait(2)
    assert night.answer(start).refused  # rather than left thinking
    assert night.scorepad().offers(Control.JOIN)


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_lobby_that_discord_refused_is_shown_by_the_next_start(night, game):
    night.env.inject_error("POST", "*", status=403, code=50013, times=None)
    await night.ann.slash(night.channel, "pigs start")
    await night.wait(5)
    night.env.backend.faults.clear()
    assert not night.messages()
    answer = await night.command(night.bob, f"{game} start")
    assert night.scorepad().offers(Control.JOIN)
    assert answer.refused == (game != "pigs")  # told that it is not the game asked for
    assert await night.seated() == ["Ann"]


async def test_a_post_is_repeated_with_its_nonce_whatever_happened_meanwhile(night):
    await night.begin()
    old = night.scorepad()
    night.env.inject_error("POST", "/channels/*", status=503, times=None)
    await night.wait(31)
    night.throws("dot+dot")
    await night.click(night.ann, Control.ROLL, old)
    night.env.backend.faults.clear()
    await night.restart()
    assert len(set(nonces(night))) == 1 < len(nonces(night))
    assert [seen.moves for seen in night.messages()] == [{Control.ROLL, Control.STAY}]


async def test_the_nonce_of_a_deleted_message_is_not_used_again(night):
    await night.begin()
    night.env.inject_error("POST", "/channels/*", status=404, code=10008)
    await delete_scorepad(night)
    assert len(set(nonces(night))) == 2
    assert night.scorepad().offers(Control.ROLL)


async def test_a_deferred_answer_is_filled_by_editing_it(night, monkeypatch):
    preferences = night.services.store.servers.preferences

    async def slowly(guild_id):
        await asyncio.sleep(2)
        return await preferences(guild_id)

    monkeypatch.setattr(night.services.store.servers, "preferences", slowly)
    result = await night.ann.slash(night.channel, "settings show")
    await night.wait(3)
    assert [request.method for request in night.env.http_requests[-2:]] == ["POST", "PATCH"]
    assert night.answer(result).private
    assert night.answer(result).embeds


@pytest.mark.parametrize("failing", [("PATCH", "/webhooks/*"), ("POST", "/channels/*"), ("DELETE", "/channels/*")])
async def test_a_move_down_that_fails_halfway_leaves_one_scorepad(night, failing):
    await night.begin()
    night.env.inject_error(*failing)
    await night.wait(30.5)
    assert len(night.live_scorepads()) <= 1
    await night.wait(5)
    assert [seen.moves for seen in night.messages()] == [{Control.ROLL}]


async def test_when_discord_is_slow_the_scorepad_ends_on_the_latest_state(night):
    lobby, delays = await night.command(night.ann, "pigs start"), random.Random(1)
    guests = [night.member(f"Guest {number}") for number in range(6)]
    with slow_discord(night.env, lambda: delays.uniform(0, 0.08)):
        async with at_once(night.env):
            clicks = [await night.click(guest, Control.JOIN, lobby) for guest in guests]
            clicks += [await night.click(guest, Control.LEAVE, lobby) for guest in guests[:4]]
    assert all(click.acknowledged for click in clicks)
    assert night.scorepad().text.names(night.names) == await night.seated() == ["Ann", "Guest 4", "Guest 5"]


@pytest.mark.parametrize(
    ("custom_id", "values"),
    [
        ("someone-elses-button", None),
        ("t1", None),
        ("t1:dance:1", None),
        ("t2:roll:1:1", None),
        ("t1:roll", None),
        ("t1:roll:x:y", None),
        ("t1:roll:-1:0", None),
        ("t1:roll:1:2:3", None),
        ("t1:roll:12345:1", None),
        (f"t1:roll:{10**30}:1", None),
        ("t1:join:٣", None),
        ("t1:review:1", None),
        ("t1:record:{game}", None),
        ("t1:hint:{game}:{version}", None),
        ("t1:continue:{game}:{version}", None),
        ("t1:keep:{game}:{version}", ["999"]),
        ("t1:keep:{game}:{version}", []),
        ("t1:level:{game}:{version}", ["godlike"]),
        ("t1:remove:{game}", ["0"]),
        ("t1:change:{game}:{version}", ["remove:99"]),
        ("t1:change:{game}:{version}", ["add:7"]),
        ("t1:fewer:{game}:{version}:none", None),
        ("t1:open:chess", None),
        ("t1:confirm-stop-threads:1", None),
        ("t1:confirm-forget:1", None),
        ("t1:board:1:chess:all:rating:0", None),
        ("t1:board:1::all:rating:99999999", None),
        ("t1:history:1::0:1:sideways:1", None),
    ],
)
async def test_a_malformed_or_foreign_id_gets_a_private_answer(night, custom_id, values):
    await night.begin()
    await night.wait(DOUBLE_TAP_SECONDS)
    table = await night.table()
    custom_id = custom_id.format(game=table.id, version=table.version)
    assert night.answer(await send_click(night.ann, night.scorepad().stored, custom_id, values)).private
    assert await night.table() == table


async def test_a_button_from_another_channel_moves_nothing(night):
    await night.begin()
    elsewhere = await night.command(night.ann, "pigs start", night.guild.create_text_channel("other"))
    refusal = night.answer(
        await send_click(night.ann, elsewhere.stored, night.scorepad().button(Control.ROLL).custom_id)
    )
    assert refusal.refused
    assert (await night.table()).throws == 0
