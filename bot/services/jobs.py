"""Runs stored jobs as they fall due, for the servers of this process's shards.

A job runs at least once, and in one process at a time. A crash can repeat it, so each must be safe to repeat.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from bot.runtime.background import Background, backoff
from bot.storage.engines.database import StorageError
from bot.storage.jobs import Job, JobStore
from bot.storage.shards import Shards

log = logging.getLogger(__name__)

CLAIM_SECONDS = 10  # so a job that a crash cut short is taken up again this soon
RENEW_SECONDS = 3
LONGEST_SLEEP = 120  # seconds; another process may have stored a job, or the clock may have been set
LONGEST_RETRY_SECONDS = 300
CLOSING_SECONDS = 2


class JobKind(NamedTuple):
    """How the jobs of one kind are run."""

    run: Callable[[Job], Awaitable[float | None]]  # returns when to run again, or None if the job is done
    at_once: int = 16  # each kind has its own limit, so a flood of one delays no other


class JobRunner:
    """Sleeps until the next job is due, and runs each in a task of its own. One that raises is retried with backoff."""

    def __init__(
        self,
        store: JobStore,
        now: Callable[[], float],
        expected: Callable[[Exception], str | None],
        longest_sleep: float = LONGEST_SLEEP,
    ) -> None:
        """`expected` describes an error that is no bug, such as a failed request, and returns None for any other."""
        self._store = store
        self._now = now
        self._expected = expected
        self._longest_sleep = longest_sleep
        self._kinds: dict[str, JobKind] = {}
        self._shards = Shards((), 1)
        self._running: set[Job] = set()
        self._looking = asyncio.Lock()
        self._woken = False
        self._background = Background()
        store.on_change = self.wake

    def register(self, name: str, kind: JobKind) -> None:
        self._kinds[name] = kind

    def serve(self, shard_id: int, shard_count: int) -> None:
        """Begin to run the jobs of a shard's servers."""
        self._shards = Shards({*self._shards.ids, shard_id}, shard_count)
        self.wake()

    def wake(self) -> None:
        """Look for due jobs now."""
        if self._shards.ids and not self._woken:
            self._woken = True
            self._background.schedule("look", 0, self._look)

    async def close(self) -> None:
        await self._background.close(CLOSING_SECONDS)

    async def _look(self) -> None:
        async with self._looking:
            self._woken = False
            try:
                wait = await self._start_due_jobs()
            except StorageError as error:
                log.warning("Could not look for due jobs: %s", error)
                wait = CLAIM_SECONDS
            if not self._woken:
                self._background.schedule("look", wait, self._look)

    async def _start_due_jobs(self) -> float:
        """Start as many due jobs as there is room for, and return the seconds until the next look."""
        running = Counter(job.kind for job in self._running)
        room = {name: kind.at_once - running[name] for name, kind in self._kinds.items()}
        due = await self._store.next_due(self._shards, [name for name in room if room[name] > 0])
        for name, due_at in due.items():
            if due_at <= (now := self._now()):
                for job in await self._store.claim(self._shards, name, now, now + CLAIM_SECONDS, room[name]):
                    self._start(job)
        return min([self._longest_sleep, *(due_at - self._now() for due_at in due.values())])

    def _start(self, job: Job) -> None:
        if any((job.kind, job.subject) == (other.kind, other.subject) for other in self._running):
            return  # its claim lapsed while it was held up
        self._running.add(job)
        self._background.spawn(f"{job.kind} {job.subject}", partial(self._run, job))
        if not self._background.is_scheduled("renew"):
            self._background.schedule("renew", RENEW_SECONDS, self._renew)

    async def _run(self, job: Job) -> None:
        try:
            again_at, failed = await self._kinds[job.kind].run(job), False
        except Exception as error:
            again_at, failed = self._now() + backoff(job.attempts, LONGEST_RETRY_SECONDS), True
            if (description := self._expected(error)) is None:
                log.exception("The job %s %s failed", job.kind, job.subject)
            else:
                log.warning("The job %s %s will be tried again: %s", job.kind, job.subject, description)
        try:
            await self._store.finish(job, again_at, failed=failed)
        except StorageError as error:  # its claim lapses, and it runs again
            log.warning("The job %s %s was not marked as done: %s", job.kind, job.subject, error)
        self._running.remove(job)
        self.wake()

    async def _renew(self) -> None:
        if self._running:
            self._background.schedule("renew", RENEW_SECONDS, self._renew)
            try:
                await self._store.renew(list(self._running), self._now() + CLAIM_SECONDS)
            except StorageError as error:
                log.warning("Could not renew the claims on jobs: %s", error)
