"""PostgreSQL, through asyncpg."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage.engines.address import PostgresAddress
from bot.storage.engines.database import CONNECTIONS, PATIENCE, Database, StorageError, Upsert, translated_errors

LOCK_SECONDS = 1.5  # short enough that a player hears of a locked database at once
SILENCE_SECONDS = 30  # after which a server that does not answer counts as gone
_MIGRATION_LOCK = int.from_bytes(b"trotter")


class Postgres(Database):
    def __init__(self, address: PostgresAddress) -> None:
        engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=PATIENCE,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        super().__init__(address, engine)
        self._dsn = address.dsn
        self._bare: Any = None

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

    async def execute_bare(self, sql: str, values: Sequence[object]) -> None:
        with translated_errors():
            if self._bare is None or self._bare.is_closed():
                self._bare = await self._connect()
            try:
                await self._bare.execute(sql, *values)
            except TimeoutError:
                self._bare.terminate()
                raise

    def upsert(self, table: sa.Table) -> Upsert:
        return postgresql.insert(table)

    async def scrub(self) -> None:
        """Autovacuum does it."""

    async def close(self) -> None:
        if self._bare is not None:
            self._bare.terminate()
        await super().close()

    async def _connect(self) -> Any:
        try:
            with translated_errors():
                connection = await asyncpg.connect(self._dsn, timeout=PATIENCE, command_timeout=SILENCE_SECONDS)
        except (ValueError, OverflowError):  # their text can quote the URL
            raise StorageError("its host or port is malformed") from None
        await connection.execute(f"SET lock_timeout = {LOCK_SECONDS * 1000:.0f}")
        return connection

    @asynccontextmanager
    async def _transaction(self, isolation_level: str) -> AsyncIterator[AsyncConnection]:
        async with self.read() as connection:
            await connection.execution_options(isolation_level=isolation_level)
            async with connection.begin():
                yield connection
