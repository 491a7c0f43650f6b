"""A two-player position as someone at a real table describes it."""

from collections.abc import Mapping
from typing import NamedTuple


class ImpossiblePosition(ValueError):
    """No game can be in this position. The message says why."""


class Position(NamedTuple):
    target: int
    house: frozenset[str]
    me: int
    opponent: int
    turn: int = 0  # the turn total, after keeping
    dice: int | None = None  # left to roll
    pot: int = 0  # the total that the opponent has just passed on


class Advice(NamedTuple):
    options: Mapping[str, float]  # the chance to win after each
    exact: bool

    @property
    def best(self) -> str:
        return max(self.options, key=self.options.__getitem__)


def require_unfinished(position: Position) -> None:
    if position.opponent >= position.target:
        raise ImpossiblePosition(f"the opponent's {position.opponent:,} has already won a game to {position.target:,}")
    if (mine := position.me + position.turn) >= position.target:
        raise ImpossiblePosition(f"your {mine:,}, turn total included, has already won a game to {position.target:,}")
