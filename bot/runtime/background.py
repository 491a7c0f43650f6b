"""Runs work in the background, now or after a delay, and retries work that fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[], Coroutine[Any, Any, object]]


class Background:
    """A group of tasks that nobody awaits. It keeps them alive, logs their failures and cancels them on `close`.

    A delayed job is a timer handle rather than a sleeping task, which is far smaller.
    """

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self._under_way: list[asyncio.Task[Any]] = []
        self._closed = False

    def spawn(self, name: Hashable, job: Job) -> None:
        """Start a job now, unless the group is closed."""
        if not self._closed:
            task = asyncio.create_task(job(), name=str(name))
            self._tasks.add(task)
            task.add_done_callback(self._finished)

    def schedule(self, name: Hashable, delay: float, job: Job) -> None:
        """Start a job after `delay` seconds, instead of any that is waiting under this name."""
        self.unschedule(name)
        if delay <= 0:
            self.spawn(name, job)
        elif not self._closed:
            self._timers[name] = asyncio.get_running_loop().call_later(delay, self._start_scheduled, name, job)

    def unschedule(self, name: Hashable) -> None:
        """Cancel the job that is waiting under this name. One that has started runs on."""
        if timer := self._timers.pop(name, None):
            timer.cancel()

    def is_scheduled(self, name: Hashable) -> bool:
        return name in self._timers

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Mark the block as work that `wait_for_under_way` waits for."""
        task = asyncio.current_task()
        assert task
        self._under_way.append(task)
        try:
            yield
        finally:
            self._under_way.remove(task)

    async def wait_for_under_way(self) -> None:
        """Wait for the tasks that are in a marked block now, and for no later one."""
        if self._under_way:
            await asyncio.wait(set(self._under_way))

    async def close(self, grace: float = 0) -> None:
        """Drop the waiting jobs, give the running ones `grace` seconds, and cancel the rest."""
        self._closed = True
        while self._timers:
            self._timers.popitem()[1].cancel()
        if self._tasks and grace:
            await asyncio.wait(self._tasks, timeout=grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start_scheduled(self, name: Hashable, job: Job) -> None:
        del self._timers[name]
        self.spawn(name, job)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed: %s", task.get_name(), exc_info=error)


async def retry(
    job: Callable[[], Awaitable[T]],
    *,
    should_retry: Callable[[Exception], bool],
    longest_wait: float,
    attempts: int | None = None,
    on_failure: Callable[[Exception, float], None] | None = None,
) -> T:
    """Run `job` until it succeeds, with exponential backoff, and return its result.

    An error is raised if `should_retry` says no, or once `attempts` are used up. Otherwise `on_failure` is called
    with the error and the seconds until the next attempt.
    """
    failures = 0
    while True:
        try:
            return await job()
        except Exception as error:
            failures += 1
            if failures == attempts or not should_retry(error):
                raise
            wait = backoff(failures, longest_wait)
            if on_failure:
                on_failure(error, wait)
        await asyncio.sleep(wait)


def backoff(failures: int, longest: float) -> float:
    """Return the seconds to wait after so many failures in a row: 1, 2, 4 and so on, up to `longest`."""
    return min(2.0 ** min(failures - 1, 20), longest)
