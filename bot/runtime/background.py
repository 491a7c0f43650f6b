"""Work that nobody awaits."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

log = logging.getLogger(__name__)

Job = Callable[[], Coroutine[Any, Any, object]]


class Background:
    """Keeps its tasks alive, logs their failures, and ends them on `close`.

    A delayed job is a timer handle rather than a sleeping task, which is far smaller.
    """

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()
        self._alarms: dict[Hashable, asyncio.TimerHandle] = {}
        self._closed = False

    def spawn(self, name: Hashable, job: Job) -> None:
        if not self._closed:
            task = asyncio.create_task(job(), name=str(name))
            self._tasks.add(task)
            task.add_done_callback(self._finished)

    def schedule(self, name: Hashable, delay: float, job: Job) -> None:
        """Run a job later, instead of any that is waiting under this name."""
        self.unschedule(name)
        if delay <= 0:
            self.spawn(name, job)
        elif not self._closed:
            self._alarms[name] = asyncio.get_running_loop().call_later(delay, self._ring, name, job)

    def unschedule(self, name: Hashable) -> None:
        if alarm := self._alarms.pop(name, None):
            alarm.cancel()

    def is_scheduled(self, name: Hashable) -> bool:
        return name in self._alarms

    async def close(self, grace: float = 0) -> None:
        self._closed = True
        while self._alarms:
            self._alarms.popitem()[1].cancel()
        if self._tasks and grace:
            await asyncio.wait(self._tasks, timeout=grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _ring(self, name: Hashable, job: Job) -> None:
        del self._alarms[name]
        self.spawn(name, job)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed: %s", task.get_name(), exc_info=error)


def backoff(failures: int, longest: float) -> float:
    """Seconds to wait after so many failures in a row: 1, 2, 4 and so on."""
    return min(2.0 ** min(failures - 1, 20), longest)
