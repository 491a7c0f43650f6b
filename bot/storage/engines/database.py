"""What the queries need of a database, whichever engine it is."""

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
PATIENCE = 3  # seconds to wait for a connection that is in use

Upsert = postgresql.Insert | sqlite.Insert
Transaction = AbstractAsyncContextManager[AsyncConnection]


class StorageError(Exception):
    """The database could not do it. The message never holds a statement's values."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # locked or out of reach, rather than wrong


class Conflict(StorageError):
    """Another writer got there first."""


class Unanswered(StorageError):
    """The database went silent, so a write may yet be committed."""


_CONFLICTS = (IntegrityError, sqlite3.IntegrityError, asyncpg.IntegrityConstraintViolationError)
_FAILURES = (
    SQLAlchemyError, sqlite3.Error, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError,
)  # fmt: skip


@contextmanager
def translated_errors() -> Iterator[None]:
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
    """Connects when first used. Every failure comes out as a StorageError."""

    def __init__(self, address: Address, engine: AsyncEngine) -> None:
        self.address = address
        self.engine = engine
        self._browsing = asyncio.Lock()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with translated_errors():
            async with self.engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def browse(self) -> AsyncIterator[AsyncConnection]:
        """Like `read`, for standings. They take turns, which leaves connections and a core for moves."""
        async with self._browsing, self.read() as connection:
            yield connection

    @abstractmethod
    def write(self) -> Transaction:
        """A transaction, committed at the end of the block."""

    @abstractmethod
    def snapshot(self) -> Transaction:
        """A reader that sees one moment throughout."""

    @abstractmethod
    def migration(self) -> Transaction:
        """A transaction that can change the schema, in which no other process migrates."""

    @abstractmethod
    async def execute_bare(self, sql: str, values: Sequence[object]) -> None:
        """Commit one compiled statement straight through the driver, at a third of the usual cost."""

    @abstractmethod
    def upsert(self, table: sa.Table) -> Upsert: ...

    @abstractmethod
    async def scrub(self) -> None:
        """Drop what copies of deleted rows can be dropped."""

    async def close(self) -> None:
        await self.engine.dispose()
