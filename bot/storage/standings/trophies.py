"""Awards a season's titles, and reads the titles and feats that people hold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.schema import tallies
from bot.storage.schema.totals import feats, titles
from bot.storage.standings.periods import season_span
from bot.storage.standings.ranking import GUILD, SPAN, TOURNAMENT, USER, Sort, is_listed, name_in_server, rounded
from bot.tables.players import Person

_SEASON = sa.bindparam("season", type_=sa.Integer)


class Title(NamedTuple):
    """A person's lead in one kind of game over one season, by rating or by wins. People who are level each have one."""

    season: int
    kind: str
    sort: Sort
    figure: int  # the rating, or the number of wins
    holder: Person


class Shelf(NamedTuple):
    """The titles and feats of one person in one server."""

    name: str  # empty if they have never played there
    titles: Sequence[Title]  # the latest first; none while they are off the boards
    feats: frozenset[str]


def _leaders(sort: Sort, figure: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """Build the query for those who lead each kind of game by a figure, and have won against a person."""
    rank = sa.func.rank().over(partition_by=tallies.c.kind, order_by=figure.desc())
    ranked = (
        sa.select(*tallies.c["guild_id", "user_id", "kind", "wins_vs_people"], rank.label("rank"))
        .add_columns(sa.cast(figure, sa.Integer).label("figure"))
        .filter_by(guild_id=GUILD, span=SPAN)
        .where(tallies.c.kind != TOURNAMENT, figure.is_not(None), is_listed(tallies.c.user_id))
        .subquery()
    )
    title = _SEASON.label("season"), ranked.c.kind, sa.literal(sort.value, sa.Text).label("sort"), ranked.c.figure
    return sa.select(*ranked.c["guild_id", "user_id"], *title).where(ranked.c.rank == 1, ranked.c.wins_vs_people > 0)


def _named(found: sa.FromClause) -> sa.Select[Any]:
    """Build the query for these titles with their holders' names, leaving out whoever is off the boards."""
    query = sa.select(found, name_in_server(found.c.user_id))
    query = query.where(found.c.guild_id == GUILD, is_listed(found.c.user_id))
    return query.order_by(found.c.season.desc(), found.c.sort, found.c.kind, found.c.user_id)


_LEADERS = sa.union_all(
    _leaders(Sort.RATING, rounded(tallies.c.rating)), _leaders(Sort.WINS, tallies.c.wins_vs_people)
).subquery()
_LEADING = _named(_LEADERS)
_OF_SEASON = _named(titles).where(titles.c.season == _SEASON)
_OF_PERSON = _named(titles).where(titles.c.user_id == USER)
_FEATS_OF_PERSON = sa.select(feats.c.feat).filter_by(guild_id=GUILD, user_id=USER)
_FEATS_OF_GAME = (
    sa.select(feats.c.user_id, feats.c.feat)
    .where(feats.c.game_id == sa.bindparam("game_id"), is_listed(feats.c.user_id))
    .order_by(feats.c.user_id, feats.c.feat)
)


async def award_titles(connection: AsyncConnection, guild_id: int, season: int) -> None:
    """Store a season's leaders as its champions, in the transaction that ends it."""
    leaders = await connection.execute(sa.select(_LEADERS), _season_key(guild_id, season))
    if awarded := [dict(row) for row in leaders.mappings()]:
        await connection.execute(titles.insert(), awarded)


class Trophies:
    """Reads titles and feats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def leading(self, guild_id: int, season: int) -> Sequence[Title]:
        """Return the titles that would be awarded if a season ended now."""
        async with self._database.browse() as connection:
            return list(map(_title, await connection.execute(_LEADING, _season_key(guild_id, season))))

    async def champions(self, guild_id: int, season: int) -> Sequence[Title]:
        """Return the titles of a season that has ended."""
        async with self._database.browse() as connection:
            return list(map(_title, await connection.execute(_OF_SEASON, _season_key(guild_id, season))))

    async def shelf(self, guild_id: int, user_id: int) -> Shelf:
        key = {"guild_id": guild_id, "user_id": user_id}
        async with self._database.browse() as connection:
            return Shelf(
                name=await connection.scalar(sa.select(name_in_server(USER)), key) or "",
                titles=list(map(_title, await connection.execute(_OF_PERSON, key))),
                feats=frozenset(await connection.scalars(_FEATS_OF_PERSON, key)),
            )

    async def earned_in(self, guild_id: int, game_id: int) -> tuple[tuple[int, str], ...]:
        """Return a user id and a key for each feat that a game earned, leaving out whoever is off the boards."""
        async with self._database.read() as connection:
            found = await connection.execute(_FEATS_OF_GAME, {"guild_id": guild_id, "game_id": game_id})
            return tuple((row.user_id, row.feat) for row in found)


def _season_key(guild_id: int, season: int) -> dict[str, object]:
    return {"guild_id": guild_id, "season": season, "span": season_span(season)}


def _title(row: Any) -> Title:
    return Title(row.season, row.kind, Sort(row.sort), row.figure, Person(row.user_id, row.name))
