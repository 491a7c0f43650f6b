"""Finds out whether players can reach their tables, through the gateway, the server and the thread."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.sessions.outages import Outages, Part
from bot.tables.table import Table
from bot.ui.connection.workarounds import Connection, connection_of
from bot.ui.kit import discord_errors
from bot.ui.publishing.publisher import Publisher

FRESH_SECONDS = 1  # so that a shard sends at most 60 extra heartbeats a minute, of the 120 events that it may
ANSWER_SECONDS, POLL_SECONDS = 5, 0.05  # to wait for the answer to a heartbeat, and between looks for it


class Reach:
    """Detects when players cannot reach a table, from gateway events and by probing, and reports an outage."""

    def __init__(
        self, client: discord.AutoShardedClient, outages: Outages, publisher: Publisher, monotonic: Callable[[], float]
    ) -> None:
        self._monotonic = monotonic
        self._client = client
        self._outages = outages
        self._publisher = publisher
        self._checks: dict[int, asyncio.Task[None]] = {}  # by shard
        self._proven_at: dict[int, float] = {}  # by shard: when the last heartbeat that was answered was sent
        self._began: dict[int, float] = {}  # by shard, while Discord is still sending its servers

    def session_began(self, shard_id: int) -> None:
        self._outages.shard_count = self._client.shard_count or 1
        self._began[shard_id] = self._monotonic()
        self.resumed(shard_id)

    def servers_arrived(self, shard_id: int) -> None:
        """Check a shard's tables once its servers are known, since no event tells what changed before a session."""
        seconds = self._monotonic() - self._began.pop(shard_id, self._monotonic())
        for table in self._publisher.live_tables():
            if self._outages.shard_of(table) == shard_id:
                self.look_at(table, seconds)

    def resumed(self, shard_id: int) -> None:
        if connection := connection_of(self._client, shard_id):
            connection.close_quickly()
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
        """Wait until Discord has answered a fresh heartbeat, or an outage has been reported.

        Events keep their order, so that answer proves that every earlier click has arrived. Other events prove
        nothing, since they may be running late. Clocks that run out together share one heartbeat.
        """
        fresh_from = self._monotonic() - FRESH_SECONDS
        while (connection := connection_of(self._client, shard_id)) and self._outages.began(
            Part.SHARD, shard_id
        ) is None:
            if self._proven_at.get(shard_id, -math.inf) >= fresh_from:
                return
            if shard_id not in self._checks or self._checks[shard_id].done():
                self._checks[shard_id] = asyncio.create_task(self._expect_answer(shard_id, connection))
            await asyncio.shield(self._checks[shard_id])

    async def _expect_answer(self, shard_id: int, connection: Connection) -> None:
        """Send a heartbeat. If it is not answered in time, report an outage and reconnect."""
        if (waited := connection.unanswered_for) is not None:  # the answer to that one would be taken for ours
            await _next_answer(connection, connection.last_answer, ANSWER_SECONDS - waited)
        sent_at, last = self._monotonic(), connection.last_answer
        with suppress(*discord_errors.FAILURES, discord.ConnectionClosed):
            await connection.send_heartbeat()
        if await _next_answer(connection, last, ANSWER_SECONDS):
            self._proven_at[shard_id] = sent_at
        elif connection_of(self._client, shard_id) == connection:
            self._outages.cut_off(Part.SHARD, shard_id, max(connection.silent_for, ANSWER_SECONDS))
            await connection.reconnect()


async def _next_answer(connection: Connection, last: float, seconds: float) -> bool:
    """Wait so long for Discord to answer another heartbeat after `last`, and return whether it did."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while connection.last_answer == last:  # noqa: ASYNC110 - discord.py has no event for it
                await asyncio.sleep(POLL_SECONDS)
    return connection.last_answer != last
