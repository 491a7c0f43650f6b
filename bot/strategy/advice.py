"""The position that `advise` is asked about, and its answer."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.games.rules import MAX_SEATS


class ImpossiblePosition(ValueError):
    """No game can be in this position. The message says why."""


class Position(NamedTuple):
    """A position as someone at a real table describes it. Scores are in points."""

    target: int
    house: frozenset[str]
    me: int
    opponent: int
    turn: int = 0  # the turn total, after keeping
    dice: int | None = None  # left to roll
    pot: int = 0  # the total that the last of the rivals has just passed on
    others: tuple[int, ...] = ()  # the scores of further rivals, who play after `opponent` in this order

    @property
    def rivals(self) -> tuple[int, ...]:
        return self.opponent, *self.others


class Advice(NamedTuple):
    """The win chance after each option, and whether those chances are exact."""

    options: Mapping[str, float]  # the chance to win after each
    exact: bool

    @property
    def best(self) -> str:
        return max(self.options, key=self.options.__getitem__)


def require_seats(position: Position) -> None:
    """Raise ImpossiblePosition if there are too many players."""
    if len(position.rivals) >= MAX_SEATS:
        raise ImpossiblePosition(f"a table has at most {MAX_SEATS - 1} opponents, not {len(position.rivals)}")


def require_unfinished(position: Position) -> None:
    """Raise ImpossiblePosition if someone has already reached the target."""
    if (best := max(position.rivals)) >= position.target:
        raise ImpossiblePosition(f"the opponent's {best:,} has already won a game to {position.target:,}")
    if (mine := position.me + position.turn) >= position.target:
        raise ImpossiblePosition(f"your {mine:,}, turn total included, has already won a game to {position.target:,}")
