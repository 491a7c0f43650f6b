"""The statement that ranks a server's players. Each is built once: that takes milliseconds, on the event loop."""

from enum import StrEnum
from functools import cache
from typing import Any

import sqlalchemy as sa

from bot.storage.schema import careers, members, results, tallies

SETTLED_CHOICES = 20  # an accuracy from fewer decisions ranks after the others

GUILD, KIND = sa.bindparam("guild_id", type_=sa.BigInteger), sa.bindparam("kind", type_=sa.Text)
USER, SPAN = sa.bindparam("user_id", type_=sa.BigInteger), sa.bindparam("span", type_=tallies.c.span.type)


class Sort(StrEnum):
    RATING = "rating"
    WINS = "wins"
    BEST_TURN = "best_turn"
    ACCURACY = "accuracy"


@cache
def ranking(sort: Sort, *, recent: bool) -> sa.Select[Any]:
    """Positions `first` to `last`, the row of `user_id`, and the leader's, from which any page learns the count.

    It also takes `guild_id`, `kind`, and either `since` if `recent` or else the `span` of a running total.
    """
    ranked = _ranked(_recent_totals() if recent else _running_totals(), sort)
    name = sa.select(members.c.name).where(members.c.guild_id == GUILD, members.c.user_id == ranked.c.user_id)
    on_page = ranked.c.position.between(sa.bindparam("first"), sa.bindparam("last"))
    return (
        sa.select(ranked, sa.func.coalesce(name.scalar_subquery(), "").label("name"))
        .where(on_page | (ranked.c.user_id == USER) | (ranked.c.position == 1))
        .order_by(ranked.c.position)
    )


def _running_totals() -> sa.Subquery:
    return sa.select(tallies).filter_by(guild_id=GUILD, kind=KIND, span=SPAN).subquery()


def _recent_totals() -> sa.Subquery:
    total = sa.func.sum
    columns = {
        "games": sa.func.count(),
        "wins": total(sa.case((results.c.place == 1, 1), else_=0)),
        "best_turn": sa.func.max(results.c.best_turn),
        "rating_gain": sa.func.coalesce(total(results.c.rating_after - results.c.rating_before), 0),
        "choices": total(results.c.choices),
        "accuracy_sum": total(results.c.accuracy * results.c.choices),
    }
    query = sa.select(results.c.user_id, *(column.label(name) for name, column in columns.items()))
    query = query.filter_by(guild_id=GUILD, kind=KIND).where(results.c.ended_at > sa.bindparam("since"))
    return query.group_by(results.c.user_id).subquery()


def _ranked(totals: sa.Subquery, sort: Sort) -> sa.Subquery:
    accuracy = totals.c.accuracy_sum / sa.func.nullif(totals.c.choices, 0, type_=sa.Double)
    rating, wins = careers.c.rating.desc().nulls_last(), totals.c.wins.desc()
    orders: dict[Sort, list[Any]] = {
        Sort.RATING: [rating, wins],
        Sort.WINS: [wins, totals.c.games, rating],
        Sort.BEST_TURN: [totals.c.best_turn.desc(), rating],
        Sort.ACCURACY: [(totals.c.choices >= SETTLED_CHOICES).desc(), accuracy.desc().nulls_last(), rating],
    }
    own_career = (careers.c.guild_id == GUILD) & (careers.c.kind == KIND) & (careers.c.user_id == totals.c.user_id)
    return (
        sa.select(
            sa.func.row_number().over(order_by=[*orders[sort], totals.c.user_id]).label("position"),
            sa.func.count().over().label("people"),
            *totals.c["user_id", "rating_gain", "games", "wins", "best_turn", "choices"],
            careers.c.rating,
            accuracy.label("accuracy"),
        )
        .join_from(totals, careers, own_career)
        .subquery()
    )
