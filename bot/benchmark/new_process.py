"""Runs a measurement in a new process, so that the rest of the benchmark cannot affect its memory or start-up."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from bot.errors import Fatal
from bot.runtime.logs import start_logging
from bot.runtime.tuning import new_event_loop
from bot.runtime.workers import Progress, Worker, WorkerFailed, no_progress

T = TypeVar("T")
Job = Callable[[Progress], Coroutine[Any, Any, T]]


async def in_new_process(job: Job[T], progress: Progress = no_progress) -> T:
    """Run `job` in a new process and return its result, both of which must pickle. Raise Fatal on failure."""
    worker: Worker[T | Fatal] = Worker(partial(_result_or_fatal, job))
    waiting = asyncio.create_task(asyncio.to_thread(worker.result, progress))
    try:
        result = await asyncio.shield(waiting)
    except WorkerFailed as error:
        raise Fatal(f"A measuring process ended with status {error.status}.") from None
    finally:
        worker.cancel()
        await asyncio.gather(waiting, return_exceptions=True)  # it must be gone before its database is removed
    if isinstance(result, Fatal):
        raise result
    return result


def _result_or_fatal(job: Job[T], progress: Progress) -> T | Fatal:
    start_logging("WARNING")
    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            return runner.run(job(progress))
    except Fatal as error:
        return error
