"""Ends games and erases data after /forget-me, a deleted channel, removal from a server, or a direct game's expiry."""

import logging
from collections.abc import Collection
from contextlib import suppress

from bot.sessions.manager import Display, Sessions
from bot.storage.shards import Shards
from bot.storage.standings.periods import DAY_SECONDS
from bot.storage.store import Store
from bot.tables.refusals import Refusal
from bot.tables.seating import Forget, Leave
from bot.tables.table import StopReason

log = logging.getLogger(__name__)

KEEP_DAYS = 30  # after the bot is removed from a server, and after a direct game's last move or its end


class Retention:
    """Applies the retention rules of docs/privacy.md."""

    def __init__(self, store: Store, sessions: Sessions, display: Display) -> None:
        self._store = store
        self._sessions = sessions
        self._display = display

    async def forget(self, user_id: int) -> None:
        """Take a person out of their live games, then erase their data."""
        # Leaving first gives the others the result that they would have had anyway.
        for game_id in await self._store.directory.live_with_player(user_id):
            with suppress(Refusal):
                await self._sessions.submit(game_id, Leave(user_id, confirmed=True))
            with suppress(Refusal):
                setup = (await self._sessions.look(game_id)).table.setup
                rating = await self._store.standings.rating(setup.guild_id, setup.rules.key, user_id)
                await self._sessions.submit(game_id, Forget(user_id, rating))
        await self._store.erasure.erase_person(user_id)

    async def channel_deleted(self, channel_id: int) -> None:
        """End the live game of a channel that was deleted."""
        if game_id := await self._store.directory.live_in_channel(channel_id):
            await self.abandon(game_id)

    async def removed(self, guild_id: int, now: float) -> None:
        """End the games of a server that removed the bot, and record when it did."""
        for game_id in (await self._store.directory.live_in_guild(guild_id)).values():
            await self.abandon(game_id)
        await self._store.servers.set_removed([guild_id], now)  # last, so that a sweep finishes what a crash cut short

    async def abandon(self, game_id: int) -> None:
        """End a game that can never be shown again."""
        await self._sessions.abandon(game_id)
        self._display.drop(game_id)
        await self._store.placements.save_scorepad(game_id, None, final=True)

    async def sweep(self, shards: Shards, present: Collection[int], now: float) -> None:
        """Note which servers have removed the bot or invited it back, and erase those that are long gone.

        `present` holds the servers that the bot is in now. Expired daily puzzles are deleted too.
        """
        await self._store.daily.expire(now)
        removals = await self._store.servers.removals(shards)
        absent = {guild_id: since for guild_id, since in removals.items() if guild_id not in present}
        await self._store.servers.set_removed([g for g, since in removals.items() if since and g in present], None)
        for guild_id, since in absent.items():
            if since is None:
                await self.removed(guild_id, now)
            elif now - since >= KEEP_DAYS * DAY_SECONDS:
                await self._store.erasure.erase_server(guild_id)
                log.info("Erased the data of server %d, which removed the bot %d days ago", guild_id, KEEP_DAYS)

    async def sweep_direct_games(self, now: float) -> None:
        """End the direct games that have been idle too long, since they have no timer, and erase old ones."""
        long_ago = now - KEEP_DAYS * DAY_SECONDS
        for game_id in await self._store.directory.direct_and_idle(since=long_ago):
            await self._sessions.abandon(game_id, StopReason.IDLE)
        await self._store.erasure.erase_direct_games(ended_before=long_ago)
