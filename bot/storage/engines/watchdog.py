"""Tells a slow server from an unresponsive one, so that long queries can finish but nobody waits on a dead server."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from bot.storage.engines.database import StorageError, Unanswered

DOUBT_SECONDS = 1.5  # how long work waits before the server is probed
GIVE_UP_SECONDS = 3.5  # how long work waits if the probe gets no answer; a player is then told within 5 s
RETRY_SECONDS = 1
SILENT = "it is not answering"


class Watchdog:
    """Fails all database work, waiting or new, from when the server stops answering until it answers again.

    Work that queues behind a table's lock or for a connection thus shares one timeout, rather than each having its own.
    """

    def __init__(self, probe: Callable[[], Awaitable[bool]], hang_up: Callable[[], None]) -> None:
        """Take `probe`, which returns whether the server answers, and `hang_up`, which aborts every connection."""
        self._probe = probe
        self._hang_up = hang_up
        self._silent = False
        self._silences = 0
        self._probing: asyncio.Task[None] | None = None

    def require_answering(self) -> None:
        """Raise StorageError if the server is known to be unresponsive."""
        if self._silent:
            raise StorageError(SILENT, passing=True)

    @contextmanager
    def brief_work(self) -> Iterator[None]:
        """Watch work that is never slow, such as storing a move, and give up on the server if it overruns.

        No probe is needed, so this also catches one dead connection to a healthy server.
        """
        with self._watching(GIVE_UP_SECONDS, self._give_up):
            yield

    @contextmanager
    def any_work(self) -> Iterator[None]:
        """Watch work that may be slow, and let it run for as long as the server answers probes."""
        with self._watching(DOUBT_SECONDS, self._start_probing):
            yield

    async def close(self) -> None:
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])
        self._silent = False
        self._silences += 1  # so that work which closing cuts short raises Unanswered

    @contextmanager
    def _watching(self, seconds: float, overdue: Callable[[], None]) -> Iterator[None]:
        """Call `overdue` every `seconds` while the block runs. Raises Unanswered if the block was aborted."""
        self.require_answering()
        loop, silences = asyncio.get_running_loop(), self._silences
        timer: asyncio.TimerHandle

        def on_timer() -> None:
            nonlocal timer
            timer = loop.call_later(seconds, on_timer)
            overdue()

        timer = loop.call_later(seconds, on_timer)
        try:
            yield
        except (StorageError, AttributeError):  # asyncpg raises the latter if its connection is aborted in mid-call
            if self._silences > silences:
                raise Unanswered(SILENT, passing=True) from None
            raise
        finally:
            timer.cancel()

    def _give_up(self) -> None:
        if not self._silent:
            self._silent = True
            self._silences += 1
            self._hang_up()
            self._start_probing()

    def _start_probing(self) -> None:
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._probe_until_answered())

    async def _probe_until_answered(self) -> None:
        """Probe the server, give up on it if it does not answer in time, and then probe until it is back."""
        if not self._silent:
            deadline = asyncio.get_running_loop().call_later(GIVE_UP_SECONDS - DOUBT_SECONDS, self._give_up)
            try:
                await self._probe()
            finally:
                deadline.cancel()
        while self._silent:
            await asyncio.sleep(RETRY_SECONDS)
            self._silent = not await self._probe()
