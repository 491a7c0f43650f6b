"""Defines the interface that both database engines implement, and the errors that they raise."""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage.engines.address import Address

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


_CONFLICTS = (IntegrityError, sqlite3.IntegrityError, asyncpg.IntegrityConstraintViolationError)
_FAILURES = (
    SQLAlchemyError, sqlite3.Error, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError,
)  # fmt: skip


@contextmanager
def translated_errors() -> Iterator[None]:
    """Turn the errors of SQLAlchemy and the drivers into StorageError and its subclasses."""
    try:
        yield
    except _FAILURES as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        # PostgreSQL's later lines can quote a row, and with it a game's secret.
        message = str(cause).partition("\n")[0] or type(cause).__name__
        if isinstance(error, _CONFLICTS):
            raise Conflict(message) from None
        passing = isinstance(cause, OSError | asyncpg.CannotConnectNowError) or "is locked" in message
        raise (Unanswered if isinstance(cause, TimeoutError) else StorageError)(message, passing=passing) from None


class Database(ABC):
    """A pool of connections to one database. It connects on first use, and every failure raises StorageError."""

    def __init__(self, address: Address, engine: AsyncEngine) -> None:
        self.address = address
        self.engine = engine
        self._standings_lock = asyncio.Lock()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """Borrow a connection for reading, outside any transaction."""
        with translated_errors():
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
