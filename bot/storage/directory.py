"""Finds stored games by channel, server, player or unfinished work."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import AWAITS_REVIEW, AWAITS_SCOREPAD, LIVE, games, moves, players, reserved_channels
from bot.storage.shards import Shards
from bot.tables.players import Person
from bot.tables.table import NO_SERVER, Phase

_WITH_OPENERS = games.join(players, (players.c.game_id == games.c.id) & (players.c.number == 0))
_LAST_MOVE = sa.select(moves.c.at).where(moves.c.game_id == games.c.id).order_by(moves.c.sequence.desc()).limit(1)
_IN_THE_SERVER = (games.c.guild_id == sa.bindparam("guild"), LIVE)
_COUNT_LIVE = sa.select(sa.func.count()).where(*_IN_THE_SERVER)
_COUNT_OPENED = _COUNT_LIVE.select_from(_WITH_OPENERS).where(
    players.c.user_id == sa.bindparam("user"),
    games.c.format.is_(None),  # the bot opens those in other formats
)
_COUNTS = sa.select(_COUNT_LIVE.scalar_subquery(), _COUNT_OPENED.scalar_subquery())


class Directory:
    """Looks up the ids of games without loading them. A game is live from its lobby until it ends."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def live_in_channel(self, channel_id: int) -> int | None:
        return next(iter(await self._ids(games.c.channel_id == channel_id, LIVE)), None)

    async def is_reserved(self, channel_id: int) -> bool:
        """Return whether only the bot may open a table in this channel."""
        async with self._database.read() as connection:
            return bool(await connection.scalar(sa.select(reserved_channels).filter_by(channel_id=channel_id)))

    async def live_in_guild(self, guild_id: int) -> dict[int, int]:
        """Return the ids of a server's live games, keyed by channel id."""
        query = sa.select(games.c.channel_id, games.c.id).where(games.c.guild_id == guild_id, LIVE)
        async with self._database.read() as connection:
            return {row.channel_id: row.id for row in await connection.execute(query)}

    async def count_live(self, guild_id: int, user_id: int) -> tuple[int | None, int]:
        """Count a server's live games, and those that the person opened. The first count is None for direct games."""
        async with self._database.read() as connection:
            in_all, opened = (await connection.execute(_COUNTS, {"guild": guild_id, "user": user_id})).one()
        return None if guild_id == NO_SERVER else in_all, opened

    async def live_in_threads_of(self, channel_id: int, thread_ids: Collection[int] = ()) -> dict[int, Person]:
        """Return who opened each live game in a channel's threads, keyed by game id.

        Threads that the bot made are found by their parent, and any others must be in `thread_ids`. An opener who has
        used /forget-me has the id 0.
        """
        in_a_thread = (games.c.parent_id == channel_id) | games.c.channel_id.in_(thread_ids)
        query = sa.select(games.c.id, players.c.user_id, players.c.name).select_from(_WITH_OPENERS)
        async with self._database.read() as connection:
            rows = await connection.execute(query.where(in_a_thread, LIVE).order_by(games.c.id))
            return {row.id: Person(row.user_id or 0, row.name) for row in rows}

    async def threads_named_after(self, user_id: int) -> list[int]:
        """Return the ids of the threads whose titles may hold this person's name."""
        query = sa.select(games.c.channel_id).distinct().select_from(_WITH_OPENERS)
        async with self._database.read() as connection:
            return list(
                await connection.scalars(query.where(players.c.user_id == user_id, games.c.thread_may_have_name))
            )

    async def direct_and_idle(self, since: float) -> list[int]:
        """Return the ids of the live direct games that have had no move since the given time."""
        return await self._ids(games.c.guild_id == NO_SERVER, LIVE, _LAST_MOVE.scalar_subquery() < since)

    async def live_with_player(self, user_id: int) -> list[int]:
        return await self._ids(games.c.id.in_(sa.select(players.c.game_id).where(players.c.user_id == user_id)), LIVE)

    async def last_finished(self, channel_id: int) -> int | None:
        """Return the id of the game that finished last in a channel, or in a thread that the bot made there."""
        here = (games.c.channel_id == channel_id) | (games.c.parent_id == channel_id)
        finished = (here, ~LIVE, games.c.ending == Phase.FINISHED.value)
        return next(iter(await self._ids(*finished, order=(games.c.ended_at.desc(), games.c.id.desc()), limit=1)), None)

    async def last_in_series(self, channel_id: int, series_id: int) -> int | None:
        """Return the id of the last rematch in a series that was played to a result."""
        played = (
            games.c.channel_id == channel_id,
            games.c.series_id == series_id,
            games.c.ending == Phase.FINISHED.value,
        )
        return next(iter(await self._ids(*played, order=[games.c.id.desc()], limit=1)), None)

    async def to_resume(self, shards: Shards) -> list[int]:
        """Return the ids of the games whose scorepads need drawing at startup, most recently played first.

        These are live games, and ended ones whose final scorepad was never drawn. Direct games are left out, since the
        bot can edit their messages only in answer to a click.
        """
        ours = shards.own(games.c.guild_id) & (games.c.guild_id != NO_SERVER)
        return await self._ids(AWAITS_SCOREPAD, ours, order=[_LAST_MOVE.scalar_subquery().desc()])

    async def to_review(self, shards: Shards) -> list[int]:
        """Return the ids of the finished games that have not been reviewed yet."""
        return await self._ids(AWAITS_REVIEW, shards.own(games.c.guild_id), order=[games.c.id])

    async def _ids(
        self, *conditions: sa.ColumnElement[bool], order: Sequence[Any] = (), limit: int | None = None
    ) -> list[int]:
        async with self._database.read() as connection:
            return list(
                await connection.scalars(sa.select(games.c.id).where(*conditions).order_by(*order).limit(limit))
            )
