"""Opens a database: creates it, migrates an older one, and refuses one that a newer version wrote."""

import logging
import os
from collections.abc import Awaitable, Callable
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
from bot.storage.engines.backup_folder import how_to_restore
from bot.storage.engines.database import Damaged, Database, StorageError, is_passing
from bot.storage.engines.postgres import Postgres
from bot.storage.engines.sqlite import Sqlite
from bot.storage.schema import LIVE, games

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parents[1] / "migrations"
ATTEMPTS, LONGEST_RETRY_SECONDS = 5, 8  # 15 seconds of waiting in all

BeforeUpgrade = Callable[[str], Awaitable[None]]  # takes the revision of the older schema


def database_at(address: Address) -> Database:
    """Return the Database for an address, without connecting to it."""
    return Sqlite(address) if isinstance(address, SqliteAddress) else Postgres(address)


async def open_database(
    address: Address, attempts: int = ATTEMPTS, before_upgrade: BeforeUpgrade | None = None
) -> Database:
    """Create or migrate the database as needed, and return it ready for use. Raises Fatal."""
    if isinstance(address, SqliteAddress):
        create_file(address)
    database = database_at(address)
    try:
        await patiently(address, lambda: _prepare(database, before_upgrade), attempts)
    except BaseException:
        await database.close()
        raise
    return database


async def patiently(address: Address, job: Callable[[], Awaitable[None]], attempts: int = ATTEMPTS) -> None:
    """Run a job, retrying while the database is locked or unreachable. Raises Fatal."""
    try:
        await retry(
            job,
            should_retry=is_passing,
            longest_wait=LONGEST_RETRY_SECONDS,
            attempts=attempts,
            on_failure=lambda error, wait: log.warning("Waiting %g s for %s: %s", wait, address, error),
        )
    except StorageError as error:
        raise unusable(address, error) from None


async def stored_revision(database: Database, named: Address | None = None) -> str | None:
    """Return the revision of the schema, or None if there is none. Raises Fatal if a newer version wrote it.

    For a temporary copy, `named` is the original, which that error should name.
    """
    async with database.read() as connection:
        return await connection.run_sync(_revision, named or database.address)


async def is_current(database: Database) -> bool:
    """Return whether the schema is up to date. Raises Fatal if a newer version wrote it."""
    return await stored_revision(database) == _revisions(MIGRATIONS)[0]


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Run the migrations up to a revision, in the connection's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def create_file(address: SqliteAddress) -> None:
    """Create the SQLite file if it is missing. Raises Fatal unless this user can write to it."""
    require_writable(address)
    try:
        if not address.file.exists():
            address.file.parent.mkdir(parents=True, exist_ok=True)
            address.file.touch(mode=0o600)  # it will hold the secrets of live games
    except OSError as error:
        raise unusable(address, error.strerror) from None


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
    if isinstance(reason, Damaged):
        return Fatal(f"Cannot use {address}: it is damaged ({reason.reason}). {how_to_restore(address)}")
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


def _revision(connection: sa.Connection, address: Address) -> str | None:
    stored = MigrationContext.configure(connection).get_current_heads()
    if not set(stored) <= set(_revisions(MIGRATIONS)):
        raise Fatal(
            f"A newer version of Trotter, or another program, wrote {address}. It was left untouched. "
            "Upgrade Trotter, or use another database."
        )
    return next(iter(stored), None)


async def _prepare(database: Database, before_upgrade: BeforeUpgrade | None) -> None:
    """Migrate the database and check that it is writable. If it is a backup, mark its live games as restored."""
    async with database.migration() as connection:
        revision = await connection.run_sync(_revision, database.address)
        if revision != _revisions(MIGRATIONS)[0]:
            if revision and before_upgrade:
                await before_upgrade(revision)
            await connection.run_sync(upgrade)
        if await database.is_backup(connection):
            await connection.execute(games.update().where(LIVE).values(restored=True))
        await try_writing(connection)
