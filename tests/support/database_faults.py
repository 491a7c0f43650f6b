"""Ways for a real database to fail for a while."""

import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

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


def zero_a_page(file, name="moves"):
    """Wipe the first page of a table or an index, as a failing disk might."""
    with closing(sqlite3.connect(file)) as connection:
        [(page, size)] = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?", (name,)
        )
    with Path(file).open("r+b") as raw:
        raw.seek((page - 1) * size)
        raw.write(bytes(size))


@asynccontextmanager
async def damaged(database):
    """SQLite loses a page. On PostgreSQL a trigger raises the error for that."""
    if isinstance(database, Sqlite):
        await database.close()  # or it would go on from its cache
        whole = database.file.read_bytes()
        zero_a_page(database.file)
        yield
        await database.close()
        database.file.write_bytes(whole)
    else:
        corrupt = _NO_SPACE.replace("disk_full", "data_corrupted")
        async with _on_postgres(database, corrupt, "DROP FUNCTION no_space CASCADE"):
            yield


def leave_a_log(file):
    """Commit a change, and leave it in the write-ahead log as a killed bot does."""
    log = Path(f"{file}-wal")
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("INSERT INTO servers (guild_id) VALUES (77)")
        main, logged = Path(file).read_bytes(), log.read_bytes()
    Path(file).write_bytes(main)
    log.write_bytes(logged)
