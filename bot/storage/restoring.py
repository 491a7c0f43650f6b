"""Replaces a database with a backup, in one step, after keeping what was there."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from bot.errors import Fatal
from bot.runtime.workers import Progress, no_progress
from bot.storage.engines import sqlite_files
from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.backup_folder import REPLACED, UNREADABLE, BackupFolder
from bot.storage.engines.connections import create_file, database_at, stored_revision, unusable, upgrade
from bot.storage.engines.database import Damaged, Database, InUse, StorageError, translated_errors
from bot.storage.schema import metadata
from bot.storage.transfer import back_up, copy_rows, require_file, upgraded_copy

_DRAFT = "-restoring"


async def restore(file: Path, target: Address, progress: Progress) -> Path | None:
    """Put a backup of any released version in the place of a database. Raises Fatal.

    Returns where the replaced data was kept, or None if there was none.
    """
    backup = SqliteAddress(file)
    require_file(backup)
    if isinstance(target, SqliteAddress):
        create_file(target)
        if target.file.samefile(file):
            raise Fatal(f"{file} is the database itself. Name the backup that is to replace it.")
    try:
        with translated_errors():
            async with database_at(target) as database, database.claim(alone=True):
                if isinstance(target, SqliteAddress):
                    return await _replace_file(backup, target)
                return await _replace_rows(backup, database, progress)
    except InUse:
        raise Fatal(f"A bot or another program has {target} open. Stop it, and run this again.") from None
    except StorageError as error:
        raise Fatal(f"Nothing was restored. {unusable(target, error)}") from None


def discard_draft(address: SqliteAddress) -> None:
    """Delete what a restore that was killed left beside the database."""
    sqlite_files.delete(sqlite_files.companion(address.file, _DRAFT))


async def _replace_file(backup: SqliteAddress, target: SqliteAddress) -> Path | None:
    mixed = sqlite_files.has_foreign_log(target.file)
    if not mixed and sqlite_files.is_open_elsewhere(target.file):  # the first release makes no claim
        raise InUse
    draft = sqlite_files.companion(target.file, _DRAFT)
    discard_draft(target)
    try:
        await _prepare(backup, draft)
        kept = await _keep_file(target, mixed=mixed)
        for suffix in sqlite_files.COMPANIONS:  # a sound database has none by now
            sqlite_files.companion(target.file, suffix).unlink(missing_ok=True)
        sqlite_files.put_in_place(draft, target.file.resolve())
    finally:
        discard_draft(target)
    return kept


async def _keep_file(target: SqliteAddress, *, mixed: bool) -> Path | None:
    """Keep the database as a backup or, if it cannot be read, byte for byte."""
    if not target.file.stat().st_size:
        return None
    folder = BackupFolder(target)
    folder.create()
    sqlite_files.delete(folder.draft)
    try:
        if not mixed:
            with suppress(Damaged):
                await sqlite_files.copy_file(target.file, folder.draft)
                sqlite_files.put_in_place(folder.draft, kept := folder.new_file(REPLACED, time.time()))
                return kept
        kept = folder.new_file(UNREADABLE, time.time())
        for suffix in ("", "-wal", "-journal"):
            if (part := sqlite_files.companion(target.file, suffix)).exists():
                folder.draft.touch(mode=0o600)
                shutil.copyfile(part, folder.draft)
                sqlite_files.put_in_place(folder.draft, sqlite_files.companion(kept, suffix))
        return kept
    finally:
        sqlite_files.delete(folder.draft)


async def _replace_rows(backup: SqliteAddress, database: Database, progress: Progress) -> Path | None:
    folder, kept = BackupFolder(database.address), None
    folder.create()
    sqlite_files.delete(draft := folder.draft)
    try:
        await _prepare(backup, draft)
        if await stored_revision(database):
            await back_up(database.address, kept := folder.new_file(REPLACED, time.time()), no_progress)
        async with database_at(SqliteAddress(draft)) as source, database.migration() as writer:
            await writer.run_sync(upgrade)
            names = map(writer.dialect.identifier_preparer.format_table, metadata.sorted_tables)
            await writer.execute(sa.text(f"TRUNCATE {', '.join(names)}"))
            async with source.snapshot() as reader:
                await copy_rows(reader, writer, progress)
    finally:
        sqlite_files.delete(draft)
    return kept


async def _prepare(backup: SqliteAddress, draft: Path) -> None:
    """Turn a backup into a database of this version, in which the games that were live no longer count."""
    try:
        await upgraded_copy(backup, draft, restored=True)
    except Damaged as error:
        raise Fatal(f"{backup.file} is damaged, or is no backup ({error.reason}). Restore an earlier one.") from None
    except StorageError as error:
        raise Fatal(f"Nothing was restored, since {backup.file} cannot be copied: {error}.") from None
