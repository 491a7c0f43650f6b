"""A puzzle is a position, with the win chance of each move on offer."""

import zlib
from enum import StrEnum
from typing import Any, NamedTuple

from bot.games.rules import Action, Event, Rules, State
from bot.strategy.review import SMALLEST_MISTAKE


class Reason(StrEnum):
    """The reason why the best option beats another. These are stored, so none is ever renamed."""

    OFFER = "offer"  # staying would be better, if it left the rival nothing to continue
    BEHIND = "behind"  # the safer one would be better, if the rival were level
    AHEAD = "ahead"  # the riskier one would be better, if the rival were level
    FINISH = "finish"  # the safer one would be better at the start of a game, and this one is near its end
    WORTH_THE_RISK = "worth the risk"  # a throw beats a stay
    TOO_RISKY = "too risky"  # a stay beats a throw
    MORE_POINTS = "more points"  # of two throws, the one with more points and more risk
    LESS_RISK = "less risk"  # of two throws, the one with fewer points and less risk
    FREE_POINTS = "free points"  # more points, at no more risk
    LONG_RUN = "long run"  # none of those


class PuzzleOption(NamedTuple):
    """One of the moves that a puzzle offers."""

    action: Action
    chance: float  # the win chance after it
    stake: int  # the turn total that it risks or banks
    risk: float  # the chance of a bust
    reason: Reason = Reason.LONG_RUN


class Puzzle(NamedTuple):
    rules: Rules[Any]
    state: State
    throw: Event | None  # the one in front of the player; None at the start of a turn
    options: tuple[PuzzleOption, ...]  # in an order that does not depend on their chances
    exact: bool

    @property
    def ranked(self) -> list[PuzzleOption]:
        """Return the options, best first."""
        return sorted(self.options, key=lambda option: -option.chance)

    @property
    def best(self) -> PuzzleOption:
        return self.ranked[0]

    @property
    def checksum(self) -> int:
        """Return a checksum, by which a button checks that a rebuilt puzzle is the one that it was drawn for."""
        facts = (self.state.scores, self.state.seat, [(option.action.token, option.stake) for option in self.options])
        return zlib.crc32(repr(facts).encode())

    def cost(self, option: PuzzleOption) -> float:
        """Return the win chance that an option gives away."""
        return self.best.chance - option.chance

    def is_right(self, option: PuzzleOption) -> bool:
        return self.cost(option) < SMALLEST_MISTAKE

    def foil(self, chosen: PuzzleOption) -> PuzzleOption:
        """Return the option to compare the best one with: the player's if it is wrong, else the best wrong one."""
        return next((option for option in (chosen, *self.ranked) if not self.is_right(option)), self.ranked[-1])


def lead(state: State) -> int:
    """Return the current player's lead over their best rival, in banked points."""
    return state.scores[state.seat] - max(state.scores[seat] for seat in state.playing if seat != state.seat)


def still_needed(state: State, option: PuzzleOption) -> int:
    """Return how far the player would be from the target after banking the option's stake."""
    return state.target - state.scores[state.seat] - option.stake
