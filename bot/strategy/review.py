"""Splits a played game into luck, decisions, absence and the others' turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from bot.games.rules import Action, State, Step
from bot.strategy.many_seats import Chances
from bot.strategy.protocol import Strategy

HALVING_COST = 0.005  # a decision's accuracy halves for each loss of this much win chance
SMALLEST_MISTAKE = 0.0005  # any less would be shown as 0.0 points
SMALLEST_STAKE = 0.0001  # if the best and worst moves differ by less, there was nothing to decide


class Mistake(NamedTuple):
    """A move that gave away win chance, and the best move in its place."""

    state: State
    played: Action
    better: Action
    cost: float
    own_turn: int  # counts the turns of this player alone, from 1


class PlayerReview(NamedTuple):
    """What changed one player's win chance. `start` plus the changes is the result, 1 or 0."""

    start: float
    luck: float  # from their throws
    decisions: float  # from their choices; never above 0
    absence: float  # from their timeouts and their leaving
    accuracy: float | None  # from 0 to 1; None without a real choice
    choices: int
    mistakes: tuple[Mistake, ...]  # costliest first
    others: float  # from everything that the other players threw and did


class Review(NamedTuple):
    """A game's win chances step by step, and each player's review."""

    exact: bool
    curve: tuple[Chances, ...]  # at the start, then after each step
    players: tuple[PlayerReview, ...]  # by seat


def review(strategy: Strategy[Any], steps: Sequence[Step]) -> Review | None:
    """Review a game, or return None while its solution is not ready. With no steps, the review is empty."""
    if not steps:
        return Review(exact=False, curve=(), players=())
    if (start := strategy.chances(steps[0].before)) is None:
        return None
    curve, players = [start], [_ReviewSoFar(chance) for chance in start]
    for step in steps:
        after = strategy.chances(step.after)
        values = strategy.values(step.before) if step.action else {}
        if after is None or values is None:
            return None
        actor = _actor(step)
        for seat, player in enumerate(players):
            change = after[seat] - curve[-1][seat]
            if seat == actor:
                player.add(step, values, change)
            else:
                player.others += change
        curve.append(after)
    exact = all(strategy.exact(step.before) for step in steps)
    return Review(exact, tuple(curve), tuple(player.finished() for player in players))


def _actor(step: Step) -> int:
    """Return the seat that made this step, which is not the current player's if someone left out of turn."""
    return step.after.out[-1] if step.after.out != step.before.out else step.before.seat


@dataclass(slots=True)
class _ReviewSoFar:
    """One player's running totals."""

    start: float
    luck: float = 0.0
    decisions: float = 0.0
    absence: float = 0.0
    others: float = 0.0
    marks: list[float] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    turns: set[int] = field(default_factory=set)

    def add(self, step: Step, values: Mapping[Action, float], change: float) -> None:
        """Split the change in win chance from the player's own step into luck, decisions and absence."""
        self.turns.add(step.before.turn)
        if step.action is None or not (step.chosen or step.action.throws):
            self.absence += change
            return
        best = max(values, key=values.__getitem__)
        cost = values[best] - values[step.action]
        self.luck += change + cost
        if not step.chosen:
            self.absence -= cost
            return
        self.decisions -= cost
        if values[best] - min(values.values()) >= SMALLEST_STAKE:
            self.marks.append(0.5 ** (cost / HALVING_COST))
        if cost >= SMALLEST_MISTAKE:
            self.mistakes.append(Mistake(step.before, step.action, best, cost, len(self.turns)))

    def finished(self) -> PlayerReview:
        accuracy = fmean(self.marks) if self.marks else None
        mistakes = tuple(sorted(self.mistakes, key=lambda mistake: mistake.cost, reverse=True))
        return PlayerReview(
            self.start, self.luck, self.decisions, self.absence, accuracy, len(self.marks), mistakes, self.others
        )
