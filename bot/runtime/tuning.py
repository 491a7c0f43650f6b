"""Tunes the event loop and the garbage collector for a busy bot."""

import asyncio
import gc
import sys

YOUNG_OBJECTS = 50_000  # allocations between collections; at Python's 700, short-lived objects reach old generations


def new_event_loop() -> asyncio.AbstractEventLoop:
    """Return a uvloop event loop, or asyncio's own on Windows."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop  # noqa: PLC0415 - it has no Windows build

    return uvloop.new_event_loop()


def calm_the_collector() -> None:
    """Make garbage collections rarer and shorter. Call it once, when startup is complete."""
    gc.freeze()  # what exists now lasts for ever, and scanning it would stall clicks
    gc.set_threshold(YOUNG_OBJECTS)
