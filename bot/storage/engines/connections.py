"""Opens a database: creates it, migrates an older one, and refuses one that a newer version wrote."""

import logging
import os
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import Fatal
from bot.runtime.background import retry
from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.database import Database, StorageError
from bot.storage.engines.postgres import Postgres
from bot.storage.engines.sqlite import Sqlite
from bot.storage.schema import games

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parents[1] / "migrations"
ATTEMPTS, LONGEST_RETRY_SECONDS = 5, 8  # 15 seconds of waiting in all


def database_at(address: Address) -> Database:
    """Return the Database for an address, without connecting to it."""
    return Sqlite(address) if isinstance(address, SqliteAddress) else Postgres(address)


async def open_database(address: Address, attempts: int = ATTEMPTS) -> Database:
    """Create or migrate the database as needed, and return it ready for use. Raises Fatal."""
    if isinstance(address, SqliteAddress):
        require_writable(address)
        _create_file(address)
    database = database_at(address)
    try:
        await _prepare(database, attempts)
    except BaseException:
        await database.close()
        raise
    return database


async def is_current(database: Database) -> bool:
    """Return whether the schema is up to date. Raises Fatal if a newer version wrote it."""
    async with database.read() as connection:
        stored = await connection.run_sync(lambda bound: MigrationContext.configure(bound).get_current_heads())
    known = _revisions(MIGRATIONS)
    if not set(stored) <= set(known):
        raise Fatal(
            f"A newer version of Trotter, or another program, wrote {database.address}. It was left untouched. "
            "Upgrade Trotter, or point DATABASE_URL at another database."
        )
    return known[0] in stored


def require_writable(address: SqliteAddress) -> None:
    """Raise Fatal unless this user can write to the SQLite file and its folder.

    SQLite itself would open a read-only file without complaint, and leave read-only files beside it.
    """
    file = address.file.absolute()
    folder = next(parent for parent in file.parents if os.access(parent, os.F_OK))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise unusable(address, f"{folder} is not a folder that this user can write to")
    if os.access(file, os.F_OK) and not os.access(file, os.R_OK | os.W_OK):
        raise unusable(address, "this user cannot write to it")


async def try_writing(connection: AsyncConnection) -> None:
    """Check write permission by running an UPDATE that matches no row."""
    await connection.execute(games.update().where(sa.false()).values(nudged_turn=0))


def unusable(address: Address, reason: object) -> Fatal:
    """Build the error that tells the host why the database cannot be used, and how to fix it."""
    remedy = (
        "Let this user write to the file and its folder, with disk space to spare, or point DATABASE_URL elsewhere."
        if isinstance(address, SqliteAddress)
        else "Check that the server is running, the host, user, password and sslmode in its URL, "
        "and that the user may create and change tables."
    )
    return Fatal(f"Cannot use {address}: {str(reason).rstrip('.')}. {remedy}")


@cache
def _revisions(folder: Path) -> tuple[str, ...]:
    """Return the ids of the migrations, newest first."""
    return tuple(script.revision for script in ScriptDirectory(folder).walk_revisions())


def _create_file(address: SqliteAddress) -> None:
    try:
        if not address.file.exists():
            address.file.parent.mkdir(parents=True, exist_ok=True)
            address.file.touch(mode=0o600)  # it will hold the secrets of live games
    except OSError as error:
        raise unusable(address, error.strerror) from None


async def _prepare(database: Database, attempts: int) -> None:
    """Migrate the database and check that it is writable, retrying while it is locked or unreachable."""

    async def migrate() -> None:
        current = await is_current(database)
        async with database.migration() as connection:
            if not current:
                await connection.run_sync(_upgrade)
            await try_writing(connection)

    try:
        await retry(
            migrate,
            should_retry=lambda error: isinstance(error, StorageError) and error.passing,
            longest_wait=LONGEST_RETRY_SECONDS,
            attempts=attempts,
            on_failure=lambda error, wait: log.warning("Waiting %g s for %s: %s", wait, database.address, error),
        )
    except StorageError as error:
        raise unusable(database.address, error) from None


def _upgrade(connection: sa.Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
