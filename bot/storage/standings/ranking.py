"""The statement that ranks a server's players. Each is built once: that takes milliseconds, on the event loop."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Any

import sqlalchemy as sa

from bot.games.party import PARTY
from bot.storage.schema import careers, members, results, tallies
from bot.storage.schema.totals import unlisted

SETTLED_CHOICES = 20  # an accuracy from fewer decisions ranks after the others

GUILD, KIND = sa.bindparam("guild_id", type_=sa.BigInteger), sa.bindparam("kind", type_=sa.Text)
USER, SPAN = sa.bindparam("user_id", type_=sa.BigInteger), sa.bindparam("span", type_=tallies.c.span.type)


class Sort(StrEnum):
    RATING = "rating"
    WINS = "wins"
    BEST_TURN = "best_turn"
    ACCURACY = "accuracy"


def sort_for(kind: str, asked: Sort) -> Sort:
    """A party has neither a rating nor an accuracy."""
    return Sort.WINS if kind == PARTY and asked is not Sort.BEST_TURN else asked


@cache
def ranking(sort: Sort, *, recent: bool, seasonal: bool = False) -> sa.Select[Any]:
    """Positions `first` to `last`, the row of `user_id`, and the leader's, from which any page learns the count.

    It also takes `guild_id`, `kind`, and either `since` if `recent` or else the `span` of a running total. A `seasonal`
    span has its own ratings. Any other shows those of `season`, which is the one under way.
    """
    totals = _recent_totals() if recent else _running_totals()
    board = _keyed(totals if seasonal else _with_ratings(totals), sort)
    first, last = sa.bindparam("first", type_=sa.Integer), sa.bindparam("last", type_=sa.Integer)
    # Only the few rows that are wanted get numbers: a window over the whole board takes SQLite twice as long.
    page = sa.select(board).order_by(*_order(board)).offset(first - 1).limit(last - first + 1).subquery()
    own, leader = board.alias("own"), sa.select(board).order_by(*_order(board)).limit(1).subquery()
    on_page = sa.func.rank().over(order_by=_keys(page))
    maybe_level_with_earlier = (on_page == 1) & (first > 1)
    wanted = sa.union(
        sa.select(
            page,
            (sa.func.row_number().over(order_by=_order(page)) + first - 1).label("position"),
            sa.case((maybe_level_with_earlier, _place(board, page, _keys)), else_=on_page + first - 1).label("rank"),
        ),
        sa.select(own, _place(board, own, _order), _place(board, own, _keys)).where(own.c.user_id == USER),
        sa.select(leader, sa.literal(1), sa.literal(1)),
    ).subquery()
    name = sa.select(members.c.name).where(members.c.guild_id == GUILD, members.c.user_id == wanted.c.user_id)
    return sa.select(
        wanted,
        sa.select(sa.func.count()).select_from(board).label("people"),
        sa.func.coalesce(name.scalar_subquery(), "").label("name"),
    ).order_by(wanted.c.position)


def _keys(rows: sa.FromClause) -> list[Any]:
    return [column for column in rows.c if column.name.startswith("key_")]


def _order(rows: sa.FromClause) -> list[Any]:
    return [*_keys(rows), rows.c.user_id]


def _place(board: sa.CTE, row: sa.FromClause, by: Callable[[sa.FromClause], list[Any]]) -> sa.ScalarSelect[int]:
    """The one after all who are ahead of the row."""
    ahead = sa.tuple_(*by(board)) < sa.tuple_(*by(row))
    return sa.select(sa.func.count() + 1).where(ahead).correlate_except(board).scalar_subquery()


def _running_totals() -> sa.Subquery:
    return sa.select(tallies).filter_by(guild_id=GUILD, kind=KIND, span=SPAN).subquery()


def _recent_totals() -> sa.Subquery:
    total, won = sa.func.sum, results.c.place == 1

    def times(condition: sa.ColumnElement[bool]) -> sa.ColumnElement[int]:
        return sa.func.count().filter(condition)

    columns = {
        "games": sa.func.count(),
        "wins": times(won),
        "games_vs_people": times(results.c.vs_people),
        "wins_vs_people": times(won & results.c.vs_people),
        "best_turn": sa.func.max(results.c.best_turn),
        "rating_gain": sa.func.coalesce(total(results.c.rating_after - results.c.rating_before), 0),
        "choices": total(results.c.choices),
        "accuracy_sum": total(results.c.accuracy * results.c.choices),
    }
    query = sa.select(results.c.user_id, *(column.label(name) for name, column in columns.items()))
    query = query.filter_by(guild_id=GUILD, kind=KIND, counted=True).where(results.c.ended_at > sa.bindparam("since"))
    return query.group_by(results.c.user_id).subquery()


def _with_ratings(totals: sa.Subquery) -> sa.Subquery:
    rating = sa.case((careers.c.season == sa.bindparam("season", 1), careers.c.rating)).label("rating")
    own_career = (careers.c.guild_id == GUILD) & (careers.c.kind == KIND) & (careers.c.user_id == totals.c.user_id)
    others = (column for column in totals.c if column.name != "rating")
    return sa.select(*others, rating).join_from(totals, careers, own_career).subquery()


def _keyed(totals: sa.Subquery, sort: Sort) -> sa.CTE:
    """Everyone who is on the board, with keys that are never null and are lowest for the leader."""
    accuracy = totals.c.accuracy_sum / sa.func.nullif(totals.c.choices, 0, type_=sa.Double)
    rating, wins, games = -sa.func.coalesce(totals.c.rating, 0), -totals.c.wins_vs_people, totals.c.games_vs_people
    keys: dict[Sort, list[Any]] = {
        Sort.RATING: [rating, wins],
        Sort.WINS: [wins, games == 0, games, rating],
        Sort.BEST_TURN: [-totals.c.best_turn, rating],
        Sort.ACCURACY: [totals.c.choices < SETTLED_CHOICES, -sa.func.coalesce(accuracy, -1), rating],
    }
    return (
        sa.select(
            *(key.label(f"key_{number}") for number, key in enumerate(keys[sort])),
            *totals.c["user_id", "rating", "rating_gain", "games", "wins", "best_turn", "choices"],
            *totals.c["games_vs_people", "wins_vs_people"],
            accuracy.label("accuracy"),
        )
        .where(totals.c.user_id.not_in(sa.select(unlisted.c.user_id).where(unlisted.c.guild_id == GUILD)))
        .cte("board")
    )
