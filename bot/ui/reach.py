"""Whether players can reach their tables: the gateway's line, the server and the thread."""

import asyncio
import time
from contextlib import suppress

import discord
from discord.gateway import DiscordWebSocket, KeepAliveHandler

from bot.sessions.outages import Outages, Part
from bot.tables.table import Table
from bot.ui.kit import discord_errors

FRESH_SECONDS = 1  # a line that spoke so lately is alive
ANSWER_SECONDS, GLANCE_SECONDS = 5, 0.05  # to wait for the answer to a heartbeat, and between looks for it
RESUMABLE = 4000  # the close code after which discord.py resumes the session


class Reach:
    """Reports outages as the gateway tells of them, and looks for those that it cannot tell of."""

    def __init__(self, client: discord.AutoShardedClient, outages: Outages) -> None:
        self._client = client
        self._outages = outages
        self._checks: dict[int, asyncio.Task[None]] = {}  # by shard
        outages.probe = self.probe

    def connected(self, shard_id: int) -> None:
        self._outages.shard_count = self._client.shard_count or 1
        self._outages.restore(Part.SHARD, shard_id)

    def disconnected(self, shard_id: int) -> None:
        """A line that missed a heartbeat has been dead since it last spoke."""
        pulse = self._pulse(shard_id)
        silence = _silence(pulse) if pulse else 0
        self._outages.cut_off(Part.SHARD, shard_id, silence if pulse and silence > (pulse.interval or 0) else 0)

    def server_changed(self, guild: discord.Guild) -> None:
        (self._outages.cut_off if guild.unavailable else self._outages.restore)(Part.SERVER, guild.id)
        for thread in guild.threads:  # it may have been unlocked unheard
            if not thread.locked:
                self._outages.restore(Part.CHANNEL, thread.id)

    def thread_changed(self, thread_id: int, *, locked: bool) -> None:
        (self._outages.cut_off if locked else self._outages.restore)(Part.CHANNEL, thread_id)

    async def probe(self, table: Table, seconds: float) -> None:
        """What is found may have been so for all the `seconds` that the clock has run."""
        shard_id, setup = self._outages.shard_of(table), table.setup
        await self._check_line(shard_id)
        guild = self._client.get_guild(setup.guild_id)
        if guild is None or guild.unavailable:
            self._outages.cut_off(Part.SERVER, setup.guild_id, seconds)
        elif (thread := guild.get_thread(setup.channel_id)) and thread.locked:
            self._outages.cut_off(Part.CHANNEL, thread.id, seconds)

    async def _check_line(self, shard_id: int) -> None:
        """Clocks that run out together share one heartbeat."""
        pulse = self._pulse(shard_id)
        if pulse is None or _silence(pulse) < FRESH_SECONDS:
            return
        if shard_id not in self._checks or self._checks[shard_id].done():
            self._checks[shard_id] = asyncio.create_task(self._expect_answer(shard_id, pulse))
        await asyncio.shield(self._checks[shard_id])

    async def _expect_answer(self, shard_id: int, pulse: KeepAliveHandler) -> None:
        last_heard = pulse._last_recv
        with suppress(*discord_errors.FAILURES, discord.ConnectionClosed):
            async with asyncio.timeout(ANSWER_SECONDS):
                await pulse.ws.send_heartbeat(pulse.beat())
                while pulse._last_recv == last_heard:  # noqa: ASYNC110 - discord.py has no event for it
                    await asyncio.sleep(GLANCE_SECONDS)
        if pulse._last_recv == last_heard and self._pulse(shard_id) is pulse:
            self._outages.cut_off(Part.SHARD, shard_id, _silence(pulse))
            await pulse.ws.close(RESUMABLE)

    def _pulse(self, shard_id: int) -> KeepAliveHandler | None:
        """discord.py's internals, for which it is pinned. None while the shard has no real connection."""
        shard = self._client.get_shard(shard_id)
        socket = shard._parent.ws if shard else None
        return socket._keep_alive if isinstance(socket, DiscordWebSocket) else None


def _silence(pulse: KeepAliveHandler) -> float:
    return time.perf_counter() - pulse._last_recv
