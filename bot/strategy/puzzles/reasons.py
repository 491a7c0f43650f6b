"""Explains why one of a puzzle's options beats another."""

from dataclasses import replace
from typing import Any

from bot.games.rules import CONTINUE, State
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.puzzle import PuzzleOption, Reason, lead, still_needed

HOME_STRAIGHT = 0.2  # the last share of the target, which counts as near the finish


def reason(strategy: Strategy[Any], state: State, best: PuzzleOption, other: PuzzleOption) -> Reason:
    """Return why `best` beats `other`."""
    return (_cause(strategy, state, best, other) if strategy.exact(state) else None) or _trade(best, other)


def _cause(strategy: Strategy[Any], state: State, best: PuzzleOption, other: PuzzleOption) -> Reason | None:
    """Return a feature of the position without which the solver would prefer `other`, if there is one."""

    def reversed_when_level_at(score: int) -> bool:
        level = replace(state, scores=(score,) * len(state.scores))
        values = strategy.values(level) if strategy.exact(level) else None
        return values is not None and values[other.action] > values[best.action]

    own = state.scores[state.seat]
    if best.risk < other.risk and lead(state) > 0 and reversed_when_level_at(own):
        return Reason.AHEAD
    if best.risk > other.risk:
        if lead(state) < 0 and reversed_when_level_at(own):
            return Reason.BEHIND
        if 0 < still_needed(state, best) <= HOME_STRAIGHT * state.target and reversed_when_level_at(0):
            return Reason.FINISH
        if not other.action.throws and _chance_with_nothing_on_offer(strategy, state, other) > best.chance:
            return Reason.OFFER
    return None


def _chance_with_nothing_on_offer(strategy: Strategy[Any], state: State, stay: PuzzleOption) -> float:
    """Return the win chance of a stay, if the next player could not continue its total."""
    rules = strategy.rules
    after, _events = rules.apply(state, stay.action, "")
    if CONTINUE not in rules.actions(after):
        return stay.chance
    chances = strategy.chances(replace(rules.skip(state), scores=after.scores))
    assert chances is not None
    return chances[state.seat]


def _trade(best: PuzzleOption, other: PuzzleOption) -> Reason:
    """Describe how the two options trade points against risk."""
    if best.stake > other.stake and best.risk <= other.risk:
        return Reason.FREE_POINTS
    if best.action.throws != other.action.throws:
        return Reason.WORTH_THE_RISK if best.action.throws else Reason.TOO_RISKY
    if best.stake > other.stake:
        return Reason.MORE_POINTS
    return Reason.LESS_RISK if best.stake < other.stake and best.risk < other.risk else Reason.LONG_RUN
