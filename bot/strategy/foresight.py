"""Turns that have been looked through. One look serves each throw of a turn, and the start of the next."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from bot.strategy.model import Array, Model, shipped

Needs = tuple[int, ...]  # how far each seat is from the target, in turn order

AT_ONCE = 16  # tables; more would save little
_STARTS_KEPT = 1024


class Turn(Protocol):
    @property
    def worth(self) -> Array:
        """The player's chance, at [whether they stay, ..., turn total - the lowest]."""

    def standings_after(self, need: int, pot: int, dice: int) -> list[float] | None:
        """From the next seat on, once the player is left with this need. None if the turn cannot end so."""


class Foreseeable(Hashable, Protocol):
    @property
    def name(self) -> str:
        """Of its fitted model."""

    def standings(self, model: Model, needs: Sequence[int], pot: int, dice: int) -> list[float]: ...

    def foresee(self, model: Model, needs: Array, lowest: int) -> Sequence[Turn]:
        """For each table of `needs`, which is at [seat, table], going on from a turn total of `lowest` or so."""


class Foresight:
    """May be used from any thread. What it has kept changes an answer only by rounding."""

    def __init__(self, turns_kept: int) -> None:
        self._turns_kept = turns_kept
        self._turns: OrderedDict[tuple[Foreseeable, Needs, int], Turn] = OrderedDict()
        self._latest: dict[tuple[Foreseeable, Needs], Turn] = {}  # by the rivals' needs, which outlast the turn
        self._lock = threading.Lock()
        self.standings = lru_cache(_STARTS_KEPT)(self._standings)  # every throw of a turn asks for the same

    def turn(self, variant: Foreseeable, needs: Needs, lowest: int = 0) -> Turn:
        if (turn := self._turns.get((variant, needs, lowest))) is None:
            (turn,) = variant.foresee(shipped(variant.name), np.array(needs)[:, None], lowest)
        self._keep(variant, needs, lowest, turn)
        return turn

    def _standings(self, variant: Foreseeable, needs: Needs, pot: int = 0, dice: int = 0) -> list[float]:
        """At a turn's start."""
        before = self._latest.get((variant, needs[:-1]))
        return (before and before.standings_after(needs[-1], pot, dice)) or _start(variant, needs, pot, dice)

    def prepare(self, turns: Iterable[tuple[Foreseeable, Needs]]) -> None:
        """Many tables together cost about as much as two or three apart."""
        alike: defaultdict[tuple[Foreseeable, int], list[Needs]] = defaultdict(list)
        for variant, needs in turns:
            if (variant, needs, 0) not in self._turns:
                alike[variant, len(needs)].append(needs)
        for (variant, _), tables in alike.items():
            for first in range(0, len(tables), AT_ONCE):
                some = tables[first : first + AT_ONCE]
                for needs, turn in zip(some, variant.foresee(shipped(variant.name), np.array(some).T, 0), strict=True):
                    self._keep(variant, needs, 0, turn)

    def _keep(self, variant: Foreseeable, needs: Needs, lowest: int, turn: Turn) -> None:
        with self._lock:
            self._turns[variant, needs, lowest] = self._latest[variant, needs[1:]] = turn
            self._turns.move_to_end((variant, needs, lowest))
            if len(self._turns) > self._turns_kept:
                (variant, needs, _), oldest = self._turns.popitem(last=False)
                if self._latest.get((variant, needs[1:])) is oldest:
                    del self._latest[variant, needs[1:]]


def _start(variant: Foreseeable, needs: Needs, pot: int, dice: int) -> list[float]:
    return variant.standings(shipped(variant.name), needs, pot, dice)
