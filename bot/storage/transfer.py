"""Copies a consistent snapshot of a whole database, while games go on."""

import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import Fatal
from bot.runtime.workers import Progress, no_progress
from bot.storage.engines import sqlite_files
from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.connections import database_at, is_current, open_database, stored_revision, unusable, upgrade
from bot.storage.engines.database import Damaged, Database, StorageError, translated_errors
from bot.storage.schema import metadata

ROWS_PER_BATCH = 5_000
_VERSION_TABLE = "alembic_version"


async def copy_database(source: Address, target: Address, progress: Progress) -> int:
    """Copy every row to an empty database in one transaction, and return how many there were. Raises Fatal.

    The source may be of any released version, and is not changed. If it is a backup, this restores it.
    """
    async with AsyncExitStack() as stack:
        origin = await stack.enter_async_context(existing(source))
        await _require_revision(origin, source)
        await _require_empty(target)
        async with origin.read() as connection:
            restored = await origin.is_backup(connection)
        if restored or not await is_current(origin):
            beside = target.file.parent if isinstance(target, SqliteAddress) and target.file.parent.is_dir() else None
            with translated_errors():
                draft = stack.enter_context(draft_in(beside))
            await upgraded_copy(source, draft, restored=restored)
            origin = await stack.enter_async_context(existing(SqliteAddress(draft)))
        destination = await open_database(target, attempts=1)
        stack.push_async_callback(destination.close)
        try:
            async with destination.write() as writer, origin.snapshot() as reader:
                return await copy_rows(reader, writer, progress)
        except Damaged as error:
            raise unusable(source, error) from None
        except StorageError as error:
            raise Fatal(f"The copy failed, and no rows were kept: {error}. Fix that and run it again.") from None


async def back_up(source: Address, file: Path, progress: Progress) -> None:
    """Copy the database, of either engine, to a new SQLite file. The file appears only when it is complete."""
    if os.path.lexists(file):
        raise Fatal(f"{file} already exists. Choose a new name: a backup never overwrites.")
    if isinstance(source, SqliteAddress):
        require_file(source)
    try:
        with draft_in(file.parent) as draft:
            await _write_backup(source, draft, progress)
            sqlite_files.put_in_place(draft, file)
    except Damaged as error:
        raise unusable(source, error) from None
    except StorageError as error:
        raise Fatal(f"Cannot back up {source} to {file}: {error}. Fix that and run it again.") from None
    except OSError as error:
        raise Fatal(f"Cannot write {file}: {error.strerror}. Choose a folder that this user can write to.") from None


async def upgraded_copy(source: Address, draft: Path, *, restored: bool) -> None:
    """Copy a database to a new SQLite file, and migrate that. With `restored`, its live games no longer count."""
    await _write_backup(source, draft, no_progress)
    async with existing(SqliteAddress(draft)) as copy:  # the source may be on a read-only disk
        await _require_revision(copy, source)
    sqlite_files.set_backup_mark(draft, backup=restored)
    await (await open_database(SqliteAddress(draft), attempts=1)).close()


async def copy_rows(
    reader: AsyncConnection, writer: AsyncConnection, progress: Progress, schema: sa.MetaData = metadata
) -> int:
    """Copy the rows of every table in a schema, and return how many there were."""
    tables, copied = [table for table in schema.sorted_tables if table.name != _VERSION_TABLE], 0
    total = sum([await reader.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in tables])
    for table in tables:
        async with reader.stream(sa.select(table)) as rows:
            async for batch in rows.mappings().partitions(ROWS_PER_BATCH):
                await writer.execute(table.insert(), [dict(row) for row in batch])
                copied += len(batch)
                progress(copied / total)
    return copied


@contextmanager
def draft_in(folder: Path | None) -> Iterator[Path]:
    """Yield a path for a private, temporary database in a folder, or else in the system's temporary one."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".trotter-") as private:
        yield Path(private, "draft.db")


@asynccontextmanager
async def existing(address: Address) -> AsyncIterator[Database]:
    """Connect to a database without creating or migrating it, and turn its errors into Fatal."""
    if isinstance(address, SqliteAddress):
        require_file(address)
    try:
        async with database_at(address) as database:
            yield database
    except StorageError as error:
        raise unusable(address, error) from None


def require_file(address: SqliteAddress) -> None:
    """Raise Fatal unless a SQLite file exists and is safe to open."""
    if not _is_there(address):
        raise Fatal(f"There is no file {address.file}. Check the path, and the folder that you are in.")
    if address.file.is_dir():
        raise Fatal(f"{address.file} is a folder. Name one of the files in it.")
    sqlite_files.require_own_log(address)


async def _write_backup(source: Address, draft: Path, progress: Progress) -> None:
    """Copy a database to a new SQLite file, in the schema that it has."""
    if isinstance(source, SqliteAddress):
        await sqlite_files.copy_file(source.file, draft)
        return
    draft.touch(mode=0o600)
    async with existing(source) as origin:
        revision, schema = await _require_revision(origin, source), sa.MetaData()
    async with database_at(source) as origin, database_at(SqliteAddress(draft)) as copy, copy.migration() as writer:
        await writer.run_sync(upgrade, revision)
        await writer.run_sync(schema.reflect)
        async with origin.snapshot() as reader:
            await copy_rows(reader, writer, progress, schema)
    sqlite_files.set_backup_mark(draft, backup=True)
    await sqlite_files.check_file(draft)


async def _require_revision(database: Database, original: Address) -> str:
    if revision := await stored_revision(database, original):
        return revision
    raise Fatal(f"There is no data of Trotter's in {original}. Check its name.")


def _is_there(address: SqliteAddress) -> bool:
    try:
        address.file.stat()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise unusable(address, error.strerror) from None
    return True


async def _require_empty(target: Address) -> None:
    """Raise Fatal if the target holds any rows. This runs before migrating, so a refused target is untouched."""
    if isinstance(target, SqliteAddress) and not _is_there(target):
        return
    async with existing(target) as database, database.read() as connection:
        names = await connection.run_sync(lambda bound: sa.inspect(bound).get_table_names())
        for name in set(names) - {_VERSION_TABLE}:
            if await connection.scalar(sa.select(1).select_from(sa.table(name)).limit(1)):
                raise Fatal(f"There is already data in {target}, so nothing was copied. Choose an empty database.")
