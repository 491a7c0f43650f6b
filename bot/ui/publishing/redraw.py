"""The loop that keeps a message up to date with something that changes."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from bot.runtime.background import Background
from bot.storage.engines.database import StorageError
from bot.ui.kit import discord_errors


class RedrawLoop(ABC):
    """Redraws one message until it shows the latest state, with one request at a time.

    Call `refresh` after each change. Changes that arrive during a redraw share the next one.
    """

    def __init__(self, background: Background) -> None:
        self.lock = asyncio.Lock()
        self.failures = 0  # in a row
        self._background = background
        self._due = False  # a redraw is scheduled, and has not begun
        self._drawing = False

    @abstractmethod
    def is_behind(self) -> bool:
        """Return whether there is anything to draw."""

    @abstractmethod
    async def draw(self) -> None:
        """Draw the latest state. It is called with `lock` held."""

    def delay(self) -> float:
        """Return the seconds to wait before the next redraw."""
        return 0

    @abstractmethod
    async def failed(self, error: Exception) -> float | None:
        """Handle a failed write. Return the seconds after which to try again, or None to wait for a `refresh`."""

    def refresh(self) -> None:
        """Schedule a redraw, unless one is due or none is needed."""
        if not self._due and self.is_behind():
            self._due = True
            if not self._drawing:
                self._schedule()

    async def write(self, write: Callable[[], Awaitable[None]]) -> None:
        """Run one write under the lock, such as the answer to a click, then redraw whatever is still behind."""
        async with self.lock:
            try:
                with self._background.under_way():
                    await write()
            except (*discord_errors.FAILURES, StorageError) as error:
                self.failures += 1
                if (wait := await self.failed(error)) is not None and not self._due:
                    self._background.schedule(self, wait, self._try_again)
                return
            if self.failures and not self._due:
                self._background.unschedule(self)
            self.failures = 0
        self.refresh()

    def _schedule(self) -> None:
        self._background.schedule(self, self.delay(), self._catch_up)  # the wait is outside the lock, so no click waits

    async def _catch_up(self) -> None:
        async def draw() -> None:
            self._due, self._drawing = False, True
            try:
                await self.draw()
            finally:
                self._drawing = False
                if self._due:  # something changed meanwhile
                    self._schedule()

        await self.write(draw)

    async def _try_again(self) -> None:
        self.refresh()
