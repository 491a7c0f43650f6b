"""Builds the query that ranks a server's players. Queries are cached, since building one takes milliseconds."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Any

import sqlalchemy as sa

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


@cache
def ranking(sort: Sort, *, recent: bool, seasonal: bool = False) -> sa.Select[Any]:
    """Build the query for one page of a leaderboard.

    It selects positions `first` to `last`, the row of `user_id`, and the leader's row, so that even an empty page has
    the number of people. Its other parameters are `guild_id`, `kind`, and either `since` if `recent` or else the `span`
    of a running total. A `seasonal` span has its own ratings. Any other shows those of `season`, which should be the
    current one.
    """
    totals = _recent_totals() if recent else _running_totals()
    board = _with_sort_keys(totals if seasonal else _with_ratings(totals), sort)
    first, last = sa.bindparam("first", type_=sa.Integer), sa.bindparam("last", type_=sa.Integer)
    # Only the few rows that are wanted get numbers: a window over the whole board takes SQLite twice as long.
    page = sa.select(board).order_by(*_order(board)).offset(first - 1).limit(last - first + 1).subquery()
    own, leader = board.alias("own"), sa.select(board).order_by(*_order(board)).limit(1).subquery()
    on_page = sa.func.rank().over(order_by=_keys(page))
    may_tie_with_earlier_page = (on_page == 1) & (first > 1)
    wanted = sa.union(
        sa.select(
            page,
            (sa.func.row_number().over(order_by=_order(page)) + first - 1).label("position"),
            sa.case((may_tie_with_earlier_page, _rank(board, page, _keys)), else_=on_page + first - 1).label("rank"),
        ),
        sa.select(own, _rank(board, own, _order), _rank(board, own, _keys)).where(own.c.user_id == USER),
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


def _rank(board: sa.CTE, row: sa.FromClause, by: Callable[[sa.FromClause], list[Any]]) -> sa.ScalarSelect[int]:
    """Build a subquery for a row's rank: 1 plus the number of rows that sort before it."""
    ahead = sa.tuple_(*by(board)) < sa.tuple_(*by(row))
    return sa.select(sa.func.count() + 1).where(ahead).correlate_except(board).scalar_subquery()


def _running_totals() -> sa.Subquery:
    return sa.select(tallies).filter_by(guild_id=GUILD, kind=KIND, span=SPAN).subquery()


def _recent_totals() -> sa.Subquery:
    """Build a subquery that adds up each person's results after the time `since`."""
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
    """Add each person's rating in `season` to their totals."""
    rating = sa.case((careers.c.season == sa.bindparam("season", 1), careers.c.rating)).label("rating")
    own_career = (careers.c.guild_id == GUILD) & (careers.c.kind == KIND) & (careers.c.user_id == totals.c.user_id)
    others = (column for column in totals.c if column.name != "rating")
    return sa.select(*others, rating).join_from(totals, careers, own_career).subquery()


def _with_sort_keys(totals: sa.Subquery, sort: Sort) -> sa.CTE:
    """Select everyone who is not hidden, with sort keys that are never null and are lowest for the leader."""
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
