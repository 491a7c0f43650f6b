"""Stores jobs: work that is due at some time, and has to be done even if the process dies first."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.schema import jobs
from bot.storage.shards import Shards

AT_ONCE = 0.0  # a due time that has passed, however the clock is set
_LOOKED_AT = 100  # jobs of a kind; more than are ever claimed at once


class Job(NamedTuple):
    """A job that this process has claimed."""

    kind: str
    subject: str
    guild_id: int
    due_at: float
    attempts: int  # with this one. More than 1 means that an earlier run failed or was cut short
    revision: int


class JobStore:
    """Schedules, claims and finishes jobs. A kind and a subject have one job at most."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.on_change: Callable[[], None] = lambda: None

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """Open a transaction in which jobs are scheduled, and wake the runner after it."""
        try:
            async with self._database.write() as connection:
                yield connection
        finally:
            self.on_change()  # even after an error, since the commit may have landed

    async def put(
        self, connection: AsyncConnection, kind: str, subject: object, guild_id: int, due_at: float = AT_ONCE
    ) -> None:
        """Schedule a job as part of a `write` transaction, or move the one there. One that is running runs again."""
        row = {"kind": kind, "subject": str(subject), "guild_id": guild_id, "due_at": due_at}
        insert = self._database.upsert(jobs)
        moved = {"due_at": insert.excluded.due_at, "revision": jobs.c.revision + 1}
        await connection.execute(insert.on_conflict_do_update(index_elements=jobs.primary_key, set_=moved), row)

    async def schedule(self, kind: str, subject: object, guild_id: int, due_at: float = AT_ONCE) -> None:
        """Schedule a job in a transaction of its own."""
        async with self.write() as connection:
            await self.put(connection, kind, subject, guild_id, due_at)

    async def cancel(self, connection: AsyncConnection, kind: str, subject: object) -> None:
        await connection.execute(jobs.delete().filter_by(kind=kind, subject=str(subject)))

    async def next_due(self, shards: Shards, kinds: Collection[str]) -> dict[str, float]:
        """Return, for each of these kinds that has jobs, when its first can be claimed."""
        if not kinds:
            return {}
        async with self._database.read() as connection:
            times = (await connection.execute(_next_due(frozenset(shards.ids), shards.total, tuple(kinds)))).one()
        return {kind: time for kind, time in zip(kinds, times, strict=True) if time is not None}

    async def claim(self, shards: Shards, kind: str, now: float, until: float, most: int) -> Sequence[Job]:
        """Claim the jobs of a kind that have been due longest, so that no other process runs them before `until`."""
        free = (jobs.c.kind == kind, jobs.c.due_at <= now, jobs.c.claimed_until <= now)
        first = sa.select(jobs.c.subject).where(*free, shards.own(jobs.c.guild_id)).order_by(jobs.c.due_at).limit(most)
        claim = jobs.update().values(claimed_until=until, attempts=jobs.c.attempts + 1)
        async with self._database.write() as connection:
            subjects = list(await connection.scalars(first))
            # `free` is checked again, since another process may have claimed some meanwhile.
            claim = claim.where(*free, jobs.c.subject.in_(subjects))
            return [Job(*row) for row in await connection.execute(claim.returning(*jobs.c[Job._fields]))]

    async def renew(self, running: Collection[Job], until: float) -> None:
        """Extend the claims on jobs that are still running."""
        keys = [(job.kind, job.subject) for job in running]
        claimed = sa.tuple_(jobs.c.kind, jobs.c.subject).in_(keys) & (jobs.c.claimed_until > 0)
        async with self._database.write() as connection:
            await connection.execute(jobs.update().where(claimed).values(claimed_until=until))

    async def finish(self, job: Job, again_at: float | None, *, failed: bool) -> None:
        """Delete a job or give it a new due time. One that was scheduled again while it ran keeps that time."""
        this = (jobs.c.kind == job.kind) & (jobs.c.subject == job.subject)
        unchanged = jobs.c.revision == job.revision
        released = jobs.update().where(this).values(claimed_until=0, attempts=job.attempts if failed else 0)
        async with self._database.write() as connection:
            if again_at is not None:
                await connection.execute(released.values(due_at=sa.case((unchanged, again_at), else_=jobs.c.due_at)))
            elif not (await connection.execute(jobs.delete().where(this, unchanged))).rowcount:
                await connection.execute(released)


@lru_cache(maxsize=64)
def _next_due(shard_ids: frozenset[int], shard_count: int, kinds: tuple[str, ...]) -> sa.Select[*tuple[Any, ...]]:
    """Build the query of `next_due`. It reads only the first few jobs of each kind, however many are waiting."""
    free_at = sa.case((jobs.c.claimed_until > jobs.c.due_at, jobs.c.claimed_until), else_=jobs.c.due_at)
    ours = sa.select(free_at.label("at")).where(Shards(shard_ids, shard_count).own(jobs.c.guild_id))
    firsts = (ours.where(jobs.c.kind == kind).order_by(jobs.c.due_at).limit(_LOOKED_AT).subquery() for kind in kinds)
    return sa.select(*(sa.select(sa.func.min(first.c.at)).scalar_subquery() for first in firsts))
