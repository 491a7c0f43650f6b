"""Keeps dated copies of a SQLite database: one a day, and one before each migration."""

import asyncio
import filecmp
import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import AsyncFileLock

from bot.errors import Fatal
from bot.storage.engines import sqlite_files
from bot.storage.engines.address import SqliteAddress
from bot.storage.engines.backup_folder import DAILY, UPGRADE, BackupFolder, how_to_restore
from bot.storage.engines.connections import unusable
from bot.storage.engines.database import Damaged, StorageError, translated_errors
from bot.storage.standings.periods import DAY_SECONDS

log = logging.getLogger(__name__)

CHECK_SECONDS, RETRY_SECONDS = 60, 3600
ROOM_FOR_MOVES = 8 * 2**20  # bytes that a copy leaves free, so that it never fills the disk under a game


class Backups:
    """Makes a database's copies, and deletes each after `days`. Overlapping processes take turns at it."""

    def __init__(self, address: SqliteAddress, days: int, now: Callable[[], float] = time.time) -> None:
        self.folder = BackupFolder(address)
        self._address = address
        self._days = days
        self._now = now

    async def run(self) -> None:
        """Keep the copies up to date, until cancelled."""
        while True:
            up_to_date = await self.catch_up()
            await asyncio.sleep(CHECK_SECONDS if up_to_date else RETRY_SECONDS)

    async def catch_up(self) -> bool:
        """Make the day's copy if it is due, and delete old ones. If that fails, log why and return False."""
        try:
            with translated_errors():
                await self._delete_expired()  # first, since that may make room
                if self._is_due():
                    async with self._turn():
                        if self._is_due():
                            log.info("Backed up the database to %s", await self._copy(DAILY))
                    await self._delete_expired()
        except Damaged as error:
            log.error("No backup was made. %s", unusable(self._address, error))
        except StorageError as error:
            log.error("No backup was made in %s: %s. Games go on. Trying again in an hour", self.folder.path, error)
        else:
            return True
        return False

    async def before_upgrade(self, revision: str) -> None:
        """Copy a database that has this older schema. Raises Fatal, which keeps the migration from starting."""
        reason = UPGRADE + revision
        try:
            with translated_errors():
                await self._delete_expired()
                async with self._turn():
                    earlier = self.folder.latest()
                    file = await self._copy(reason)
                    # An upgrade that fails at every start would fill the disk with identical copies.
                    if earlier is not None and await asyncio.to_thread(filecmp.cmp, earlier.file, file, shallow=False):
                        sqlite_files.delete(earlier.file)
        except Damaged as error:
            raise unusable(self._address, error) from None
        except StorageError as error:
            raise Fatal(
                f"The database needs an upgrade, but the backup that comes first cannot be made in "
                f"{self.folder.path}: {error}. Nothing was changed. Fix that, and start the bot again."
            ) from None
        log.info("Backed up the database to %s, before upgrading it", file)

    def require_database(self) -> None:
        """Raise Fatal if the database is missing or empty, though there are copies of it.

        A bot that started on a new one would back that up, and delete the copies that hold the games as they expire.
        """
        file = self._address.file
        if self.folder.latest() and not (file.exists() and file.stat().st_size):
            raise Fatal(
                f"The database {file} is missing or empty, but there are backups of it. (To start afresh without "
                f"them, move the folder {self.folder.path} away.) {how_to_restore(self._address)}"
            )

    def obstacle(self) -> str | None:
        """Return why no copy can be made now, or None if nothing is known to prevent it."""
        place = self.folder.path if os.path.lexists(self.folder.path) else self.folder.path.parent
        if not (place.is_dir() and os.access(place, os.R_OK | os.W_OK | os.X_OK)):
            return f"{place} is not a folder that this user can write to"
        needed, free = ROOM_FOR_MOVES, shutil.disk_usage(place).free
        for part in (self._address.file, sqlite_files.companion(self._address.file, "-wal")):
            with suppress(FileNotFoundError):
                needed += part.stat().st_size
        if free < needed:
            return f"the disk is too full, with {free / 2**20:,.0f} MiB free and {needed / 2**20:,.0f} MiB needed"
        return None

    def _is_due(self) -> bool:
        """Return whether the newest copy is a day old, or from before a restore."""
        now = self._now()
        past = [copy for copy in self.folder.copies() if copy.made_at <= now]  # the clock may have been set back
        return not past or not past[-1].restorable or now - past[-1].made_at >= DAY_SECONDS

    def _turn(self) -> AsyncFileLock:
        """Return the lock that a process holds while it writes a copy."""
        self.folder.create()
        return AsyncFileLock(self.folder.lock, mode=0o600)

    async def _copy(self, reason: str) -> Path:
        draft, file = self.folder.draft, self.folder.new_file(reason, self._now())
        try:
            await asyncio.to_thread(sqlite_files.delete, draft)  # a process may have been killed while it wrote one
            if obstacle := self.obstacle():
                raise StorageError(obstacle)
            await sqlite_files.copy_file(self._address.file, draft, gently=reason == DAILY)
            await asyncio.to_thread(sqlite_files.put_in_place, draft, file)
        finally:
            await asyncio.to_thread(sqlite_files.delete, draft)
        return file

    async def _delete_expired(self) -> None:
        """Delete old copies. The latest stays, or damage that nobody noticed for a week would cost everything."""
        latest, oldest_kept = self.folder.latest(), self._now() - self._days * DAY_SECONDS
        await sqlite_files.delete_gently(self.folder.expired)  # a process may have been stopped half way through one
        for copy in self.folder.copies():
            if copy.made_at <= oldest_kept and copy != latest:
                with suppress(FileNotFoundError):  # an overlapping process was first
                    copy.file.replace(self.folder.expired)  # so that what is left of it never passes for a backup
                await asyncio.to_thread(sqlite_files.delete, copy.file)  # its other files, if it was ever opened
                await sqlite_files.delete_gently(self.folder.expired)
