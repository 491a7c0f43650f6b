"""The clock runs only while the player can see the turn and press the button."""

import asyncio
import time
from unittest.mock import AsyncMock, Mock

import discord
import pytest
from discord.gateway import DiscordWebSocket, KeepAliveHandler

from bot.sessions.clocks import LONGEST_OUTAGE
from bot.tables.table import StopReason
from bot.ui.connection import reach, workarounds
from bot.ui.kit import permissions
from bot.ui.kit.ids import Control
from bot.ui.publishing.scorepad_loop import SLOW_RETRY_SECONDS
from tests.support.simulator import (
    gateway_event,
    new_thread,
    rewriting_interactions,
    set_available,
    set_locked,
)

pytestmark = pytest.mark.engines("sqlite")


@pytest.fixture
async def thread(night):
    thread = await new_thread(night.env, night.channel, night.ann)
    await night.begin(channel=thread)
    return thread


OUTAGES = {
    "locked thread": lambda night, thread, on: set_locked(night.env, thread, not on),
    "unavailable server": lambda night, _thread, on: set_available(night.env, night.guild, on),
}


@pytest.mark.parametrize("switch", OUTAGES.values(), ids=OUTAGES)
async def test_the_time_out_of_reach_is_given_back_and_no_more(night, thread, switch):
    await night.wait(40)
    await switch(night, thread, False)
    await night.wait(1000)
    await switch(night, thread, True)
    await night.wait(49)
    assert not (await night.table(thread)).warned
    await night.wait(2)
    assert (await night.table(thread)).warned == {0}


@pytest.mark.parametrize("switch", OUTAGES.values(), ids=OUTAGES)
async def test_a_table_that_stays_out_of_reach_ends_with_no_result(night, thread, switch):
    await switch(night, thread, False)
    await night.wait(LONGEST_OUTAGE + 91)
    table = await night.last_table(thread)
    assert (table.stop.reason, table.warned) == (StopReason.UNREACHABLE, set())


async def test_a_thread_that_was_locked_unheard_is_found_before_anyone_times_out(night, thread):
    night.env.bot.get_channel(thread.id).locked = True
    await night.wait(300)
    await set_locked(night.env, thread, False)
    await night.wait(59)  # all that it had when its reminder was posted
    assert not (await night.table(thread)).warned


async def test_a_thread_that_is_locked_at_start_up_gets_its_whole_time_back(night, thread):
    await set_locked(night.env, thread, True)
    await night.restart()
    await night.wait(85)
    await set_locked(night.env, thread, False)
    await night.wait(85)
    assert not (await night.table(thread)).warned


async def test_a_server_that_removed_the_bot_between_two_sessions_gets_no_result(night):
    await night.begin()
    night.env.backend.guilds.pop(night.guild.id)
    night.env.backend.emit("READY", {"shard": [0, 1], "guilds": [], "user": night.env.bot.user._to_minimal_user_json()})
    await night.wait(1000)
    table = await night.last_table()
    assert (table.stop.reason, table.warned) == (StopReason.UNREACHABLE, set())


async def test_games_outlast_the_bots_own_lost_connection(night):
    await night.begin()
    await gateway_event(night.env, "shard_disconnect", 0)
    await night.wait(3 * LONGEST_OUTAGE)
    await gateway_event(night.env, "shard_resumed", 0)
    assert not (await night.press(night.ann, Control.ROLL)).private


async def test_a_server_that_removed_the_bot_while_it_was_down_gets_no_result(night):
    await night.begin()
    night.env.backend.guilds.pop(night.guild.id)
    await night.restart(down_for=100)
    await night.wait(1000)
    table = await night.last_table()
    assert (table.stop.reason, table.warned) == (StopReason.UNREACHABLE, set())


async def test_a_turn_that_discord_refused_to_draw_waits_and_is_then_drawn_once_with_its_whole_time(night):
    await night.begin()
    await night.wait(60)
    night.env.inject_error("*", "*", status=403, code=50013, times=None)
    await night.wait(200)
    night.env.backend.faults.clear()
    before = len(night.env.http_requests)
    await night.wait(SLOW_RETRY_SECONDS - 169)
    assert (night.in_turn(), len(night.env.http_requests) - before) == (night.bob, 1)
    await night.wait(85)
    assert (await night.table()).warned == {0}


