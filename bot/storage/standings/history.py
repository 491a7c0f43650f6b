"""Finds the games on a page of history, by keyset pagination.

A page starts from a game on the page beside it rather than from an offset, so the oldest costs no more than the newest,
and a game that ends meanwhile shifts nothing.
"""

from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.storage.schema import LIVE, games, results
from bot.tables.table import Phase


class Direction(StrEnum):
    OLDER = "older"
    NEWER = "newer"


class Bookmark(NamedTuple):
    """A pagination cursor: the page holds the games just older, or just newer, than one game."""

    direction: Direction
    game_id: int  # not on the page itself; 0 starts from the end of the list


LATEST = Bookmark(Direction.OLDER, 0)

_MARKED = games.alias("marked")


def game_ids(guild_id: int, bookmark: Bookmark, kind: str | None, user_id: int | None) -> sa.Select[Any]:
    """Build the query for the ids of finished games, nearest to the bookmark first."""
    if user_id is None:
        source, ids = games, sa.select(games.c.id).where(~LIVE, games.c.ending == Phase.FINISHED.value)
    else:
        source, ids = results, sa.select(results.c.game_id).where(results.c.user_id == user_id)
    ids = ids.where(source.c.guild_id == guild_id, source.c.kind == kind if kind else sa.true())
    key, older = (source.c.ended_at, ids.selected_columns[0]), bookmark.direction is Direction.OLDER
    if bookmark.game_id:
        ended_at = sa.select(_MARKED.c.ended_at).where(_MARKED.c.id == bookmark.game_id).scalar_subquery()
        mark = sa.tuple_(ended_at, sa.literal(bookmark.game_id, sa.BigInteger))
        ids = ids.where(sa.tuple_(*key) < mark if older else sa.tuple_(*key) > mark)
    return ids.order_by(*(column.desc() if older else column for column in key))
