"""Letting go: of a person who asks, of a deleted channel, and of a server that the bot was removed from."""

import logging
from collections.abc import Collection
from contextlib import suppress

from bot.sessions.manager import Audience, Sessions
from bot.storage.shards import Shards
from bot.storage.standings.periods import DAY_SECONDS
from bot.storage.store import Store
from bot.tables.requests import Forget, Leave, Refusal

log = logging.getLogger(__name__)

KEEP_DAYS = 30  # after the bot is removed from a server


class Retention:
    def __init__(self, store: Store, sessions: Sessions, audience: Audience) -> None:
        self._store = store
        self._sessions = sessions
        self._audience = audience

    async def forget(self, user_id: int) -> None:
        # Leaving first gives the others the result that they would have had anyway.
        for game_id in await self._store.directory.live_with_player(user_id):
            for request in (Leave(user_id, confirmed=True), Forget(user_id)):
                with suppress(Refusal):
                    await self._sessions.submit(game_id, request)
        await self._store.erasure.erase_person(user_id)

    async def channel_deleted(self, channel_id: int) -> None:
        if game_id := await self._store.directory.live_in_channel(channel_id):
            await self.abandon(game_id)

    async def removed(self, guild_id: int, now: float) -> None:
        await self._store.servers.set_removed([guild_id], now)
        for game_id in (await self._store.directory.live_in_guild(guild_id)).values():
            await self.abandon(game_id)

    async def abandon(self, game_id: int) -> None:
        """End a game that can never be shown again."""
        await self._sessions.abandon(game_id)
        self._audience.drop(game_id)
        await self._store.placements.save_pad(game_id, None, final=True)

    async def sweep(self, shards: Shards, present: Collection[int], now: float) -> None:
        """Note which servers have removed the bot or invited it back, and erase those that are long gone."""
        removals = await self._store.servers.removals(shards)
        absent = {guild_id: since for guild_id, since in removals.items() if guild_id not in present}
        await self._store.servers.set_removed([g for g, since in removals.items() if since and g in present], None)
        await self._store.servers.set_removed([g for g, since in absent.items() if since is None], now)
        for guild_id, since in absent.items():
            if since is not None and now - since >= KEEP_DAYS * DAY_SECONDS:
                await self._store.erasure.erase_server(guild_id)
                log.info("Erased the data of server %d, which removed the bot %d days ago", guild_id, KEEP_DAYS)
