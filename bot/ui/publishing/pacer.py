"""Spaces out requests made with the bot token, of which Discord allows 50 a second."""

import asyncio
from collections.abc import Callable

PER_SECOND, BURST = 30, 10  # at most 40 in any second, which leaves room for emojis and threads


class Pacer:
    """Hands out times for requests. `share` is this process's part of the bot's shards, and so of its allowance."""

    def __init__(self, monotonic: Callable[[], float], share: float = 1) -> None:
        self._monotonic = monotonic
        self._spacing = 1 / (PER_SECOND * share)
        self._allowance = BURST / PER_SECOND
        self._booked_until = 0.0
        self._idle_until = 0.0  # the end of the queue of requests that wait for spare capacity

    def book(self, requests: int) -> float:
        """Reserve so many requests, and return the seconds to wait before making them."""
        now = self._monotonic()
        self._booked_until = max(self._booked_until, now) + requests * self._spacing
        return max(0.0, self._booked_until - now - self._allowance)

    async def book_when_idle(self) -> None:
        """Wait until nothing else wants the bot token, then reserve one request. Urgent ones go ahead meanwhile."""
        while True:
            now = self._monotonic()
            turn = max(self._idle_until, self._booked_until, now)
            self._idle_until = turn + self._spacing
            await asyncio.sleep(turn - now)
            if self.backlog() <= self._spacing:  # or urgent ones have come meanwhile
                break
        self.book(1)

    def backlog(self) -> float:
        """Return the seconds until every request that has been reserved is due."""
        return max(0.0, self._booked_until - self._monotonic())
