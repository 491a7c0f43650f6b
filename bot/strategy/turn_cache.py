"""A cache of each turn's win chances. One look-ahead serves every throw of a turn, and the start of the next."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Protocol
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from bot.strategy.model import Array, Model, shipped

Needs = tuple[int, ...]  # how far each seat is from the target, in turn order

AT_ONCE = 16  # tables in one batch of look-aheads; more would save little
_STARTS_CACHED = 1024


class Turn(Protocol):
    """The result of one turn's look-ahead."""

    @property
    def worth(self) -> Array:
        """Return the player's win chances, indexed by [whether they stay, ..., turn total - the lowest searched]."""

    def chances_after(self, need: int, pot: int, dice: int) -> list[float] | None:
        """Return the win chances at the next turn's start, in its order, if this turn leaves the player this need.

        Return None if the look-ahead did not cover that ending.
        """


class Searchable(Hashable, Protocol):
    """The part of a game's simulator that the cache calls."""

    @property
    def name(self) -> str:
        """Return the name of the game's fitted model."""

    def start_chances(self, model: Model, needs: Sequence[int], pot: int, dice: int) -> list[float]:
        """Return each seat's win chance at a turn's start, in turn order."""

    def look_ahead(self, model: Model, needs: Array, lowest: int) -> Sequence[Turn]:
        """Search one turn at each table, from a turn total of `lowest` up. `needs` is indexed by [seat, table]."""


class TurnCache:
    """Holds the look-aheads of the latest turns. It is thread-safe, and changes an answer only by rounding."""

    def __init__(self, size: int) -> None:
        self._turns: LRUCache[tuple[Searchable, Needs, int], Turn] = LRUCache(size)
        # The same turns by the rivals' needs alone, which is all that the next turn still knows of them.
        self._by_rivals: WeakValueDictionary[tuple[Searchable, Needs], Turn] = WeakValueDictionary()
        self._lock = threading.Lock()
        self.start_chances = lru_cache(_STARTS_CACHED)(self._start_chances)  # every throw of a turn asks again

    def turn(self, simulator: Searchable, needs: Needs, lowest: int = 0) -> Turn:
        """Return a turn's look-ahead, running it if it is not cached."""
        with self._lock:
            turn = self._turns.get((simulator, needs, lowest))
        if turn is None:
            (turn,) = simulator.look_ahead(shipped(simulator.name), np.array(needs)[:, None], lowest)
        self._store(simulator, needs, lowest, turn)
        return turn

    def prepare(self, turns: Iterable[tuple[Searchable, Needs]]) -> None:
        """Run and cache these turns' look-aheads in batches. A batch costs about as much as two or three singly."""
        alike: defaultdict[tuple[Searchable, int], list[Needs]] = defaultdict(list)
        for simulator, needs in turns:
            if (simulator, needs, 0) not in self._turns:
                alike[simulator, len(needs)].append(needs)
        for (simulator, _), tables in alike.items():
            for first in range(0, len(tables), AT_ONCE):
                batch = tables[first : first + AT_ONCE]
                searched = simulator.look_ahead(shipped(simulator.name), np.array(batch).T, 0)
                for needs, turn in zip(batch, searched, strict=True):
                    self._store(simulator, needs, 0, turn)

    def _start_chances(self, simulator: Searchable, needs: Needs, pot: int = 0, dice: int = 0) -> list[float]:
        """Return the win chances at a turn's start, from the previous turn's look-ahead if that is cached."""
        with self._lock:
            previous = self._by_rivals.get((simulator, needs[:-1]))
        known = previous.chances_after(needs[-1], pot, dice) if previous else None
        return known or simulator.start_chances(shipped(simulator.name), needs, pot, dice)

    def _store(self, simulator: Searchable, needs: Needs, lowest: int, turn: Turn) -> None:
        with self._lock:
            self._turns[simulator, needs, lowest] = self._by_rivals[simulator, needs[1:]] = turn
