"""Writing a game's result and the running totals that it changes.

Rows are always locked in key order, and careers before the other totals, so two transactions cannot deadlock.
"""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.schema import AWAITS_REVIEW, careers, games, results, rivalries, tallies, throws
from bot.storage.standings.periods import spans
from bot.tables.results import START_RATING, Rarity, RatingChange, Summary, places, rate
from bot.tables.table import Table

Row = dict[str, Any]


class Marks(NamedTuple):
    """What a review adds to one seat's result."""

    accuracy: float | None
    choices: int
    luck: float


async def record_result(
    database: Database, connection: AsyncConnection, table: Table, summary: Summary, ended_at: float
) -> Mapping[int, RatingChange]:
    place_of, scope = places(table.current), _scope(table)
    by_user = sorted((player.user_id, seat) for seat, player in enumerate(table.seated) if player.user_id)
    people = {seat: user_id for user_id, seat in by_user}
    career_of = await _lock_careers(database, connection, table, list(people.values()))
    before = {seat: career_of[user_id]["rating"] or START_RATING for seat, user_id in people.items()}
    ratings = rate(before, place_of) if table.rated else {}

    rows = [
        {
            **scope,
            "game_id": table.id,
            "seat": seat,
            "player": number,
            "user_id": people.get(seat),
            "ended_at": ended_at,
            "place": place_of[seat],
            "score": table.current.scores[seat],
            "best_turn": summary.best_turns.get(seat, 0),
            "rating_before": ratings[seat].before if seat in ratings else None,
            "rating_after": ratings[seat].after if seat in ratings else None,
            "choices": 0,
            "went_out": seat in table.current.out,
        }
        for seat, number in enumerate(table.seats)
    ]
    await connection.execute(results.insert(), rows)
    advanced = [_advance(career_of[user_id], rows[seat], summary.rarest.get(seat)) for seat, user_id in people.items()]
    await _merge(database, connection, careers, advanced, replace=[column.name for column in careers.c[3:]])
    played = [
        _tally(rows[seat], span, games=1, wins=int(place_of[seat] == 1), best_turn=rows[seat]["best_turn"])
        | {"rating_gain": ratings[seat].after - ratings[seat].before if seat in ratings else 0}
        for span in spans(ended_at).values()
        for seat in people
    ]
    await _merge(database, connection, tallies, played, highest=["best_turn"])
    meetings = [
        scope | {"user_id": people[a], "rival_id": people[b], "games": 1, "ahead": int(place_of[a] < place_of[b])}
        for a, b in permutations(people, 2)
    ]
    await _merge(database, connection, rivalries, meetings)
    return ratings


async def count_throws(database: Database, connection: AsyncConnection, table: Table, summary: Summary) -> None:
    rows = [_scope(table) | {"throw": throw, **count._asdict()} for throw, count in sorted(summary.throws.items())]
    await _merge(database, connection, throws, rows)


async def record_review(database: Database, table: Table, marks: Sequence[Marks]) -> None:
    """Does nothing the second time."""
    async with database.write() as connection:
        claim = games.update().where(games.c.id == table.id, AWAITS_REVIEW).values(awaits_review=False)
        if not (await connection.execute(claim)).rowcount:
            return
        # Read again under a lock: someone may have asked to be forgotten since the game was loaded.
        of_game = results.c.game_id == table.id
        rows = (await connection.execute(sa.select(results).where(of_game).with_for_update())).mappings().all()
        counted = [m if table.rated else m._replace(choices=0) for m in marks]
        await connection.execute(
            results.update().where(of_game, results.c.seat == sa.bindparam("at_seat")),
            [{"at_seat": seat, **seat_marks._asdict()} for seat, seat_marks in enumerate(counted)],
        )
        people = sorted((row for row in rows if row["user_id"]), key=lambda row: row["user_id"])
        reviewed = [
            _tally(dict(row), span, reviews=1, luck_sum=luck, choices=choices, accuracy_sum=(accuracy or 0) * choices)
            for span in spans(rows[0]["ended_at"]).values()
            for row in people
            for accuracy, choices, luck in [counted[row["seat"]]]
        ]
        await _merge(database, connection, tallies, reviewed, highest=["best_turn"])


async def stored_ratings(connection: AsyncConnection, game_id: int) -> Mapping[int, RatingChange]:
    query = sa.select(results.c.seat, results.c.rating_before, results.c.rating_after)
    rated = await connection.execute(query.where(results.c.game_id == game_id, results.c.rating_after.is_not(None)))
    return {seat: RatingChange(before, after) for seat, before, after in rated}


def _scope(table: Table) -> Row:
    return {"guild_id": table.setup.guild_id, "kind": table.rules.key}


async def _lock_careers(
    database: Database, connection: AsyncConnection, table: Table, user_ids: Sequence[int]
) -> dict[int, Row]:
    if not user_ids:
        return {}
    # A row has to exist before it can be locked.
    blank = [_scope(table) | {"user_id": user_id, "streak": 0, "best_streak": 0} for user_id in user_ids]
    await connection.execute(database.upsert(careers).on_conflict_do_nothing(), blank)
    query = sa.select(careers).filter_by(**_scope(table)).where(careers.c.user_id.in_(user_ids))
    rows = await connection.execute(query.order_by(careers.c.user_id).with_for_update())
    return {row["user_id"]: dict(row) for row in rows.mappings()}


def _advance(career: Row, result: Row, rarest: Rarity | None) -> Row:
    streak = career["streak"] + 1 if result["place"] == 1 else 0
    career = career | {"streak": streak, "best_streak": max(streak, career["best_streak"])}
    if result["rating_after"] is not None:
        career["rating"] = result["rating_after"]
    if rarest and (career["rarest"] is None or rarest.chance < career["rarest_chance"]):
        career |= {"rarest": rarest.outcome, "rarest_chance": rarest.chance}
    return career


def _tally(result: Row, span: str, **amounts: float) -> Row:
    key = {"guild_id": result["guild_id"], "kind": result["kind"], "span": span, "user_id": result["user_id"]}
    return {column.name: 0 for column in tallies.c} | key | amounts


async def _merge(
    database: Database,
    connection: AsyncConnection,
    table: sa.Table,
    rows: Sequence[Row],
    *,
    replace: Sequence[str] = (),
    highest: Sequence[str] = (),
) -> None:
    """Insert the rows, or add their values to those of the rows already there."""
    if not rows:
        return
    insert = database.upsert(table)

    def merged(old: sa.Column[Any]) -> sa.ColumnElement[Any]:
        new = insert.excluded[old.name]
        if old.name in highest:
            return sa.case((new > old, new), else_=old)
        return new if old.name in replace else old + new

    values = {column.name: merged(column) for column in table.c if not column.primary_key}
    await connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=values), rows)
