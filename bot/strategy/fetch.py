"""A solution on its way from the package, the cache or the solver."""

import threading
import time

from bot.strategy.files import Solution


class Fetch:
    """Written by the thread that gets the solution, and read by any."""

    solution: Solution | None = None

    def __init__(self) -> None:
        self.progress: float | None = None  # of the build, if one is needed
        self.failure = ""
        self.failed_at: float | None = None
        self.done = threading.Event()

    def report(self, share: float) -> None:
        self.progress = share

    def succeed(self, table: Solution) -> None:
        self.solution = table
        self.done.set()

    def fail(self, reason: str) -> None:
        self.failure, self.failed_at = reason, time.monotonic()
        self.done.set()
