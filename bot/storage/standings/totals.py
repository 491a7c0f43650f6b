"""Writes a game's result and the running totals that it changes.

Rows are always locked in key order, and careers before the other totals, so two transactions cannot deadlock.
"""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.forgotten import restore_removals
from bot.storage.schema import AWAITS_REVIEW, careers, games, members, results, rivalries, tallies, throws
from bot.storage.schema.totals import computer_tallies, feats, tournament_results
from bot.storage.standings import rows
from bot.storage.standings.ranking import TOURNAMENT
from bot.storage.standings.rows import LATEST_VALUES, PERSONAL_BESTS, Marks, Row
from bot.storage.standings.seasons import current_season
from bot.tables.players import Person
from bot.tables.results import RatingChange, Summary
from bot.tables.table import Table


async def record_result(
    database: Database, connection: AsyncConnection, table: Table, summary: Summary, ended_at: float
) -> Mapping[int, RatingChange]:
    """Store a finished game's results and add them to the totals. Return the rating changes by seat."""
    before = await _lock_careers(database, connection, table)
    # Read under those locks, so that nobody's games go back to an earlier season.
    new = rows.result_rows(table, summary, ended_at, before, await current_season(connection, table.setup.guild_id))
    await connection.execute(results.insert(), new.results)
    await restore_removals(database, connection, table.setup.guild_id, [career["user_id"] for career in before])
    await _merge(database, connection, careers, new.careers, replace=True)
    await _merge(database, connection, tallies, new.tallies)
    await _merge(database, connection, rivalries, new.rivalries)
    await _merge(database, connection, computer_tallies, new.computer_tallies)
    return new.ratings


async def count_throws(database: Database, connection: AsyncConnection, table: Table, summary: Summary) -> None:
    """Add a game's throws to its server's counts."""
    await _merge(database, connection, throws, rows.throw_rows(table, summary))


async def record_tournament(
    database: Database,
    connection: AsyncConnection,
    guild_id: int,
    tournament_id: int,
    entrants: Iterable[Person],
    winner_id: int | None,
    ended_at: float,
) -> None:
    """Store who played a tournament and who won it, and add that to the totals. A second call does nothing."""
    people = [{"guild_id": guild_id, **person._asdict()} for person in sorted(entrants)]
    if not people:
        return
    # An entrant need never have sat at a table, but boards and erasure find people by these rows.
    await connection.execute(database.upsert(members).on_conflict_do_nothing(), people)
    ending = {"guild_id": guild_id, "tournament_id": tournament_id, "ended_at": ended_at}
    placed = [ending | {"user_id": row["user_id"], "won": row["user_id"] == winner_id} for row in people]
    insert = database.upsert(tournament_results).values(placed).on_conflict_do_nothing()
    if not (await connection.execute(insert)).rowcount:
        return
    shared, season = {"guild_id": guild_id, "kind": TOURNAMENT}, await current_season(connection, guild_id)
    blank = [rows.blank_career(shared, row["user_id"]) for row in people]
    await connection.execute(database.upsert(careers).on_conflict_do_nothing(), blank)
    await _merge(database, connection, tallies, rows.tournament_tallies(shared, placed, season))
    await restore_removals(database, connection, guild_id, [row["user_id"] for row in people])


async def record_review(
    database: Database, table: Table, marks: Sequence[Marks], done: Mapping[int, Sequence[str]] = MappingProxyType({})
) -> None:
    """Store each seat's marks, add them to the totals, and store the feats `done`, by seat, that are new to it.

    A second call does nothing.
    """
    async with database.write() as connection:
        claim = games.update().where(games.c.id == table.id, AWAITS_REVIEW).values(awaits_review=False)
        if not (await connection.execute(claim)).rowcount:
            return
        # Read again under a lock: someone may have asked to be forgotten since the game was loaded.
        of_game = results.c.game_id == table.id
        locked = await connection.execute(sa.select(results).where(of_game).with_for_update())
        stored, counted = [dict(row) for row in locked.mappings()], rows.counted_marks(table, marks)
        await connection.execute(
            results.update().where(of_game, results.c.seat == sa.bindparam("at_seat")),
            [{"at_seat": seat, **seat_marks._asdict()} for seat, seat_marks in enumerate(counted)],
        )
        await _merge(database, connection, tallies, rows.review_tallies(table, stored, counted))
        if earned := rows.feat_rows(table, stored, done):
            await connection.execute(database.upsert(feats).on_conflict_do_nothing(), earned)
            # The final scorepad names new feats, so a restart has to draw it again if this process cannot.
            has_news = sa.exists().where(feats.c.game_id == table.id)
            await connection.execute(games.update().where(games.c.id == table.id, has_news).values(awaits_pad=True))


async def stored_ratings(connection: AsyncConnection, game_id: int) -> Mapping[int, RatingChange]:
    """Return a finished game's rating changes by seat."""
    query = sa.select(results.c.seat, results.c.rating_before, results.c.rating_after)
    rated = await connection.execute(query.where(results.c.game_id == game_id, results.c.rating_after.is_not(None)))
    return {seat: RatingChange(before, after) for seat, before, after in rated}


async def _lock_careers(database: Database, connection: AsyncConnection, table: Table) -> list[Row]:
    """Lock and return the career rows of the game's players, creating any that are missing."""
    if not (blank := rows.new_careers(table)):
        return []
    # A row has to exist before it can be locked.
    await connection.execute(database.upsert(careers).on_conflict_do_nothing(), blank)
    at_table = careers.c.user_id.in_([career["user_id"] for career in blank])
    query = sa.select(careers).filter_by(**rows.server_and_kind(table)).where(at_table)
    locked = await connection.execute(query.order_by(careers.c.user_id).with_for_update())
    return [dict(row) for row in locked.mappings()]


async def _merge(
    database: Database, connection: AsyncConnection, totals: sa.Table, added: Sequence[Row], *, replace: bool = False
) -> None:
    """Insert the rows, or add their values to those of the rows already there."""
    if not added:
        return
    insert = database.upsert(totals)

    def merged(old: sa.Column[Any]) -> sa.ColumnElement[Any]:
        new = insert.excluded[old.name]
        if replace:
            return new
        if old.name in PERSONAL_BESTS:
            return sa.case((new > old, new), else_=old)
        return sa.func.coalesce(new, old) if old.name in LATEST_VALUES else old + new

    values = {column.name: merged(column) for column in totals.c if not column.primary_key}
    zeros = {name: None if name in LATEST_VALUES else 0 for name in values}
    upsert = insert.on_conflict_do_update(index_elements=totals.primary_key, set_=values)
    await connection.execute(upsert, [zeros | row for row in added])
