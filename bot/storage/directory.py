"""Finding games."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import AWAITS_PAD, AWAITS_REVIEW, LIVE, games, moves, players
from bot.storage.shards import Shards
from bot.tables.table import Phase


class Directory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def live_in_channel(self, channel_id: int) -> int | None:
        return next(iter(await self._ids(games.c.channel_id == channel_id, LIVE)), None)

    async def live_in_guild(self, guild_id: int) -> dict[int, int]:
        """Games by channel."""
        query = sa.select(games.c.channel_id, games.c.id).where(games.c.guild_id == guild_id, LIVE)
        async with self._database.read() as connection:
            return {row.channel_id: row.id for row in await connection.execute(query)}

    async def live_with_player(self, user_id: int) -> list[int]:
        return await self._ids(games.c.id.in_(sa.select(players.c.game_id).where(players.c.user_id == user_id)), LIVE)

    async def last_finished(self, channel_id: int) -> int | None:
        """In the channel, or in a thread that it opened for games."""
        here = (games.c.channel_id == channel_id) | (games.c.parent_id == channel_id)
        finished = (here, ~LIVE, games.c.ending == Phase.FINISHED.value)
        return next(iter(await self._ids(*finished, order=(games.c.ended_at.desc(), games.c.id.desc()), limit=1)), None)

    async def to_resume(self, shards: Shards) -> list[int]:
        """Live games, and ended ones whose final scorepad was never drawn. The latest to have moved come first."""
        last_move = sa.select(moves.c.at).where(moves.c.game_id == games.c.id).order_by(moves.c.sequence.desc())
        latest_first = last_move.limit(1).scalar_subquery().desc()
        return await self._ids(AWAITS_PAD, shards.own(games.c.guild_id), order=[latest_first])

    async def to_review(self, shards: Shards) -> list[int]:
        return await self._ids(AWAITS_REVIEW, shards.own(games.c.guild_id), order=[games.c.id])

    async def _ids(
        self, *conditions: sa.ColumnElement[bool], order: Sequence[Any] = (), limit: int | None = None
    ) -> list[int]:
        async with self._database.read() as connection:
            return list(
                await connection.scalars(sa.select(games.c.id).where(*conditions).order_by(*order).limit(limit))
            )
