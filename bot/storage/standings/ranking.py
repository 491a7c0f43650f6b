"""Builds the query that ranks a server's players. Queries are cached, since building one takes milliseconds."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Any

import sqlalchemy as sa

from bot.storage.schema import careers, members, results, tallies
from bot.storage.schema.totals import tournament_results, unlisted

TOURNAMENT = "tournament"  # the `kind` under which tournaments of every game are totalled
SETTLED_CHOICES = 20  # an accuracy from fewer decisions ranks after the others

GUILD, KIND = sa.bindparam("guild_id", type_=sa.BigInteger), sa.bindparam("kind", type_=sa.Text)
USER, SPAN = sa.bindparam("user_id", type_=sa.BigInteger), sa.bindparam("span", type_=tallies.c.span.type)


class Sort(StrEnum):
    RATING = "rating"
    WINS = "wins"
    BEST_TURN = "best_turn"
    ACCURACY = "accuracy"


@cache
def ranking(sort: Sort, *, recent: bool, seasonal: bool = False, tournaments: bool = False) -> sa.Select[Any]:
    """Build the query for one page of a leaderboard.

    It selects positions `first` to `last`, the row of `user_id`, and the leader's row, so that even an empty page has
    the number of people. Its other parameters are `guild_id`, `kind`, and either `since` if `recent` or else the `span`
    of a running total. A `seasonal` span has its own ratings. Any other shows those of `season`, which should be the
    current one. Recent `tournaments` are added up from a table of their own.
    """
    totals = (_recent_tournaments() if tournaments else _recent_totals()) if recent else _running_totals()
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
    return sa.select(
        wanted,
        sa.select(sa.func.count()).select_from(board).label("people"),
        name_in_server(wanted.c.user_id),
    ).order_by(wanted.c.position)


def is_listed(user_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
    """Build the condition that a person has not been taken off the boards of the server `guild_id`."""
    return user_id.not_in(sa.select(unlisted.c.user_id).where(unlisted.c.guild_id == GUILD))


def name_in_server(user_id: sa.ColumnElement[int]) -> sa.Label[str]:
    """Select a person's name in the server `guild_id`, which is empty if none is stored."""
    name = sa.select(members.c.name).where(members.c.guild_id == GUILD, members.c.user_id == user_id)
    return sa.func.coalesce(name.scalar_subquery(), "").label("name")


def rounded(value: sa.ColumnElement[Any]) -> sa.ColumnElement[float]:
    """Round as Python does when a figure is shown. The engines differ on halves."""
    nearest = sa.func.round(value, type_=sa.Double)
    return sa.case((sa.func.abs(value - nearest) == 0.5, 2 * sa.func.round(value / 2)), else_=nearest)


def whole_percent(share: sa.ColumnElement[Any]) -> sa.ColumnElement[float]:
    """Round a share to a percentage as it is shown, where "<1%" is more than 0% and ">99%" less than 100%."""
    almost_none, almost_all = (share > 0) & (share <= 0.005), (share >= 0.995) & (share < 1)
    return sa.case((almost_none, 0.5), (almost_all, 99.5), else_=rounded(100 * share))


def _keys(rows: sa.FromClause) -> list[Any]:
    """Return the columns that decide a rank."""
    return [column for column in rows.c if column.name.startswith("key_")]


def _order(rows: sa.FromClause) -> list[Any]:
    """Return the columns that decide a position, which no two people share."""
    return [*_keys(rows), *(column for column in rows.c if column.name.startswith("then_")), rows.c.user_id]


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


def _recent_tournaments() -> sa.Subquery:
    """Build a subquery like `_recent_totals` for tournaments, which have only wins."""
    played, won = sa.func.count(), sa.func.count().filter(tournament_results.c.won)
    columns = {"games": played, "wins": won, "games_vs_people": played, "wins_vs_people": won}
    zeros = (sa.literal(0).label(name) for name in ("best_turn", "rating_gain", "choices", "accuracy_sum"))
    query = sa.select(tournament_results.c.user_id, *(column.label(name) for name, column in columns.items()), *zeros)
    query = query.filter_by(guild_id=GUILD).where(tournament_results.c.ended_at > sa.bindparam("since"))
    return query.group_by(tournament_results.c.user_id).subquery()


def _with_ratings(totals: sa.Subquery) -> sa.Subquery:
    """Add each person's rating in `season` to their totals."""
    rating = sa.case((careers.c.season == sa.bindparam("season", 1), careers.c.rating)).label("rating")
    own_career = (careers.c.guild_id == GUILD) & (careers.c.kind == KIND) & (careers.c.user_id == totals.c.user_id)
    others = (column for column in totals.c if column.name != "rating")
    return sa.select(*others, rating).join_from(totals, careers, own_career).subquery()


def _with_sort_keys(totals: sa.Subquery, sort: Sort) -> sa.CTE:
    """Select everyone who is not hidden, with sort keys that are never null and are lowest for the leader.

    A rank goes by the sorted figure alone, as it is shown. The other keys only put in order those who are level.
    """
    accuracy = totals.c.accuracy_sum / sa.func.nullif(totals.c.choices, 0, type_=sa.Double)
    rating, wins, games = -sa.func.coalesce(totals.c.rating, 0), -totals.c.wins_vs_people, totals.c.games_vs_people
    unsettled, percent = totals.c.choices < SETTLED_CHOICES, sa.func.coalesce(whole_percent(accuracy), -1)
    keys: dict[Sort, tuple[list[Any], list[Any]]] = {
        Sort.RATING: ([rounded(rating)], [wins, games == 0, games, rating]),
        Sort.WINS: ([wins], [games == 0, games, rating]),
        Sort.BEST_TURN: ([-totals.c.best_turn], [rating]),
        Sort.ACCURACY: ([unsettled, -percent], [rating]),
    }
    of_rank, among_equals = keys[sort]
    return (
        sa.select(
            *(key.label(f"key_{number}") for number, key in enumerate(of_rank)),
            *(key.label(f"then_{number}") for number, key in enumerate(among_equals)),
            *totals.c["user_id", "rating", "rating_gain", "games", "wins", "best_turn", "choices"],
            *totals.c["games_vs_people", "wins_vs_people"],
            accuracy.label("accuracy"),
        )
        .where(is_listed(totals.c.user_id))
        .cte("board")
    )
