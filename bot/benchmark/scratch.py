"""Creates temporary databases, each for one measurement."""

import secrets
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

from bot.errors import Fatal
from bot.storage.engines.address import Address, PostgresAddress, parse_address
from bot.storage.engines.connections import database_at
from bot.storage.engines.database import Database, StorageError
from bot.storage.engines.sqlite import Sqlite

PREFIX = "trotter_benchmark_"

Scratch = Callable[[], AbstractAsyncContextManager[str]]  # yields the URL of a temporary, empty database


@asynccontextmanager
async def sqlite_file() -> AsyncIterator[str]:
    with tempfile.TemporaryDirectory(prefix=PREFIX) as folder:
        yield str(Path(folder, "trotter.db"))


@asynccontextmanager
async def postgres_schema(address: PostgresAddress) -> AsyncIterator[str]:
    """Create a temporary schema, and yield a URL that sees no other. Raise Fatal if that fails."""
    schema = PREFIX + secrets.token_hex(4)
    options = f"options=-csearch_path%3D{schema}"
    url = f"{address.dsn}{'&' if '?' in address.dsn else '?'}{options}"
    await _run(address, f"CREATE SCHEMA {schema}")
    try:
        if await _run(parse_address(url), "SELECT current_schema()") != schema:
            raise Fatal("That URL cannot be kept to one schema. Give a direct one, with no pooler and no `options`.")
        yield url
    finally:
        await _run(address, f"DROP SCHEMA {schema} CASCADE")


def describe_sqlite() -> str:
    return f"SQLite {sqlite3.sqlite_version}"


async def describe_postgres(address: PostgresAddress) -> str:
    """Return the server's version and its durability settings. Raise Fatal if it cannot be used."""
    version, fsync, commit = [
        await _run(address, f"SHOW {n}") for n in ("server_version", "fsync", "synchronous_commit")
    ]
    return f"PostgreSQL {version.partition(' ')[0]} (fsync={fsync}, synchronous_commit={commit})"


async def size_on_disk(database: Database) -> int:
    """Return the database's size in bytes, indexes included."""
    query = (
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if isinstance(database, Sqlite)
        else "SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
        "WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace"
    )
    async with database.read() as connection:
        return int((await connection.exec_driver_sql(query)).scalar_one())


async def _run(address: Address, statement: str) -> str:
    database = database_at(address)
    try:
        async with database.read() as connection:
            result = await connection.exec_driver_sql(statement)
            return str(result.scalar()) if result.returns_rows else ""
    except StorageError as error:
        raise Fatal(f"Cannot use {address}: {error}. Check the URL, and that its user may create a schema.") from None
    finally:
        await database.close()
