"""Estimates how long a game takes."""

from itertools import count
from math import sqrt
from statistics import NormalDist, fmean, pstdev
from typing import Any, NamedTuple

from cachetools import cached

from bot.games.dice import SECRET_BYTES, KeyedDice
from bot.games.rules import MIN_SEATS, default_house
from bot.strategy.protocol import Strategy
from bot.tables.players import Level

SECONDS_A_TAP = 4  # a tap takes about 3, and the rest allows for play that is less brisk than `steady`'s
_TURNS_SAMPLED = 400


class _Turn(NamedTuple):
    gain: float
    spread: float  # the gain's standard deviation
    taps: float


def turns_to_play(strategy: Strategy[Any], target: int, seats: int) -> float:
    """Estimate how many turns each player takes in a game."""
    turn, seats = _typical_turn(strategy), max(seats, MIN_SEATS)
    # After n rounds the luckiest player has about n × gain + √n × lead, so solve that for the target.
    lead = turn.spread * NormalDist().inv_cdf((seats - 0.375) / (seats + 0.25))
    return ((sqrt(lead**2 + 4 * turn.gain * target) - lead) / (2 * turn.gain)) ** 2


def seconds_to_play(strategy: Strategy[Any], target: int, seats: int) -> float:
    """Estimate a game's length in seconds."""
    turns = turns_to_play(strategy, target, seats) * max(seats, MIN_SEATS)
    return turns * _typical_turn(strategy).taps * SECONDS_A_TAP


@cached({}, key=lambda strategy: strategy.rules)  # the rules outlive any one strategy
def _typical_turn(strategy: Strategy[Any]) -> _Turn:
    """Measure the average turn of steady players under the standard rules."""
    rules, throws, taps = strategy.rules, count(), 0
    gains: list[int] = []
    while len(gains) < _TURNS_SAMPLED:
        began = state = rules.start(rules.default_target, default_house(rules.house_rules), MIN_SEATS, 0)
        while state.winner is None:
            action, taps = strategy.choose(state, Level.STEADY), taps + 1
            outcome = rules.draw(state, action, KeyedDice(bytes(SECRET_BYTES), next(throws))) if action.throws else ""
            state, _events = rules.apply(state, action, outcome)
            if state.turn != began.turn or state.winner is not None:
                gains.append(state.scores[began.seat] - began.scores[began.seat])
                began = state
    return _Turn(fmean(gains), pstdev(gains), taps / len(gains))
