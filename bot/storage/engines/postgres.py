"""Implements Database for PostgreSQL, through asyncpg, directly or behind a connection pooler.

A pooler in transaction mode may use a different server connection for each transaction. So no state is kept on a
connection: prepared statements are unnamed, and the lock timeout is set again in each transaction.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from typing import Any
from weakref import WeakSet

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.runtime.background import Background
from bot.storage.engines.address import PostgresAddress
from bot.storage.engines.certificates import explaining_distrust, system_trust
from bot.storage.engines.database import (
    CONNECTIONS,
    POOL_TIMEOUT,
    Database,
    InUse,
    StorageError,
    Unanswered,
    Upsert,
    translated_errors,
)
from bot.storage.engines.watchdog import GIVE_UP_SECONDS, Watchdog

LOCK_SECONDS = 1.5  # short enough that a player hears of a locked database at once
PROBE_SECONDS = 5
RENEW_CLAIM_SECONDS = 5
STATEMENT_TIMEOUT = 30  # seconds; it applies even while the server answers other connections
_MIGRATION_LOCK = int.from_bytes(b"trotter")
_CLAIM_LOCK = _MIGRATION_LOCK + 1
# A pooler makes up the process id that it reports on connecting, so behind one this finds no row and sets nothing.
_SET_IF_DIRECT = "SELECT set_config('lock_timeout', $1, false) WHERE pg_backend_pid() = $2"


class Postgres(Database):
    def __init__(self, address: PostgresAddress) -> None:
        engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=POOL_TIMEOUT,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        super().__init__(address, engine)
        self._dsn = address.dsn
        self._pooled = False
        self._driver: Any = None  # the asyncpg connection that `execute_bare` uses
        self._prepared: dict[str, Any] = {}
        self._open: WeakSet[Any] = WeakSet()
        self._opening: set[asyncio.Timeout] = set()
        self._watchdog = Watchdog(self._probe, self._disconnect_all)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with self._watchdog.any_work():
            async with AsyncExitStack() as stack:
                with self._watchdog.brief_work():
                    connection = await stack.enter_async_context(super().read())
                yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        async with self._transaction("READ COMMITTED") as connection:
            yield connection

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        async with self._transaction("REPEATABLE READ") as connection:
            yield connection

    @asynccontextmanager
    async def migration(self) -> AsyncIterator[AsyncConnection]:
        async with self.write() as connection:
            await connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    @asynccontextmanager
    async def claim(self, *, alone: bool) -> AsyncIterator[None]:
        connection = await self._claiming_connection(alone=alone)

        async def keep() -> None:
            nonlocal connection
            while True:
                await asyncio.sleep(RENEW_CLAIM_SECONDS)
                try:
                    with translated_errors():
                        await connection.execute("SELECT 1")
                except StorageError:  # the server may have restarted
                    connection.terminate()
                    with suppress(StorageError):
                        connection = await self._claiming_connection(alone=alone)

        keeping = Background()
        keeping.spawn("the claim on the database", keep)
        try:
            yield
        finally:
            await keeping.close()
            connection.terminate()

    async def is_backup(self, connection: AsyncConnection) -> bool:
        return False  # a backup is always a SQLite file

    async def execute_bare(self, sql: str, values: Sequence[object]) -> None:
        with self._watchdog.brief_work(), translated_errors(self.address):
            if self._driver is None or self._driver.is_closed():
                self._driver, self._prepared = await self._connect(), {}
            try:
                async with AsyncExitStack() as stack:
                    if self._pooled:
                        await stack.enter_async_context(self._driver.transaction())
                        await self._driver.execute(_local_lock_timeout())
                    if sql not in self._prepared:  # knowing its types saves a round trip
                        self._prepared[sql] = await self._driver.prepare(sql)
                    await self._prepared[sql].fetch(*values)
            except asyncio.CancelledError:
                self._driver.terminate()  # it may be left in a transaction, and later moves would never be committed
                raise

    def upsert(self, table: sa.Table) -> Upsert:
        return postgresql.insert(table)

    async def scrub(self) -> None:
        """Do nothing, since autovacuum removes deleted rows."""

    async def close(self) -> None:
        await self._watchdog.close()
        self._disconnect_all()  # a graceful close would wait for a frozen server
        await super().close()

    async def _connect(self) -> Any:
        """Open a connection that the watchdog can abort, and detect whether it goes through a pooler."""
        self._watchdog.require_answering()
        with translated_errors():
            async with asyncio.timeout(STATEMENT_TIMEOUT) as deadline:
                self._opening.add(deadline)
                try:
                    connection = await self._open_connection()
                finally:
                    self._opening.discard(deadline)
            self._open.add(connection)
            try:
                self._pooled = not await connection.fetch(_SET_IF_DIRECT, _lock_timeout(), connection.get_server_pid())
            except BaseException:
                connection.terminate()
                raise
        return connection

    async def _open_connection(self) -> Any:
        try:
            with translated_errors(), explaining_distrust():
                return await asyncpg.connect(
                    self._dsn, ssl=system_trust(self._dsn), command_timeout=STATEMENT_TIMEOUT, statement_cache_size=0
                )
        except (ValueError, OverflowError):  # their text can quote the URL
            raise StorageError("its host or port is malformed") from None

    async def _claiming_connection(self, *, alone: bool) -> Any:
        """Open a connection that holds the claim's lock. Raises InUse.

        The lock is a transaction's, which works behind a pooler too. It keeps no snapshot, so vacuuming goes on.
        """
        function = "pg_try_advisory_xact_lock" if alone else "pg_try_advisory_xact_lock_shared"
        with translated_errors(), ExitStack() as on_failure:
            async with asyncio.timeout(GIVE_UP_SECONDS):
                connection = await self._open_connection()
                on_failure.callback(connection.terminate)
                await connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
                if await connection.execute(f"SELECT WHERE {function}({_CLAIM_LOCK})") != "SELECT 1":
                    raise InUse
            on_failure.pop_all()
        return connection

    async def _probe(self) -> bool:
        """Return whether the server answers on a new connection.

        It runs a statement, because a pooler accepts connections even while its server is down.
        """
        try:
            with translated_errors():
                async with asyncio.timeout(PROBE_SECONDS), AsyncExitStack() as stack:
                    connection = await self._open_connection()
                    stack.callback(connection.terminate)
                    await connection.execute("SELECT 1")
        except StorageError as error:
            return not isinstance(error, Unanswered)  # an error is an answer, and callers should get its reason
        return True

    def _disconnect_all(self) -> None:
        """Abort every connection, open or still opening, so that whatever waits on one fails."""
        for connection in list(self._open):
            connection.terminate()
        while self._opening:
            if not (deadline := self._opening.pop()).expired():
                deadline.reschedule(0)

    @asynccontextmanager
    async def _transaction(self, isolation_level: str) -> AsyncIterator[AsyncConnection]:
        async with self.read() as connection:
            await connection.execution_options(isolation_level=isolation_level)
            async with connection.begin():
                if self._pooled:
                    await connection.exec_driver_sql(_local_lock_timeout())
                yield connection


def _lock_timeout() -> str:
    return f"{LOCK_SECONDS * 1000:.0f}"


def _local_lock_timeout() -> str:
    return f"SET LOCAL lock_timeout = {_lock_timeout()}"
