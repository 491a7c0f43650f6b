"""Spacing out requests made with the bot token, of which Discord allows 50 a second."""

from collections.abc import Callable

PER_SECOND, BURST = 30, 10  # at most 40 in any second, which leaves room for emojis and threads


class Pacer:
    """`share` is this process's part of the bot's shards, and so of its allowance."""

    def __init__(self, now: Callable[[], float], share: float = 1) -> None:
        self._now = now
        self._spacing = 1 / (PER_SECOND * share)
        self._allowance = BURST / PER_SECOND
        self._booked_until = 0.0

    def book(self, requests: int) -> float:
        """Seconds to wait before making so many requests."""
        now = self._now()
        self._booked_until = max(self._booked_until, now) + requests * self._spacing
        return max(0.0, self._booked_until - now - self._allowance)

    def backlog(self) -> float:
        """Seconds until everything that has been booked is paid for."""
        return max(0.0, self._booked_until - self._now())
