"""Telling a slow server from a silent one, so that long work may finish and yet nobody waits for a dead database."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from bot.storage.engines.database import StorageError, Unanswered

DOUBT_SECONDS = 1.5  # of waiting, after which the server is asked for a sign of life
GIVE_UP_SECONDS = 3.5  # of waiting with no such sign. It leaves time to tell a player within 5
RETRY_SECONDS = 1
SILENT = "it is not answering"


class Watchdog:
    """Once the server is silent, all that waits for it fails, and so does all that follows until it answers again.

    Work that queues behind a table's lock or for a connection thus shares one wait, rather than each having its own.
    """

    def __init__(self, probe: Callable[[], Awaitable[bool]], hang_up: Callable[[], None]) -> None:
        """`probe` says whether the server answered, and `hang_up` fails whatever is waiting."""
        self._probe = probe
        self._hang_up = hang_up
        self._silent = False
        self._silences = 0
        self._asking: asyncio.Task[None] | None = None

    def require_answering(self) -> None:
        if self._silent:
            raise StorageError(SILENT, passing=True)

    @contextmanager
    def brief_work(self) -> Iterator[None]:
        """For what is never slow, such as one move. This also finds a connection that has died alone."""
        with self._watching(GIVE_UP_SECONDS, self._give_up):
            yield

    @contextmanager
    def any_work(self) -> Iterator[None]:
        """It may go on for as long as the server answers others."""
        with self._watching(DOUBT_SECONDS, self._ask):
            yield

    async def close(self) -> None:
        if self._asking:
            self._asking.cancel()
            await asyncio.wait([self._asking])
        self._silent = False
        self._silences += 1  # so that work which closing cuts short is reported as in doubt

    @contextmanager
    def _watching(self, seconds: float, overdue: Callable[[], None]) -> Iterator[None]:
        self.require_answering()
        loop, silences = asyncio.get_running_loop(), self._silences
        alarm: asyncio.TimerHandle

        def ring() -> None:
            nonlocal alarm
            alarm = loop.call_later(seconds, ring)
            overdue()

        alarm = loop.call_later(seconds, ring)
        try:
            yield
        except (StorageError, AttributeError):  # the latter from a driver whose connection was hung up in mid-call
            if self._silences > silences:
                raise Unanswered(SILENT, passing=True) from None
            raise
        finally:
            alarm.cancel()

    def _give_up(self) -> None:
        if not self._silent:
            self._silent = True
            self._silences += 1
            self._hang_up()
            self._ask()

    def _ask(self) -> None:
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._await_an_answer())

    async def _await_an_answer(self) -> None:
        if not self._silent:
            deadline = asyncio.get_running_loop().call_later(GIVE_UP_SECONDS - DOUBT_SECONDS, self._give_up)
            try:
                await self._probe()
            finally:
                deadline.cancel()
        while self._silent:
            await asyncio.sleep(RETRY_SECONDS)
            self._silent = not await self._probe()
