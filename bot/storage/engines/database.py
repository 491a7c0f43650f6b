"""Defines the interface that both database engines implement, and the errors that they raise."""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Self

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage.engines.address import Address
from bot.storage.engines.backup_folder import how_to_restore

CONNECTIONS = 6
POOL_TIMEOUT = 3  # seconds to wait for a connection that is in use

Upsert = postgresql.Insert | sqlite.Insert
Transaction = AbstractAsyncContextManager[AsyncConnection]


class StorageError(Exception):
    """A database operation failed. The message never holds a statement's values."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # the failure is temporary: the database is locked or unreachable


class Conflict(StorageError):
    """A write broke a constraint, usually because another writer got there first."""


class Unanswered(StorageError):
    """The database did not answer in time, so a write may or may not have been committed."""


class Damaged(StorageError):
    """The stored data is corrupt. Trying again does not help: the host has to restore a backup."""

    def __init__(self, reason: str, address: Address | None = None) -> None:
        super().__init__(f"it is damaged ({reason})" + (f". {how_to_restore(address)}" if address else ""))
        self.reason = reason


class InUse(StorageError):
    """Another process has a claim on the database that rules out this one."""

    def __init__(self) -> None:
        super().__init__("it is being restored", passing=True)  # nothing else keeps a bot out


def is_passing(error: Exception) -> bool:
    """Return whether an error is a failure of the database that may not come again."""
    return isinstance(error, StorageError) and error.passing


_CONFLICTS = (IntegrityError, sqlite3.IntegrityError, asyncpg.IntegrityConstraintViolationError)
_FAILURES = (
    SQLAlchemyError, sqlite3.Error, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError,
)  # fmt: skip
_SQLITE_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_POSTGRES_DAMAGE = (asyncpg.DataCorruptedError.sqlstate, asyncpg.IndexCorruptedError.sqlstate)


@contextmanager
def translated_errors(address: Address | None = None) -> Iterator[None]:
    """Turn the errors of SQLAlchemy and the drivers into StorageError and its subclasses.

    With an `address`, an error about damage names that database's latest backup.
    """
    try:
        yield
    except _FAILURES as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        # PostgreSQL's later lines can quote a row, and with it a game's secret.
        message = str(cause).partition("\n")[0] or type(cause).__name__
        if isinstance(error, _CONFLICTS):
            raise Conflict(message) from None
        if _is_damage(cause):
            raise Damaged(message, address) from None
        passing = isinstance(cause, OSError | asyncpg.CannotConnectNowError) or "is locked" in message
        raise (Unanswered if isinstance(cause, TimeoutError) else StorageError)(message, passing=passing) from None


def _is_damage(error: BaseException | None) -> bool:
    sqlite_name: str = getattr(error, "sqlite_errorname", "")
    return sqlite_name.startswith(_SQLITE_DAMAGE) or getattr(error, "sqlstate", None) in _POSTGRES_DAMAGE


class Database(ABC):
    """A pool of connections to one database. It connects on first use, and every failure raises StorageError."""

    def __init__(self, address: Address, engine: AsyncEngine) -> None:
        self.address = address
        self.engine = engine
        self._standings_lock = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """Borrow a connection for reading, outside any transaction."""
        with translated_errors(self.address):
            async with self.engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def browse(self) -> AsyncIterator[AsyncConnection]:
        """Borrow a connection for a heavy read, such as a leaderboard.

        Only one such read runs at a time, which leaves connections and a core free for moves.
        """
        async with self._standings_lock, self.read() as connection:
            yield connection

    @abstractmethod
    def write(self) -> Transaction:
        """Open a transaction that commits at the end of the block."""

    @abstractmethod
    def snapshot(self) -> Transaction:
        """Open a read transaction in which every query sees the same state of the database."""

    @abstractmethod
    def migration(self) -> Transaction:
        """Open a transaction that can change the schema, and keep other processes from migrating meanwhile."""

    @abstractmethod
    def claim(self, *, alone: bool) -> AbstractAsyncContextManager[None]:
        """Hold the database as one of any number of bots, or `alone` to restore it. Raises InUse.

        A claim ends with its process, however that ends.
        """

    @abstractmethod
    async def is_backup(self, connection: AsyncConnection) -> bool:
        """Return whether this is a backup on which no bot has run yet."""

    @abstractmethod
    async def execute_bare(self, sql: str, values: Sequence[object]) -> None:
        """Run and commit one SQL statement directly on the driver, which avoids SQLAlchemy's overhead."""

    @abstractmethod
    def upsert(self, table: sa.Table) -> Upsert:
        """Return this engine's INSERT for a table, which supports ON CONFLICT."""

    @abstractmethod
    async def scrub(self) -> None:
        """Remove leftover copies of deleted rows from the disk, as far as the engine allows."""

    async def close(self) -> None:
        await self.engine.dispose()
