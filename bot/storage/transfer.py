"""Copies a consistent snapshot of a whole database, while games go on."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import Fatal
from bot.runtime.workers import Progress
from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.connections import database_at, is_current, open_database, unusable
from bot.storage.engines.database import Database, StorageError
from bot.storage.schema import metadata

ROWS_PER_BATCH = 5_000


async def copy_database(source: Address, target: Address, progress: Progress) -> int:
    """Copy every row to an empty database in one transaction, and return how many there were. Raises Fatal."""
    async with _existing(source) as origin:
        if not await is_current(origin):
            raise Fatal(f"There is no data of this version in {source}. If it is older, start the bot on it once.")
        await _require_empty(target)
        destination = await open_database(target, attempts=1)
        try:
            async with origin.snapshot() as reader, destination.write() as writer:
                return await _copy_rows(reader, writer, progress)
        except StorageError as error:
            raise Fatal(f"The copy failed, and no rows were kept: {error}. Fix that and run it again.") from None
        finally:
            await destination.close()


async def back_up(source: Address, file: Path, progress: Progress) -> None:
    """Copy the database, of either engine, to a new SQLite file. The file appears only when it is complete."""
    if os.path.lexists(file):
        raise Fatal(f"{file} already exists. Choose a new name: a backup never overwrites.")
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".trotter-") as folder:
            draft = Path(folder, "backup.db")
            draft.touch(mode=0o600)
            if isinstance(source, SqliteAddress):
                async with _existing(source) as origin, origin.read() as connection:
                    await connection.exec_driver_sql("VACUUM INTO ?", (str(draft),))
            else:
                await copy_database(source, SqliteAddress(draft), progress)
            draft.rename(file)
    except OSError as error:
        raise Fatal(f"Cannot write {file}: {error.strerror}. Choose a folder that this user can write to.") from None


@asynccontextmanager
async def _existing(address: Address) -> AsyncIterator[Database]:
    """Connect to a database without creating or migrating it, and turn its errors into Fatal."""
    if isinstance(address, SqliteAddress) and not _is_there(address):
        raise Fatal(f"There is no file {address.file}. Check the path, and the folder that you are in.")
    database = database_at(address)
    try:
        yield database
    except StorageError as error:
        raise unusable(address, error) from None
    finally:
        await database.close()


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
    async with _existing(target) as database, database.read() as connection:
        names = await connection.run_sync(lambda bound: sa.inspect(bound).get_table_names())
        for name in set(names) - {"alembic_version"}:
            if await connection.scalar(sa.select(1).select_from(sa.table(name)).limit(1)):
                raise Fatal(f"There is already data in {target}, so nothing was copied. Choose an empty database.")


async def _copy_rows(reader: AsyncConnection, writer: AsyncConnection, progress: Progress) -> int:
    tables, copied = metadata.sorted_tables, 0
    total = sum([await reader.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in tables])
    for table in tables:
        async with reader.stream(sa.select(table)) as rows:
            async for batch in rows.mappings().partitions(ROWS_PER_BATCH):
                await writer.execute(table.insert(), [dict(row) for row in batch])
                copied += len(batch)
                progress(copied / total)
    return copied
