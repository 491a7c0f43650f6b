"""Finds out whether players can reach their tables, through the gateway, the server and the thread."""

import asyncio
import time
from contextlib import suppress

import discord

from bot.sessions.outages import Outages, Part
from bot.tables.table import Table
from bot.ui.connection.workarounds import Connection, connection_of
from bot.ui.kit import discord_errors
from bot.ui.publishing.publisher import Publisher

FRESH_SECONDS = 1  # a connection that spoke so lately is alive
ANSWER_SECONDS, POLL_SECONDS = 5, 0.05  # to wait for the answer to a heartbeat, and between looks for it


class Reach:
    """Detects when players cannot reach a table, from gateway events and by probing, and reports an outage."""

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
        """Check a shard's tables once its servers are known, since no event tells what changed before a session."""
        seconds = time.perf_counter() - self._began.pop(shard_id, time.perf_counter())
        for table in self._publisher.live_tables():
            if self._outages.shard_of(table) == shard_id:
                self.look_at(table, seconds)

    def resumed(self, shard_id: int) -> None:
        self._outages.restore(Part.SHARD, shard_id)

    def disconnected(self, shard_id: int) -> None:
        """Report a shard's outage, dated from when Discord last spoke."""
        connection = connection_of(self._client, shard_id)
        self._outages.cut_off(Part.SHARD, shard_id, connection.silent_for if connection else 0)

    def server_changed(self, guild: discord.Guild) -> None:
        for thread in guild.threads:
            self.thread_changed(thread.id, locked=thread.locked)
        (self._outages.cut_off if guild.unavailable else self._outages.restore)(Part.SERVER, guild.id)

    def thread_changed(self, thread_id: int, *, locked: bool) -> None:
        if self._publisher.table_in(thread_id):
            (self._outages.cut_off if locked else self._outages.restore)(Part.CHANNEL, thread_id)

    def look_at(self, table: Table, seconds: float = 0) -> None:
        """Report an outage if a table's server is unavailable or its thread is locked, dated `seconds` ago."""
        setup = table.setup
        if not table.venue.bot_can_post or self._outages.shard_of(table) in self._began:
            return
        guild = self._client.get_guild(setup.guild_id)
        if guild is None or guild.unavailable:
            self._outages.cut_off(Part.SERVER, setup.guild_id, seconds)
        elif (thread := guild.get_thread(setup.channel_id)) and thread.locked:
            self._outages.cut_off(Part.CHANNEL, thread.id, seconds)

    async def probe(self, table: Table, seconds: float) -> None:
        """Look for an outage that no event has reported, before someone is timed out."""
        await self._check_connection(self._outages.shard_of(table))
        self.look_at(table, seconds)

    async def _check_connection(self, shard_id: int) -> None:
        """Send a heartbeat if the shard has been quiet. Clocks that run out together share one."""
        connection = connection_of(self._client, shard_id)
        if connection is None or connection.silent_for < FRESH_SECONDS:
            return
        if shard_id not in self._checks or self._checks[shard_id].done():
            self._checks[shard_id] = asyncio.create_task(self._expect_answer(shard_id, connection))
        await asyncio.shield(self._checks[shard_id])

    async def _expect_answer(self, shard_id: int, connection: Connection) -> None:
        """Send a heartbeat. If nothing comes back, report an outage and reconnect."""
        last_heard = connection.last_heard
        with suppress(*discord_errors.FAILURES, discord.ConnectionClosed):
            async with asyncio.timeout(ANSWER_SECONDS):
                await connection.send_heartbeat()
                while connection.last_heard == last_heard:  # noqa: ASYNC110 - discord.py has no event for it
                    await asyncio.sleep(POLL_SECONDS)
        if connection.last_heard == last_heard and connection_of(self._client, shard_id) == connection:
            self._outages.cut_off(Part.SHARD, shard_id, connection.silent_for)
            await connection.reconnect()
