"""Ways for a real database to fail for a while."""

import sqlite3
from contextlib import asynccontextmanager, closing

import asyncpg
import sqlalchemy as sa

from bot.storage.engines.sqlite import Sqlite

_NO_SPACE = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$;
CREATE TRIGGER full_disk BEFORE INSERT ON moves EXECUTE FUNCTION no_space();
"""
_HEAVY_MOVES = """
CREATE TABLE ballast (filler BLOB);
CREATE TRIGGER heavy BEFORE INSERT ON moves BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END;
"""


@asynccontextmanager
async def locked(database):
    if isinstance(database, Sqlite):
        with closing(sqlite3.connect(database.file)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
    else:
        async with _on_postgres(database, "BEGIN; LOCK TABLE moves, games IN EXCLUSIVE MODE", "ROLLBACK"):
            yield


@asynccontextmanager
async def full(database):
    """SQLite may grow no more, and each move needs room. On PostgreSQL a trigger raises the full disk's error."""
    if not isinstance(database, Sqlite):
        async with _on_postgres(database, _NO_SPACE, "DROP FUNCTION no_space CASCADE"):
            yield
        return

    def stop_growing(connection, _record):
        connection.execute("PRAGMA max_page_count = 1").close()

    with closing(sqlite3.connect(database.file)) as other:
        other.executescript(_HEAVY_MOVES)
        sa.event.listen(database.engine.sync_engine, "connect", stop_growing)
        await database.close()  # the limit belongs to a connection, so it needs new ones
        yield
        sa.event.remove(database.engine.sync_engine, "connect", stop_growing)
        other.executescript("DROP TRIGGER heavy")
        await database.close()


@asynccontextmanager
async def _on_postgres(database, begin, end):
    connection = await asyncpg.connect(database.address.dsn)
    try:
        await connection.execute(begin)
        yield
        await connection.execute(end)
    finally:
        await connection.close()
