"""Copies and checks SQLite files, in threads and on connections of their own, so that moves go on meanwhile.

A database in use is always in WAL mode, and a backup never is. That is how a backup is recognised, whichever release
made it and however it was put in place.
"""

import asyncio
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from bot.errors import Fatal
from bot.storage.engines.address import SqliteAddress
from bot.storage.engines.database import Damaged, translated_errors

COMPANIONS = ("-wal", "-shm", "-journal")  # what SQLite appends to a database's name for its other files
STEPS_BETWEEN_PAUSES = 25_000  # of SQLite's virtual machine; about 300 KB of a copy
BYTES_FREED_AT_ONCE, SECONDS_BETWEEN_CUTS = 2**20, 0.01
_MAGIC, _MODE_AT, _NOT_WAL = b"SQLite format 3\0", 18, b"\1"  # see https://sqlite.org/fileformat.html


def companion(file: Path, suffix: str) -> Path:
    """Return the path of a file that belongs to a database, such as its "-wal"."""
    return Path(os.path.realpath(file) + suffix)


def has_foreign_log(file: Path) -> bool:
    """Return whether a backup lies beside the write-ahead log of the database that it replaced.

    Call it only before this process connects to the file: closing a file drops all of a process's locks on it.
    """
    with suppress(OSError):
        if companion(file, "-wal").stat().st_size:
            with file.open("rb") as raw:
                header = raw.read(_MODE_AT + 1)
            return header.startswith(_MAGIC) and header[_MODE_AT:] == _NOT_WAL
    return False


def require_own_log(address: SqliteAddress) -> None:
    """Raise Fatal if opening the file would mix it with another database's log. See `has_foreign_log`."""
    if has_foreign_log(address.file):
        log = companion(address.file, "-wal").name
        raise Fatal(
            f"{address.file} is a backup, but {log} beside it is from the database that it replaced, and opening "
            f"them would mix the two. Nothing was changed. Stop the bot, move {log} to another folder, and start "
            "it again. Next time, use `python -m bot restore FILE`, which sees to this."
        )


async def copy_file(source: Path, target: Path, *, gently: bool = False) -> None:
    """Write a checked backup of a database to a new private file. Raises StorageError.

    Working `gently` takes twice as long, and leaves the processor and the disk to the games for half of that time.
    """
    with translated_errors(), create_private(target) as raw:
        await _in_thread(
            source,
            _access_that_changes_nothing(source),
            lambda connection: connection.execute("VACUUM INTO ?", (str(target.absolute()),)).close(),
            at_each_pause=lambda: os.fsync(raw.fileno()),  # or a move's sync would queue behind the whole copy
            gently=gently,
        )
        await asyncio.to_thread(os.fsync, raw.fileno())
    await check_file(target, gently=gently)


async def check_file(file: Path, *, gently: bool = False) -> None:
    """Read every page and index of a database. Raises Damaged if any is corrupt, or another StorageError."""

    def check(connection: sqlite3.Connection) -> None:
        [(verdict,)] = connection.execute("PRAGMA integrity_check(1)").fetchall()
        if verdict != "ok":
            raise Damaged(verdict.rpartition("\n")[2])

    await _in_thread(file, "mode=rw", check, gently=gently)


def create_private(file: Path) -> BinaryIO:
    """Create a file that only this user can read, and open it for writing."""
    file.touch(mode=0o600)
    return file.open("wb")


def set_backup_mark(file: Path, *, backup: bool) -> None:
    """Make a file that nobody has open count as a backup, or as a database in use."""
    with translated_errors(), closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA journal_mode={'DELETE' if backup else 'WAL'}").close()


def is_open_elsewhere(file: Path) -> bool:
    """Return whether any program has a database in use. If none has, its log is written into it and removed."""
    try:
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def put_in_place(draft: Path, file: Path) -> None:
    """Rename a finished file in one step, which survives a power cut."""
    with draft.open("r+b") as raw:
        os.fsync(raw.fileno())
    draft.replace(file)
    with suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def delete(file: Path) -> None:
    """Delete a database and its other files, if they exist."""
    for part in (*(companion(file, suffix) for suffix in COMPANIONS), file):
        part.unlink(missing_ok=True)


async def delete_gently(file: Path) -> None:
    """Delete a file a little at a time, since freeing a large one at once holds up every commit on its disk."""
    if os.path.lexists(file):  # noqa: ASYNC240
        with suppress(OSError):  # a file that cannot be cut may still be deleted
            while await asyncio.to_thread(_cut_shorter, file):  # noqa: ASYNC110
                await asyncio.sleep(SECONDS_BETWEEN_CUTS)
        await asyncio.to_thread(file.unlink, missing_ok=True)


def _cut_shorter(file: Path) -> bool:
    """Cut a piece off the end of a file, and return True. Return False if it is small, or is linked to another.

    Cutting a linked file would also cut the other, which may be a copy that the host means to keep.
    """
    status = file.lstat()
    if status.st_size <= BYTES_FREED_AT_ONCE or status.st_nlink > 1:  # a symbolic link is small
        return False
    with file.open("r+b") as raw:
        raw.truncate(status.st_size - BYTES_FREED_AT_ONCE)
        os.fsync(raw.fileno())
    return True


def _access_that_changes_nothing(file: Path) -> str:
    """Return the URI parameter with which SQLite reads a database and leaves its folder as it was."""
    if companion(file, "-wal").exists():
        return "mode=ro"  # a writer would move the log into the file as it closes
    # A reader would leave an empty log behind, and could not make one in a read-only folder.
    return "mode=rw" if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK) else "immutable=1"


async def _in_thread(
    file: Path,
    access: str,
    job: Callable[[sqlite3.Connection], None],
    at_each_pause: Callable[[], None] = lambda: None,
    *,
    gently: bool,
) -> None:
    """Run a long job on a new connection. Cancelling stops it, and waits until it has let go of its files."""
    cancelled = threading.Event()
    resumed_at = time.monotonic()

    def pause() -> bool:
        nonlocal resumed_at
        at_each_pause()
        cancelled.wait(time.monotonic() - resumed_at if gently else 0)
        resumed_at = time.monotonic()
        return cancelled.is_set()

    def run() -> None:
        uri = f"{file.absolute().as_uri()}?{access}"
        with translated_errors(), closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.set_progress_handler(pause, STEPS_BETWEEN_PAUSES)
            job(connection)

    work = asyncio.ensure_future(asyncio.to_thread(run))
    try:
        await asyncio.shield(work)
    finally:
        cancelled.set()
        await asyncio.gather(work, return_exceptions=True)
