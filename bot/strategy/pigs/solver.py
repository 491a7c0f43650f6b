"""Solves two-player games of the Pig family by value iteration.

The solution holds, at [mine, theirs], the chance to win of the player who starts a turn at those scores.
"""

import math
from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from bot.games.pigs import OINKER, PIG_OUT, POINTS, Pigs, kind_chances, outcome_chances
from bot.runtime.workers import Progress, no_progress
from bot.strategy.files import Recipe, Solution

_VERSION = f"rules {Pigs.version}, solver 1"
_TOLERANCE = 1e-10


class Throw(NamedTuple):
    """The odds of one throw. The remaining probability is that of losing the game outright."""

    scoring: tuple[tuple[int, float], ...]  # points and their chance
    lose_turn: float
    lose_score: float


@cache
def pig_throw(piggyback: bool) -> Throw:
    """Return the odds of throwing two pigs."""
    scoring: defaultdict[int, float] = defaultdict(float)
    for outcome, chance in outcome_chances(piggyback).items():
        if POINTS.get(outcome):
            scoring[POINTS[outcome]] += chance
    kinds = kind_chances(piggyback)
    return Throw(tuple(sorted(scoring.items())), kinds[PIG_OUT], kinds[OINKER])


@cache
def recipe(target: int, piggyback: bool) -> Recipe:
    name = f"pigs-{target}-{'piggyback' if piggyback else 'plain'}"
    return Recipe(name, _VERSION, (target, target), "<f4", partial(solve, pig_throw(piggyback), target))


def solve(throw: Throw, target: int, progress: Progress = no_progress) -> Solution:
    """Improve the win chances until they stop changing."""
    solution = np.full((target, target), 0.5)
    change = 1.0
    while change > _TOLERANCE:
        progress(math.log(change, _TOLERANCE))
        solution, previous = improve(throw, solution), solution
        change = float(np.abs(solution - previous).max())
    return solution


def improve(throw: Throw, solution: Solution) -> Solution:
    """Run one step of value iteration: play a perfect turn from every pair of scores, valuing its end by `solution`."""
    target = len(solution)
    handed_over = 1 - solution.T.astype(float)  # [mine, theirs], with the rival to throw
    busting = throw.lose_turn * handed_over + throw.lose_score * handed_over[0]
    improved: Solution = np.empty_like(handed_over)
    holding: dict[int, Solution] = {}  # by banked score plus turn total: the chances at [banked, theirs]
    for reached in reversed(range(target)):
        rolling = busting[: reached + 1].copy()
        for points, chance in throw.scoring:
            rolling += chance * holding[reached + points][: reached + 1] if reached + points < target else chance
        improved[reached] = rolling[reached]
        holding[reached] = np.maximum(rolling, handed_over[reached])
    return improved
