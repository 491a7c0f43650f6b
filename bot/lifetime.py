"""Running until told to stop."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_until_signalled(main: Coroutine[Any, Any, None]) -> None:
    """SIGTERM and Ctrl-C cancel `main` once, however often they come, so that its clean-up runs to the end."""

    async def supervise() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(main)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        earlier = {number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop)) for number in SIGNALS}
        try:
            with suppress(asyncio.CancelledError):
                await task
        finally:
            for number, handler in earlier.items():  # the loop is about to close
                signal.signal(number, handler)

    asyncio.run(supervise())
