"""Solves the two-player game by backward induction over how much the two players still need together.

Banking lowers that sum, so it leads to a layer that is already solved. Only a bust stays within a layer, and it
leads to a fresh start. The fresh-start chances are therefore a layer's only unknowns: they are guessed, and
corrected until playing the turn gives them back. The guesses that ship are right the first time.
"""

from functools import cache, partial

import numpy as np

from bot.games.chickens import DICE, STEP, Chickens
from bot.runtime.workers import Progress, no_progress
from bot.strategy import files
from bot.strategy.chickens import layout
from bot.strategy.chickens.throws import Throws, throws
from bot.strategy.files import Recipe, Solution

HORIZON = 10_000 // STEP  # the largest need that the solution covers
_VERSION = f"rules {Chickens.version}, solver 1"
_FRESH_DTYPE = "<f4"
_TOLERANCE = 1e-7
_MOST_CORRECTIONS = 100
_STEEPEST = 0.99  # no turn is certain to bust


@cache
def recipe(hot_dice: bool) -> Recipe:
    """Return the recipe of the full solution, which is too large to ship."""
    name = f"chickens-{'hot-dice' if hot_dice else 'standard'}"
    return Recipe(name, _VERSION, layout.shape(HORIZON), layout.DTYPE, partial(_full_solution, hot_dice))


@cache
def fresh_recipe(hot_dice: bool) -> Recipe:
    """Return the recipe of the fresh-start chances, which ship and let the full solution be built in one pass."""
    name = f"{recipe(hot_dice).name}-fresh"
    return Recipe(name, _VERSION, (HORIZON, HORIZON), _FRESH_DTYPE, partial(_fresh_solution, hot_dice))


def solve(
    hot_dice: bool, horizon: int, guesses: Solution | None = None, progress: Progress = no_progress
) -> tuple[Solution, Solution]:
    """Return the full solution, and the fresh-start chances indexed by [need - 1, the rival's need - 1].

    `horizon` is the largest need to solve for, and `guesses` are first values for the fresh-start chances.
    """
    solution = np.zeros(layout.shape(horizon), layout.DTYPE)
    fresh = np.full((horizon, horizon), 0.5) if guesses is None else guesses.astype(float)
    rows_done = 0
    for together in range(2, 2 * horizon + 1):
        needs = np.arange(max(1, together - horizon), min(horizon, together - 1) + 1)
        rival_needs = together - needs
        guess = fresh[needs - 1, rival_needs - 1]
        if guesses is None:
            guess = fresh[np.maximum(needs - 2, 0), np.maximum(rival_needs - 2, 0)]  # the same lead, a step on
        layer = _Layer(throws(hot_dice), solution, needs, rival_needs)
        fresh[needs - 1, rival_needs - 1] = layer.settle(guess)
        layer.store(solution)
        rows_done += int(needs.sum())
        progress(rows_done * DICE / solution.size)
    return solution, fresh


class _Layer:
    """The turns in which the points that both players still need add up to the same sum.

    Arrays are indexed by [points needed after banking, dice, turn].
    """

    def __init__(self, throws: Throws, solution: Solution, needs: Solution, rival_needs: Solution) -> None:
        self._throws, self._needs, self._rival_needs = throws, needs, rival_needs
        self._staying = self._stay_chances(solution)
        self._rolling = np.zeros_like(self._staying)

    def settle(self, guess: Solution) -> Solution:
        """Find the fresh-start chances by the secant method.

        A bust leads to the same needs with the players swapped, so reversing an array pairs each turn with that one.
        """
        played, slope = self._play(guess), np.zeros_like(guess)
        for _ in range(_MOST_CORRECTIONS):
            error = played - guess
            if np.abs(error).max() <= _TOLERANCE:
                return guess
            # The slope is the chance of a bust, which is how much a turn's value depends on the swapped turn's.
            correction = (error - slope * error[::-1]) / (1 - slope * slope[::-1])
            # Rounded as it will ship, so that a build from the shipped guesses repeats this pass exactly.
            guess = (guess + correction).astype(_FRESH_DTYPE).astype(float)
            played, previous = self._play(guess), played
            moved = np.abs(correction[::-1]) > _TOLERANCE
            slope = np.divide(previous - played, correction[::-1], out=slope, where=moved).clip(0, _STEEPEST)
        raise ArithmeticError("the fresh-start chances did not converge")

    def store(self, solution: Solution) -> None:
        for turn, (need, rival_need) in enumerate(zip(self._needs.tolist(), self._rival_needs.tolist(), strict=True)):
            rows = slice(layout.row(need, 0), layout.row(need, need))
            solution[rival_need - 1, rows] = layout.encode(self._rolling[need:0:-1, 1:, turn])

    def _stay_chances(self, solution: Solution) -> Solution:
        left = np.arange(1, self._needs[-1] + 1)[:, None]
        pot = (self._needs - left).clip(0, self._rival_needs - 1)
        starting_fresh = solution[left - 1, layout.row(self._rival_needs, np.zeros_like(pot)), DICE - 1]
        continuing = solution[left - 1, layout.row(self._rival_needs, pot)].transpose(0, 2, 1)
        staying = np.ones((len(left) + 1, DICE + 1, len(self._needs)))  # with nothing left, the game is won
        staying[1:, 0] -= layout.decode(starting_fresh)
        staying[1:, 1:] -= layout.decode(np.maximum(continuing, starting_fresh[:, None]))
        return staying

    def _play(self, fresh: Solution) -> Solution:
        """Play every turn perfectly, from the highest total down, and return the win chance at each one's start."""
        after_bust = 1 - fresh[::-1]
        holding = self._staying.copy()
        for left in range(1, len(holding)):
            turns = slice(max(0, left - self._needs[0]), None)  # those that need at least this much
            after_keep = holding[np.maximum(left - self._throws.steps, 0), self._throws.dice_left, turns]
            rolling = self._rolling[left, :, turns] = self._throws.roll(after_keep, after_bust[turns])
            with_dice = holding[left, 1:, turns]
            np.maximum(with_dice, rolling[1:], out=with_dice)
        played: Solution = self._rolling[self._needs, DICE, np.arange(len(self._needs))]
        return played


def _full_solution(hot_dice: bool, progress: Progress) -> Solution:
    return solve(hot_dice, HORIZON, files.load(fresh_recipe(hot_dice), files.SHIPPED), progress)[0]


def _fresh_solution(hot_dice: bool, progress: Progress) -> Solution:
    return solve(hot_dice, HORIZON, None, progress)[1]
