"""Plays computer levels against each other through the real rules."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from bot.games.dice import Dice, SeededDice
from bot.games.rules import S, Step
from bot.runtime.workers import Progress, no_progress
from bot.strategy.protocol import Strategy
from bot.tables.players import Level

Z_95 = NormalDist().inv_cdf(0.975)


class Score(NamedTuple):
    """How many games of a match one player won."""

    wins: int
    games: int

    @property
    def rate(self) -> float:
        return self.wins / self.games

    @property
    def margin(self) -> float:
        """Return half the width of the 95% Wilson interval, which also suits few games and lopsided results."""
        spread = math.sqrt(self.wins * (1 - self.rate) + Z_95**2 / 4)
        return Z_95 * spread / (self.games + Z_95**2)


def play(strategy: Strategy[S], state: S, levels: Sequence[Level], dice: Dice) -> Iterator[Step]:
    """Play a game to its end between computers, yielding each step. `levels` is by seat."""
    rules = strategy.rules
    while state.winner is None:
        action = strategy.choose(state, levels[state.seat])
        outcome = rules.draw(state, action, dice) if action.throws else ""
        before, (state, _) = state, rules.apply(state, action, outcome)
        yield Step(before, state, action, outcome, chosen=True)


def match(
    strategy: Strategy[Any],
    target: int,
    house: frozenset[str],
    levels: Sequence[Level],
    *,
    games: int,
    seed: int,
    progress: Progress = no_progress,
) -> Score:
    """Play a series of games and count the wins of the first level. The seats take turns to start."""
    dice, wins = SeededDice(seed), 0
    for game in range(games):
        *_, last = play(strategy, strategy.rules.start(target, house, len(levels), game % len(levels)), levels, dice)
        wins += last.after.winner == 0
        progress((game + 1) / games)
    return Score(wins, games)
