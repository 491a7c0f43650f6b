"""Implements Database for SQLite, in WAL mode with full syncs. One connection writes, and the others read."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, nullcontext, suppress
from functools import partial
from typing import Any

import sqlalchemy as sa
from filelock import ReadWriteLock, Timeout
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.runtime.background import retry
from bot.storage.engines.address import SqliteAddress
from bot.storage.engines.database import (
    CONNECTIONS,
    POOL_TIMEOUT,
    Database,
    InUse,
    StorageError,
    Upsert,
    is_passing,
    translated_errors,
)
from bot.storage.engines.sqlite_files import companion

BUSY_SECONDS = 1.5  # short enough that a player hears of a locked database at once
LARGEST_TO_REWRITE = 16 * 2**20  # bytes; rewriting a larger file would hold up moves
CHECKPOINT_MILLISECONDS = 30  # how long emptying the log waits for readers, while moves wait for it
PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "journal_size_limit=16777216")
_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


class Sqlite(Database):
    def __init__(self, address: SqliteAddress) -> None:
        engine = create_async_engine(
            sa.URL.create("sqlite+aiosqlite", database=str(address.file)),
            isolation_level="AUTOCOMMIT",  # the driver's own transactions cannot BEGIN IMMEDIATE
            connect_args={"timeout": BUSY_SECONDS},
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=POOL_TIMEOUT,
            hide_parameters=True,
        )
        sa.event.listen(engine.sync_engine, "connect", _configure)
        super().__init__(address, engine)
        self.file = address.file
        self._write_lock = asyncio.Lock()  # tasks that share a connection would interleave their transactions
        self._writer: AsyncConnection | None = None
        self._driver: Any = None

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing() as connection:
            await self._driver.execute_fetchall("BEGIN IMMEDIATE")
            yield connection
            await self._driver.commit()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        async with self.read() as connection:
            await connection.exec_driver_sql("BEGIN")
            try:
                yield connection
            finally:
                await connection.exec_driver_sql("ROLLBACK")

    @asynccontextmanager
    async def migration(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing() as connection:
            # With foreign keys on, Alembic's way of altering a table would cascade and empty its children.
            for statement in ("PRAGMA foreign_keys=OFF", "BEGIN IMMEDIATE"):
                # Through SQLAlchemy, or Alembic would see no transaction and commit after each revision.
                await connection.exec_driver_sql(statement)
            yield connection
            await self._driver.commit()
            await self._driver.execute_fetchall("PRAGMA foreign_keys=ON")
            # Last, since this ends a backup's being one: see sqlite_files.py.
            await self._driver.execute_fetchall("PRAGMA journal_mode=WAL")

    @asynccontextmanager
    async def claim(self, *, alone: bool) -> AsyncIterator[None]:
        # A file of its own, since a restore replaces the database's, and that may be too damaged to lock.
        with ExitStack() as stack:
            with translated_errors():
                try:
                    lock = ReadWriteLock(companion(self.file, "-lock"), blocking=False, is_singleton=False)
                    stack.enter_context(closing(lock))
                    stack.enter_context(lock.write_lock() if alone else lock.read_lock())
                except Timeout:
                    raise InUse from None
            yield

    async def is_backup(self, connection: AsyncConnection) -> bool:
        return (await connection.exec_driver_sql("PRAGMA journal_mode")).scalar() != "wal"

    async def execute_bare(self, sql: str, values: Sequence[object]) -> None:
        async with self._writing():
            await self._driver.execute_fetchall(sql, values)

    def upsert(self, table: sa.Table) -> Upsert:
        return sqlite.insert(table)

    async def scrub(self) -> None:
        """Vacuum the file if it is small, and empty the write-ahead log.

        secure_delete zeroes a deleted row, but not the copies that it left as it moved between pages.
        It raises StorageError while a backup is being made, for the caller to try again later.
        """
        empty_log = partial(retry, self._empty_log, should_retry=is_passing, longest_wait=1, attempts=3)
        await empty_log()  # so that the file is not rewritten in vain
        async with self._writing():
            [(size,)] = await self._driver.execute_fetchall(_SIZE)
            if size <= LARGEST_TO_REWRITE:
                await self._driver.execute_fetchall("VACUUM")
        await empty_log()

    async def close(self) -> None:
        async with self._write_lock:
            await self._drop_writer()
        await super().close()

    async def _empty_log(self) -> None:
        """Empty the write-ahead log. A long read, such as a backup, makes this fail rather than hold up moves."""
        async with self._writing():
            await self._driver.execute_fetchall(f"PRAGMA busy_timeout={CHECKPOINT_MILLISECONDS}")
            [(busy, _, _)] = await self._driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            await self._driver.execute_fetchall(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000:.0f}")
        if busy:
            raise StorageError("it is being read", passing=True)

    @asynccontextmanager
    async def _writing(self) -> AsyncIterator[AsyncConnection]:
        """Take the write lock and yield the writing connection. Any error discards that connection."""
        try:
            async with asyncio.timeout(POOL_TIMEOUT) if self._write_lock.locked() else nullcontext():
                await self._write_lock.acquire()
        except TimeoutError:
            raise StorageError("the writer is busy", passing=True) from None
        try:
            with translated_errors(self.address):
                if self._writer is None:
                    self._writer = await self.engine.connect()
                    self._driver = (await self._writer.get_raw_connection()).driver_connection
                yield self._writer
        except BaseException:
            await self._drop_writer()  # closing rolls back, whatever state the connection was left in
            raise
        finally:
            self._write_lock.release()

    async def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer is not None:
            with suppress(StorageError), translated_errors():
                await writer.invalidate()
                await writer.close()


def _configure(connection: Any, _record: object) -> None:
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}").close()
