"""Splits a played game into luck, decisions and absence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from bot.games.rules import Action, State, Step
from bot.strategy.many_seats import Chances
from bot.strategy.protocol import Strategy

HALVING_COST = 0.005  # a decision's mark halves with each such loss of win chance
SMALLEST_MISTAKE = 0.0005  # any less would be shown as 0.0 points
SMALLEST_STAKE = 0.0001  # between the best move and the worst; with less, there was nothing to decide


class Mistake(NamedTuple):
    state: State
    played: Action
    better: Action
    cost: float


class PlayerReview(NamedTuple):
    """Luck, decisions and absence are changes in this player's own chance to win."""

    start: float
    luck: float  # from their throws
    decisions: float  # from their choices; never above 0
    absence: float  # from their timeouts and their leaving
    accuracy: float | None  # from 0 to 1; None without a real choice
    choices: int
    mistakes: tuple[Mistake, ...]  # costliest first


class Review(NamedTuple):
    exact: bool
    curve: tuple[Chances, ...]  # at the start, then after each step
    players: tuple[PlayerReview, ...]  # by seat


def review(strategy: Strategy[Any], steps: Sequence[Step]) -> Review | None:
    """None while the solution is not ready. A game without a single step has no curve and no players."""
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
        seat = _actor(step)
        change = after[seat] - curve[-1][seat]
        luck = _luck_in_a_crowd(strategy, step, values) if len(step.before.playing) > 2 else None
        players[seat].add(step, values, change, luck)
        curve.append(after)
    exact = all(strategy.exact(step.before) for step in steps)
    return Review(exact, tuple(curve), tuple(player.finished() for player in players))


def _actor(step: Step) -> int:
    """A player can leave out of turn."""
    return step.after.out[-1] if step.after.out != step.before.out else step.before.seat


def _luck_in_a_crowd(strategy: Strategy[Any], step: Step, values: Mapping[Action, float]) -> float:
    """The luck of the throw in a duel with the best rival, scaled to the whole table.

    Estimates for three or more drift upwards within a turn, so their own changes would call everyone lucky.
    """
    if step.action is None or not step.action.throws:
        return 0
    duel, rules = step.before, strategy.rules
    for seat in sorted((seat for seat in duel.playing if seat != duel.seat), key=duel.scores.__getitem__)[:-1]:
        duel = rules.remove(duel, seat)
    before, after = strategy.values(duel), strategy.chances(rules.apply(duel, step.action, step.outcome)[0])
    assert before is not None
    assert after is not None
    in_duel, at_table = before[step.action], values[step.action]
    return (after[duel.seat] - in_duel) * (at_table / in_duel if at_table < in_duel else 1)


@dataclass(slots=True)
class _ReviewSoFar:
    start: float
    luck: float = 0.0
    decisions: float = 0.0
    absence: float = 0.0
    marks: list[float] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, step: Step, values: Mapping[Action, float], change: float, luck: float | None) -> None:
        if step.action is None or not (step.chosen or step.action.throws):
            self.absence += change
            return
        best = max(values, key=values.__getitem__)
        cost = values[best] - values[step.action]
        self.luck += change + cost if luck is None else luck
        if not step.chosen:
            self.absence -= cost
            return
        self.decisions -= cost
        if values[best] - min(values.values()) >= SMALLEST_STAKE:
            self.marks.append(0.5 ** (cost / HALVING_COST))
        if cost >= SMALLEST_MISTAKE:
            self.mistakes.append(Mistake(step.before, step.action, best, cost))

    def finished(self) -> PlayerReview:
        accuracy = fmean(self.marks) if self.marks else None
        mistakes = tuple(sorted(self.mistakes, key=lambda mistake: mistake.cost, reverse=True))
        return PlayerReview(self.start, self.luck, self.decisions, self.absence, accuracy, len(self.marks), mistakes)