@pytest.fixture
def line(night, monkeypatch):
    """A real connection, which last heard from Discord 20 seconds ago."""
    socket = Mock(DiscordWebSocket, thread_id=0, _max_heartbeat_timeout=60, sequence=1, socket=Mock())
    socket._keep_alive = KeepAliveHandler(ws=socket, interval=41)
    socket._keep_alive._last_recv = time.perf_counter() - 20
    socket._keep_alive.ack()
    socket.close, socket.send_heartbeat = AsyncMock(), AsyncMock()
    monkeypatch.setattr(night.env.bot, "get_shard", lambda _id: Mock(_parent=Mock(ws=socket)))
    return socket


async def test_on_a_silent_gateway_nobody_times_out_and_the_bot_reconnects(night, line):
    await night.begin(timer=15)
    await night.wait(15 + reach.ANSWER_SECONDS + 30)
    line.close.assert_awaited_once_with(workarounds.RESUMABLE)
    await gateway_event(night.env, "shard_resumed", 0)
    assert line.socket._timeout.ws_close == workarounds.GOODBYE_SECONDS
    await night.wait(14)
    assert not (await night.table()).warned


async def test_the_silence_before_a_line_closes_is_given_back(night, line):
    await night.begin(timer=30)
    await night.wait(26)
    for event in ("shard_disconnect", "shard_resumed"):
        await gateway_event(night.env, event, 0)
    await night.wait(23)
    assert not (await night.table()).warned


async def test_on_a_quiet_gateway_a_player_who_is_away_times_out_on_time(night, line):
    line.send_heartbeat.side_effect = lambda _beat: asyncio.get_running_loop().call_later(0.1, line._keep_alive.ack)
    await night.begin(timer=15)
    await night.wait(15.5)
    assert (await night.table()).warned == {0}
    line.close.assert_not_awaited()


async def test_a_gateway_that_talks_but_answers_no_heartbeat_times_nobody_out(night, line):
    line.send_heartbeat.side_effect = lambda _beat: asyncio.get_running_loop().call_later(0.1, line._keep_alive.tick)
    await night.begin(timer=15)
    line._keep_alive.tick()
    await night.wait(18)
    assert (await night.press(night.ann, Control.ROLL)).live
    assert not (await night.table()).warned


async def test_the_answer_to_an_earlier_heartbeat_proves_nothing(night, line):
    await night.begin(timer=15)
    await night.wait(14)
    line._keep_alive._last_ack -= 40
    line._keep_alive.beat()
    await night.wait(2)
    line._keep_alive.ack()
    await night.wait(2)
    assert not (await night.table()).warned
    line._keep_alive.ack()
    await night.wait(1)
    assert (await night.table()).warned == {0}


async def test_start_refuses_a_locked_thread(night):
    thread = await new_thread(night.env, night.channel, night.ann)
    await set_locked(night.env, thread, True)
    assert (await night.command(night.ann, "pigs start", thread)).refused


async def test_start_refuses_a_private_thread_that_the_bot_has_not_joined(night):
    thread = await new_thread(night.env, night.channel, night.ann, type=12, broadcast=False)
    with rewriting_interactions(lambda payload: payload.update(app_permissions=str(invited_with().value))):
        assert (await night.command(night.ann, "pigs start", thread)).refused
    assert await night.table(thread) is None


async def test_start_in_a_voice_channel_names_connect(night):
    voice = night.guild.create_voice_channel("voice")
    await night.env.settle()
    with rewriting_interactions(lambda payload: payload.update(app_permissions=str(invited_with().value))):
        refusal = await night.command(night.ann, "pigs start", voice)
    assert str(permissions.IN_A_VOICE_CHANNEL["connect"]) in refusal.text
    assert (await night.command(night.ann, "pigs start", voice)).offers(Control.JOIN)


async def test_start_gives_the_invite_link_where_the_app_was_added_without_the_bot(night):
    with rewriting_interactions(lambda payload: payload.update(guild_id="77", authorizing_integration_owners={0: 77})):
        refusal = await night.command(night.ann, "pigs start")
    assert permissions.invite_link(night.env.bot.application_id) in refusal.text
    assert await night.table() is None


def invited_with():
    return discord.Permissions(**dict.fromkeys(permissions.IN_A_CHANNEL | permissions.TO_OPEN_A_THREAD, True))
