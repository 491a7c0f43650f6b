"""Finds who did best in a server over a stretch of time, such as a week."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.games.party import PARTY
from bot.storage.engines.database import Database
from bot.storage.schema import results
from bot.storage.standings.ranking import GUILD, is_listed, name_in_server, rounded, whole_percent
from bot.tables.players import Person

COMEBACK_CHANCE = 0.4  # a winner who never fell below this was hardly behind


class Leaders(NamedTuple):
    """The people who are level on the best figure, as it is shown."""

    kind: str  # of game; empty for a figure that covers every kind
    value: float
    people: Sequence[Person]


class Highlights(NamedTuple):
    """The leaders by four figures. A list is empty if nobody has its figure. Parties are left out."""

    most_wins: Sequence[Leaders]  # against people, over every kind of game
    biggest_climb: Sequence[Leaders]  # in rating, for each kind
    best_turn: Sequence[Leaders]  # for each kind
    comeback: Sequence[Leaders]  # by a winner's lowest win chance, over every kind


def _leaders(
    value: sa.ColumnElement[Any], worth_telling: sa.ColumnElement[bool], order: sa.ColumnElement[Any], *, by_kind: bool
) -> sa.Select[Any]:
    """Build the query for the people who come first in `order`. The first three arguments are of a person's results."""
    kind: list[sa.ColumnElement[str]] = [results.c.kind] if by_kind else []
    rank = sa.func.rank().over(partition_by=kind, order_by=order).label("rank")
    ranked = (
        sa.select(results.c.user_id, *(kind or [sa.literal("").label("kind")]), value.label("value"), rank)
        .filter_by(guild_id=GUILD, counted=True)
        .where(results.c.ended_at >= sa.bindparam("since"), results.c.ended_at < sa.bindparam("until"))
        .where(results.c.kind != PARTY, results.c.user_id.is_not(None), is_listed(results.c.user_id))
        .group_by(results.c.user_id, *kind)
        .having(worth_telling)
        .subquery()
    )
    first = sa.select(ranked, name_in_server(ranked.c.user_id)).where(ranked.c.rank == 1)
    return first.order_by(ranked.c.kind.desc(), ranked.c.user_id)


_WINS = sa.func.count().filter(results.c.place == 1, results.c.vs_people)
_CLIMB = sa.cast(rounded(sa.func.sum(results.c.rating_after - results.c.rating_before)), sa.Integer)
_TURN = sa.func.max(results.c.best_turn)
_LOWEST = sa.func.min(results.c.lowest_chance)
_QUERIES = (  # in the order of Highlights
    _leaders(_WINS, _WINS > 0, -_WINS, by_kind=False),
    _leaders(_CLIMB, _CLIMB > 0, -_CLIMB, by_kind=True),
    _leaders(_TURN, _TURN > 0, -_TURN, by_kind=True),
    _leaders(_LOWEST, _LOWEST < COMEBACK_CHANCE, whole_percent(_LOWEST), by_kind=False),
)


async def read_highlights(database: Database, guild_id: int, since: float, until: float) -> Highlights:
    """Return the leaders of the games that ended from `since` up to `until`, leaving out whoever is off the boards."""
    values = {"guild_id": guild_id, "since": since, "until": until}
    async with database.browse() as connection:
        return Highlights(*[_by_kind((await connection.execute(query, values)).all()) for query in _QUERIES])


def _by_kind(rows: Sequence[Any]) -> list[Leaders]:
    groups = [(kind, list(level)) for kind, level in groupby(rows, attrgetter("kind"))]
    return [Leaders(kind, level[0].value, [Person(row.user_id, row.name) for row in level]) for kind, level in groups]
