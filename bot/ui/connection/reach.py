"""Whether players can reach their tables: the gateway's line, the server and the thread."""

import asyncio
import time
from contextlib import suppress

import discord
from discord.gateway import DiscordWebSocket, KeepAliveHandler

from bot.sessions.outages import Outages, Part
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.publishing.publisher import Publisher

FRESH_SECONDS = 1  # a line that spoke so lately is alive
ANSWER_SECONDS, GLANCE_SECONDS = 5, 0.05  # to wait for the answer to a heartbeat, and between looks for it
RESUMABLE = 4000  # the close code after which discord.py resumes the session


class Reach:
    """Reports outages as the gateway tells of them, and looks for those that it cannot tell of."""

    def __init__(self, client: discord.AutoShardedClient, outages: Outages, publisher: Publisher) -> None:
        self._client = client
        self._outages = outages
        self._publisher = publisher
        self._checks: dict[int, asyncio.Task[None]] = {}  # by shard
        self._began: dict[int, float] = {}  # by shard, while Discord is still sending its servers

    def session_began(self, shard_id: int) -> None:
        self._outages.shard_count = self._client.shard_count or 1
        self._began[shard_id] = time.perf_counter()
        self.resumed(shard_id)

    def servers_arrived(self, shard_id: int) -> None:
        """No event tells of what changed before a session began."""
        seconds = time.perf_counter() - self._began.pop(shard_id, time.perf_counter())
        for table in self._publisher.live_tables():
            if self._outages.shard_of(table) == shard_id:
                self.look_at(table, seconds)

    def resumed(self, shard_id: int) -> None:
        self._outages.restore(Part.SHARD, shard_id)

    def disconnected(self, shard_id: int) -> None:
        """The line may have been dead since it last spoke."""
        pulse = self._pulse(shard_id)
        self._outages.cut_off(Part.SHARD, shard_id, _silence(pulse) if pulse else 0)

    def server_changed(self, guild: discord.Guild) -> None:
        for thread in guild.threads:
            self.thread_changed(thread.id, locked=thread.locked)
        (self._outages.cut_off if guild.unavailable else self._outages.restore)(Part.SERVER, guild.id)

    def thread_changed(self, thread_id: int, *, locked: bool) -> None:
        if self._publisher.table_in(thread_id):
            (self._outages.cut_off if locked else self._outages.restore)(Part.CHANNEL, thread_id)

    def look_at(self, table: Table, seconds: float = 0) -> None:
        """What is found may have been so for so many `seconds`."""
        setup = table.setup
        if table.direct or self._outages.shard_of(table) in self._began:
            return
        guild = self._client.get_guild(setup.guild_id)
        if guild is None or guild.unavailable:
            self._outages.cut_off(Part.SERVER, setup.guild_id, seconds)
        elif (thread := guild.get_thread(setup.channel_id)) and thread.locked:
            self._outages.cut_off(Part.CHANNEL, thread.id, seconds)

    async def probe(self, table: Table, seconds: float) -> None:
        await self._check_line(self._outages.shard_of(table))
        self.look_at(table, seconds)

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
