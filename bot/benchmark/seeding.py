"""Stores games in bulk, as the rows that playing them would have left."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.benchmark.fixtures import Fixture
from bot.benchmark.ledger import Ledger, table_of
from bot.runtime.workers import Progress, no_progress
from bot.storage import schema
from bot.storage.engines.database import Database
from bot.storage.engines.sqlite import Sqlite
from bot.storage.games import new_game_row
from bot.storage.schema.totals import computer_tallies
from bot.storage.standings.rows import Row
from bot.strategy.protocol import Strategy

GAMES_PER_BATCH, ROWS_PER_BATCH = 1_000, 20_000

# Each log is sent once, and the database copies it to every game that has its secret.
_logs = sa.Table(
    "scripted_moves",
    sa.MetaData(),
    sa.Column("secret", sa.LargeBinary, primary_key=True),
    *(sa.Column(column.name, column.type, primary_key=column.primary_key) for column in schema.moves.c[1:]),
)


async def seed(database: Database, strategies: Mapping[str, Strategy[Any]], fixtures: Sequence[Fixture]) -> None:
    """Store games with their logs. `fixtures` must be in order of id, and in servers that have no games yet."""
    await seed_games(database, strategies, fixtures)
    await seed_logs(database, fixtures)


async def seed_games(
    database: Database,
    strategies: Mapping[str, Strategy[Any]],
    fixtures: Sequence[Fixture],
    progress: Progress = no_progress,
) -> None:
    """Store games with their players, results and totals, but without their logs."""
    ledger = Ledger(strategies)
    for first in range(0, len(fixtures), GAMES_PER_BATCH):
        progress(first / len(fixtures))
        batch = fixtures[first : first + GAMES_PER_BATCH]
        players = ({"game_id": f.id, "number": n, **person._asdict()} for f in batch for n, person in enumerate(f.cast))
        results = (row for fixture in batch if not fixture.script.table.live for row in ledger.enter(fixture))
        async with database.write() as connection:
            await _insert(connection, schema.games, map(_game_row, batch))
            await _insert(connection, schema.players, players)
            await _insert(connection, schema.results, results)
    servers = ({"guild_id": guild_id} for guild_id in {fixture.guild_id for fixture in fixtures})
    members = {(f.guild_id, person.user_id): {"name": person.name} for f in fixtures for person in f.cast}
    async with database.write() as connection:
        await _insert(connection, schema.servers, servers)
        await _insert_by_key(connection, schema.members, members)
        await _insert_by_key(connection, schema.careers, ledger.careers)
        await _insert_by_key(connection, schema.tallies, ledger.tallies)
        await _insert_by_key(connection, schema.rivalries, ledger.rivalries)
        await _insert_by_key(connection, computer_tallies, ledger.computer_tallies)
        await _insert_by_key(connection, schema.throws, ledger.throws)
    await _tidy_up(database, schema.metadata.sorted_tables)


async def seed_logs(database: Database, fixtures: Sequence[Fixture]) -> None:
    scripts = {fixture.script.table.setup.secret: fixture.script for fixture in fixtures}
    entries = ({"secret": key, **entry._asdict()} for key, script in scripts.items() for entry in script.entries)
    games = schema.games
    copies = (
        sa.select(games.c.id, *_logs.c[1:-1], sa.func.coalesce(games.c.ended_at, fixtures[-1].at))
        .join_from(games, _logs, games.c.secret == _logs.c.secret)
        .order_by(games.c.id, _logs.c.sequence)
    )
    async with database.write() as connection:
        await connection.run_sync(_logs.create)
        await _insert(connection, _logs, entries)
    for first in range(0, len(fixtures), GAMES_PER_BATCH):
        batch = fixtures[first : first + GAMES_PER_BATCH]
        of_batch = copies.where(games.c.id.between(batch[0].id, batch[-1].id))
        async with database.write() as connection:
            await connection.execute(schema.moves.insert().from_select(list(schema.moves.c), of_batch))
    async with database.write() as connection:
        await connection.run_sync(_logs.drop)
    await _tidy_up(database, [schema.moves])


def _game_row(fixture: Fixture) -> Row:
    table = table_of(fixture)
    return new_game_row(table.setup) | {
        "ended_at": None if table.live else fixture.at,
        "ending": None if table.live else table.phase.value,
        "message_id": fixture.channel_id,
        "awaits_pad": table.live,
    }


async def _insert_by_key(connection: AsyncConnection, table: sa.Table, rows: Mapping[Any, Row]) -> None:
    names = table.primary_key.columns.keys()
    await _insert(connection, table, (dict(zip(names, key, strict=True)) | row for key, row in rows.items()))


async def _insert(connection: AsyncConnection, table: sa.Table, rows: Iterable[Row]) -> None:
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_BATCH)):
        await connection.execute(table.insert(), batch)


async def _tidy_up(database: Database, tables: Sequence[sa.Table]) -> None:
    """Run the maintenance that the database would have done by itself while the games were played."""
    if isinstance(database, Sqlite):
        await database.scrub()
        return
    for table in tables:
        await database.execute_bare(f"VACUUM ANALYZE {table.name}", ())
