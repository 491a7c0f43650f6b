"""The interpreter's settings for a busy bot."""

import asyncio
import gc
import sys

YOUNG_OBJECTS = 50_000  # between collections; at Python's 700, every click in flight is taken for long-lived


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop  # noqa: PLC0415 - it has no Windows build

    return uvloop.new_event_loop()


def calm_the_collector() -> None:
    """Once the bot is wired."""
    gc.freeze()  # what exists now lasts for ever, and scanning it would stall clicks
    gc.set_threshold(YOUNG_OBJECTS)
