"""How long Discord has kept a scorepad from being drawn, so that the clock can give that time back."""

from collections.abc import Callable

SHORTEST, LONGEST = 2, 3600  # seconds; an ordinary request is no stall, and no game waits for ever


class Stall:
    __slots__ = ("_now", "_past", "_since")

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._past = 0.0
        self._since: float | None = None

    def begin(self) -> None:
        if self._since is None:
            self._since = self._now()

    def end(self) -> None:
        self._past, self._since = self.seconds, None

    @property
    def seconds(self) -> float:
        """In all, with a stall that is still going on."""
        current = 0 if self._since is None else self._now() - self._since
        return self._past + (min(current, LONGEST) if current >= SHORTEST else 0)
