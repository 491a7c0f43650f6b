"""Ends games and erases data after /forget-me, a deleted channel, removal from a server, or a direct game's expiry."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from bot.sessions.manager import RELOAD_JOB, Display, Sessions
from bot.storage.jobs import AT_ONCE, Job
from bot.storage.shards import Shards
from bot.storage.standings.periods import DAY_SECONDS
from bot.storage.store import Store
from bot.tables.refusals import NotPermitted, Refusal
from bot.tables.seating import Forget, Leave
from bot.tables.table import StopReason, Table
from bot.words import Message

log = logging.getLogger(__name__)

KEEP_DAYS = 30  # after the bot is removed from a server, and after a direct game's last move or its end
SCRUB_MINUTES = 10  # all the erasures of such a period share one rewrite of the database's file
POLL_SECONDS = 0.5


async def _nothing(_id: int) -> None:
    pass


class Cleanup(NamedTuple):
    """What a feature does when something that it depends on goes.

    Each step runs before the live games are left or stopped, and before any row is erased. It can run in any process,
    and more than once.
    """

    person_forgotten: Callable[[int], Awaitable[None]] = _nothing  # takes the user's id
    channel_deleted: Callable[[int], Awaitable[None]] = _nothing  # takes the id of the channel or thread
    bot_removed: Callable[[int], Awaitable[None]] = _nothing  # takes the server's id


class Retention:
    """Applies the retention rules of docs/privacy.md."""

    def __init__(self, store: Store, sessions: Sessions, display: Display) -> None:
        self._store = store
        self._sessions = sessions
        self._display = display
        self._cleanups: list[Cleanup] = []

    def register(self, cleanup: Cleanup) -> None:
        self._cleanups.append(cleanup)

    async def forget(self, user_id: int, on_show: Collection[int] = ()) -> set[int]:
        """Take a person out of every game that can still be drawn, erase their data, and return those games' ids.

        `on_show` holds any more games, such as an old one whose scorepad is being redrawn.
        """
        for cleanup in self._cleanups:
            await cleanup.person_forgotten(user_id)
        game_ids = {*await self._store.erasure.games_to_draw(user_id), *on_show}
        for game_id in sorted(game_ids):
            with suppress(Refusal):  # leaving first gives the others the result that they would have had anyway
                await self._sessions.submit(game_id, Leave(user_id, confirmed=True))
            with suppress(Refusal):
                table = (await self._sessions.look(game_id)).table
                if _is_shut_out(table, user_id):
                    await self._store.erasure.forgotten.keep_seat(game_id, user_id)
                rating = await self._store.standings.rating(table.setup.guild_id, table.rules.key, user_id)
                await self._sessions.submit(game_id, Forget(user_id, rating))
        await self._store.erasure.erase_person(user_id)
        return game_ids

    async def wait_for_other_processes(self, game_ids: Collection[int]) -> None:
        """Wait until the processes that draw these games have read them again."""
        while await self._store.erasure.awaits_job(RELOAD_JOB, game_ids):  # noqa: ASYNC110 (they share only the database)
            await asyncio.sleep(POLL_SECONDS)

    async def require_may_join(self, game_id: int, user_id: int) -> None:
        """Raise Refusal if the person could not join this game but for having been forgotten."""
        players = (await self._sessions.look(game_id)).table.players
        anyone_forgotten = any(player.user_id is None and not player.level for player in players)
        if anyone_forgotten and await self._store.erasure.forgotten.had_seat(game_id, user_id):
            raise NotPermitted(Message("You are out of this game."))

    async def scrub(self, job: Job, now: float) -> float | None:
        """Run the job that an erasure leaves: put it off to the end of the period, and then clear the disk."""
        if job.due_at == AT_ONCE:
            period = SCRUB_MINUTES * 60
            return (now // period + 1) * period
        await self._store.database.scrub()
        return None

    async def channel_deleted(self, channel_id: int) -> None:
        """End the live game of a channel that was deleted."""
        for cleanup in self._cleanups:
            await cleanup.channel_deleted(channel_id)
        if game_id := await self._store.directory.live_in_channel(channel_id):
            await self.abandon(game_id)

    async def removed(self, guild_id: int, now: float) -> None:
        """End the games of a server that removed the bot, and record when it did."""
        for cleanup in self._cleanups:
            await cleanup.bot_removed(guild_id)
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

        `present` holds the servers that the bot is in now. Expired daily puzzles and hashes are deleted too.
        """
        await self._store.daily.expire(now)
        await self._store.erasure.forgotten.expire()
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


def _is_shut_out(table: Table, user_id: int) -> bool:
    """Return whether others can still join this table, while this person was removed from it or has used their seat."""
    number = table.number_of(user_id)
    has_left_play = table.state is not None and table.format.admits_latecomers and number in table.seats
    return table.live and (has_left_play or number in table.barred)
