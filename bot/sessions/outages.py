"""How long each shard has been cut off from Discord, so that clocks can give the time back."""

from collections.abc import Callable


class Outages:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._began: dict[int, float] = {}
        self._past: dict[int, float] = {}

    def begin(self, shard: int) -> None:
        self._began.setdefault(shard, self._now())

    def end(self, shard: int) -> None:
        self._past[shard] = self.seconds(shard)
        self._began.pop(shard, None)

    def seconds(self, shard: int) -> float:
        """In all, with an outage that is still going on."""
        began = self._began.get(shard)
        return self._past.get(shard, 0.0) + (0.0 if began is None else self._now() - began)
