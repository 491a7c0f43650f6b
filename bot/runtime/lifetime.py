"""Runs the program until a signal stops it."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

log = logging.getLogger(__name__)

SIGNALS = (signal.SIGINT, signal.SIGTERM)
STOPPING_SECONDS = 9  # Docker kills after 10

NewLoop = Callable[[], asyncio.AbstractEventLoop]


def run_until_signalled(main: Coroutine[Any, Any, None], new_loop: NewLoop | None = None) -> None:
    """Run `main`, and cancel it at the first SIGTERM or Ctrl-C. If it then hangs, exit the process anyway."""
    deadline = threading.Timer(STOPPING_SECONDS, _force_exit)

    async def supervise() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(main)

        def stop() -> None:
            if deadline.ident is None:
                deadline.start()
                task.cancel()

        earlier = {number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop)) for number in SIGNALS}
        try:
            with suppress(asyncio.CancelledError):
                await task
        finally:
            for number, handler in earlier.items():  # the loop is about to close
                signal.signal(number, handler)

    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(supervise())
    finally:
        deadline.cancel()


def _force_exit() -> None:
    log.warning("Stopped without waiting any longer for the database or Discord. Every move that was shown is saved")
    os._exit(0)
