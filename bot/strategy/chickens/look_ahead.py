"""Finds the best play through one turn, given the win chance after each way of ending it.

Arrays are indexed by [dice left, turn total, table], with totals counted from the lowest that is asked about.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from bot.games.chickens import DICE, STEP, keeps, points, rolls
from bot.strategy.model import Array

SPAN = 32  # in a live game, one search serves the rolls from so many totals, which is enough for most turns
MOST_STEPS = tuple(points("1" * dice) // STEP for dice in range(DICE + 1))  # the best score, by dice
# With more dice than this, only the highest keep of each size is searched: a lower one pays only just before a stay.
_EVERY_KEEP_OF = 5
_HOT_SETS = 2  # sets of seven dice that are searched; a further one is guessed
_FEW_CHASERS = 3
_SET_CHANCE, _SET_GAIN, _SET_DICE = 0.96, 14, 2  # that guess: a set's chance to score, its steps and its dice left


class _Classes(NamedTuple):
    """The scoring rolls of one number of dice. Rolls that offer the same keeps form a class."""

    chances: Array
    steps: Array  # what each distinct keep scores
    dice_left: Array
    offered: Array  # by [n, class]: its n-th keep, or its last again


class Outlook(NamedTuple):
    """The result of a search. `rolling`, `staying` and `holding` are win chances less the chance after a bust."""

    rolling: Array
    staying: Array
    holding: Array  # the better of rolling and staying
    after_bust: Array  # by table

    def chances(self, totals: int) -> Array:
        """Return the win chances of the first `totals` totals, indexed by [whether they stay, dice, total, table]."""
        gains = np.array([self.rolling[:, :totals], self.staying[:, :totals]])
        chances: Array = (gains + self.after_bust).clip(0, 1).astype(np.float32)
        return chances


def sets_to_search(hot_dice: bool, chasers: int = 0) -> int:
    """Return how many sets of seven dice to search.

    Hot dice get two, unless a final round has so many players left that there is no time for the second.
    """
    return _HOT_SETS if hot_dice and chasers <= _FEW_CHASERS else 1


def width(sets: int, span: int) -> int:
    """Return how many totals a turn can end on, when it goes on from one of `span` totals."""
    return span + MOST_STEPS[DICE] * sets


def search(
    hot_dice: bool, staying: Array, after_bust: Array, hot_guess: Array | None = None, *, sets: int, quick: bool = False
) -> Outlook:
    """Work back from the ends of a turn to the win chance of each roll.

    `staying` must hold `width(sets, span)` totals; the result is then valid wherever one roll from that span can lead.
    `hot_guess` is a first estimate of the win chance of rolling all seven dice, indexed by [turn total, table].
    A `quick` search, as in self-play, tries only the highest keep of each size, however few the dice.
    """
    _, totals, tables = staying.shape
    # Measured from the chance after a bust, small differences survive in single precision, which is twice as quick.
    gains = (staying - after_bust).astype(np.float32)
    rolling, padded = np.zeros_like(gains), np.empty((DICE + 1, totals + MOST_STEPS[DICE], tables), np.float32)
    holding = padded[:, :totals]
    holding[:] = gains
    onwards = sliding_window_view(padded, totals, axis=1).swapaxes(2, 3)  # by [dice left, steps kept, total, table]
    if hot_guess is not None:
        rolling[DICE] = hot_guess - after_bust
    elif hot_dice:
        rolling[DICE] = _SET_CHANCE * gains[_SET_DICE].take(np.arange(totals) + _SET_GAIN, axis=0, mode="clip")
    for searched in range(1, 1 + sets):
        np.maximum(gains[DICE], rolling[DICE], out=holding[DICE])
        for dice in range(1, DICE + 1):
            classes = _classes(hot_dice, dice, quick)
            reach = totals - searched * MOST_STEPS[DICE] + MOST_STEPS[DICE - dice]  # later totals are unreachable
            if dice == DICE and not hot_dice:
                reach = 1  # all seven are thrown only from nothing
            best = onwards[classes.dice_left, classes.steps, :reach].take(classes.offered, axis=0).max(axis=0)
            np.einsum("c,ctg->tg", classes.chances, best, out=rolling[dice, :reach])
            if dice < DICE:
                np.maximum(gains[dice], rolling[dice], out=holding[dice])
    return Outlook(rolling, gains, holding, after_bust)


def play_set(hot_dice: bool, outlook: Outlook, dice: Array, rng: Generator) -> tuple[Array, Array, Array, Array]:
    """Roll `dice` at each table, and play on until a bust, a stay or a roll of a new set of seven.

    Return the steps gained (0 for a bust), the dice left, whether the player rolls on, and the luck of the throws.
    """
    limits, steps, dice_left = _all_classes(hot_dice)
    dice, going = dice.copy(), np.arange(len(dice))
    gained, rolls_on, luck = np.zeros_like(dice), np.zeros(len(dice), bool), np.zeros(len(dice))
    while len(going):
        luck[going] -= outlook.rolling[dice[going], gained[going], going]
        thrown = (rng.random(len(going))[:, None] >= limits[dice[going]]).sum(axis=1)
        scored = thrown < limits.shape[1]
        gained[going[~scored]] = 0
        going, thrown = going[scored], thrown[scored]
        totals, left = gained[going, None] + steps[dice[going], thrown], dice_left[dice[going], thrown]
        keep = np.arange(len(going)), outlook.holding[left, totals, going[:, None]].argmax(axis=1)
        gained[going], dice[going] = totals[keep], left[keep]
        held = dice[going], gained[going], going
        luck[going] += outlook.holding[held]
        going = going[outlook.holding[held] > outlook.staying[held]]
        rolls_on[going[dice[going] == DICE]] = True
        going = going[dice[going] < DICE]
    return gained, dice, rolls_on, luck


def prepare(hot_dice: bool) -> None:
    """Fill the cache of roll classes, so that the first search does not have to."""
    for dice in range(1, DICE + 1):
        _classes(hot_dice, dice, False)


@cache
def _classes(hot_dice: bool, dice: int, quick: bool) -> _Classes:
    """Group the scoring rolls of so many dice by the keeps that they offer."""
    chances: defaultdict[tuple[tuple[int, int], ...], float] = defaultdict(float)
    for roll, orderings in rolls(dice).items():
        rising = [(dice - len(keep) or DICE * hot_dice, points(keep) // STEP) for keep in reversed(keeps(roll))]
        if rising:
            searched = dict(rising).items() if quick or dice > _EVERY_KEEP_OF else set(rising)
            chances[tuple(sorted(searched))] += orderings / 6**dice
    distinct = sorted({keep for offered in chances for keep in offered})
    nth_keeps = [
        [distinct.index(offered[min(n, len(offered) - 1)]) for offered in chances]
        for n in range(max(map(len, chances)))
    ]
    dice_left, steps = np.array(distinct).T
    return _Classes(np.array(list(chances.values()), np.float32), steps, dice_left, np.array(nth_keeps))


@cache
def _all_classes(hot_dice: bool) -> tuple[Array, Array, Array]:
    """Return the roll classes for every number of dice, padded to one size for sampling.

    The cumulative chances are indexed by [dice, class], and each keep's steps and dice left by [dice, class, n].
    """
    by_dice = [_classes(hot_dice, max(dice, 1), True) for dice in range(DICE + 1)]
    most_keeps, most_classes = np.max([classes.offered.shape for classes in by_dice], axis=0)
    limits, steps, dice_left = [], [], []
    for classes in by_dice:
        offered = classes.offered.take(range(most_keeps), 0, mode="clip").take(range(most_classes), 1, mode="clip").T
        limits.append(classes.chances.cumsum().take(range(most_classes), mode="clip"))
        steps.append(classes.steps[offered])
        dice_left.append(classes.dice_left[offered])
    return np.array(limits), np.array(steps), np.array(dice_left)
