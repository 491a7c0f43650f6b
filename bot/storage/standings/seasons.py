"""Reads a server's seasons. Only their ends are stored, and a game counts in the season in which it ends."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.schema.totals import seasons

_ENDED = sa.select(seasons).where(seasons.c.guild_id == sa.bindparam("guild_id")).order_by(seasons.c.number)
_LAST_ENDED = sa.select(sa.func.max(seasons.c.number)).where(seasons.c.guild_id == sa.bindparam("guild_id"))


class Season(NamedTuple):
    number: int  # from 1
    began_at: float | None  # None for the first
    ended_at: float | None  # None for the current one


async def current_season(connection: AsyncConnection, guild_id: int) -> int:
    return (await connection.scalar(_LAST_ENDED, {"guild_id": guild_id}) or 0) + 1


async def every_season(connection: AsyncConnection, guild_id: int) -> Sequence[Season]:
    """Return a server's seasons, from the first to the current one."""
    ends = [row.ended_at for row in await connection.execute(_ENDED, {"guild_id": guild_id})]
    return [Season(number, *dates) for number, dates in enumerate(zip([None, *ends], [*ends, None], strict=True), 1)]
