"""Stores ordinary moves by group commit: those that arrive during one INSERT share the next."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from bot.storage.engines.database import Conflict, Database, StorageError
from bot.storage.schema import moves
from bot.tables.entries import Entry

LARGEST_BATCH = 64


class _Waiting(NamedTuple):
    row: tuple[object, ...]
    committed: asyncio.Future[None]


class MoveLog:
    """Appends entries to the games' logs, in batches."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None
        self._statements: dict[int, str] = {}

    async def append(self, game_id: int, entry: Entry) -> None:
        """Add an entry to a game's log and wait for the commit. Raises Conflict if its sequence number is taken."""
        row = (game_id, entry.sequence, entry.player, str(entry.cause), str(entry.action), entry.outcome, entry.at)
        committed = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(row, committed))
        if self._writer is None:  # a task of its own, so that no caller's cancellation can cut a commit short
            self._writer = asyncio.create_task(self._write_waiting())
        await committed

    async def _write_waiting(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                await self._write(batch)
        finally:
            self._writer = None

    async def _write(self, batch: Sequence[_Waiting]) -> None:
        """Insert a batch and wake its callers. After a conflict, insert its rows singly to find which one failed."""
        values = [value for waiting in batch for value in waiting.row]
        try:
            await self._database.execute_bare(self._insert(len(batch)), values)
        except Exception as error:  # noqa: BLE001 - it is raised in each caller
            if isinstance(error, Conflict) and len(batch) > 1:
                for waiting in batch:
                    await self._write([waiting])
                return
            # A database that fails one batch would fail the next, so fail the queued moves now too.
            if isinstance(error, StorageError) and not isinstance(error, Conflict):
                batch, self._waiting = [*batch, *self._waiting], []
            _settle(batch, error)
        else:
            _settle(batch, None)

    def _insert(self, rows: int) -> str:
        """Return the SQL that inserts this many moves. SQLAlchemy would take tens of milliseconds to compile it."""
        if rows not in self._statements:
            dialect, numbers = self._database.engine.dialect, count(1)
            names = ", ".join(dialect.identifier_preparer.quote(column.name) for column in moves.c)
            placeholders = (
                ["?" if dialect.paramstyle == "qmark" else f"${next(numbers)}" for _ in moves.c] for _ in range(rows)
            )
            values = ", ".join(f"({', '.join(row)})" for row in placeholders)
            self._statements[rows] = f"INSERT INTO {moves.name} ({names}) VALUES {values}"
        return self._statements[rows]


def _settle(batch: Sequence[_Waiting], error: Exception | None) -> None:
    """Resolve each caller's future, with the error if there is one."""
    for _, committed in batch:
        if committed.cancelled():
            continue
        if error:
            committed.set_exception(error)
        else:
            committed.set_result(None)
