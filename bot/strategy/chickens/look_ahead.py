"""The best way through a turn, given what each way of ending it is worth.

Arrays are at [dice left, turn total, table], with totals counted from the lowest that is asked about.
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
MOST_STEPS = tuple(points("1" * dice) // STEP for dice in range(DICE + 1))  # that so many dice can score
# Of more dice, only the highest keep of each size is searched: a lower one pays only just before a stay.
_EVERY_KEEP_OF = 5
_HOT_SETS = 2  # sets of seven dice that are searched; a further one is guessed
_FEW_CHASERS = 3
_SET_CHANCE, _SET_GAIN, _SET_DICE = 0.96, 14, 2  # that guess: so likely to add so many steps and leave so many dice


class _Classes(NamedTuple):
    """The scoring rolls of one number of dice. Rolls that offer the same keeps form a class."""

    chances: Array
    steps: Array  # of each distinct keep
    dice_left: Array
    offered: Array  # at [n, class]: its n-th keep, or its last again


class Outlook(NamedTuple):
    """The first three are the player's chance less that after a bust."""

    rolling: Array
    staying: Array
    holding: Array  # the better of the two, as the search saw it
    after_bust: Array  # by table

    def chances(self, totals: int) -> Array:
        """Small enough to keep, at [whether the player stays, dice left, turn total, table]."""
        gains = np.array([self.rolling[:, :totals], self.staying[:, :totals]])
        chances: Array = (gains + self.after_bust).clip(0, 1).astype(np.float32)
        return chances


def sets_to_search(hot_dice: bool, chasers: int = 0) -> int:
    """Many chasers in a final round take up the time that a second set would."""
    return _HOT_SETS if hot_dice and chasers <= _FEW_CHASERS else 1


def width(sets: int, span: int) -> int:
    """How many totals a turn can end on, when it goes on from one of `span` totals."""
    return span + MOST_STEPS[DICE] * sets


def search(
    hot_dice: bool, staying: Array, after_bust: Array, hot_guess: Array | None = None, *, sets: int, quick: bool = False
) -> Outlook:
    """Good for every position that a roll can lead to from the span that `staying` is wide enough for.

    `hot_guess` is a first idea of what rolling all seven dice is worth, at [turn total, table].
    A `quick` search, as in self-play, tries only the highest keep of each size, however few the dice.
    """
    _, totals, tables = staying.shape
    # Counted from a bust, small differences survive in single precision, which is twice as quick.
    gains = (staying - after_bust).astype(np.float32)
    rolling, padded = np.zeros_like(gains), np.empty((DICE + 1, totals + MOST_STEPS[DICE], tables), np.float32)
    holding = padded[:, :totals]
    holding[:] = gains
    onwards = sliding_window_view(padded, totals, axis=1).swapaxes(2, 3)  # at [dice left, steps kept, total, table]
    if hot_guess is not None:
        rolling[DICE] = hot_guess - after_bust
    elif hot_dice:
        rolling[DICE] = _SET_CHANCE * gains[_SET_DICE].take(np.arange(totals) + _SET_GAIN, axis=0, mode="clip")
    for searched in range(1, 1 + sets):
        np.maximum(gains[DICE], rolling[DICE], out=holding[DICE])
        for dice in range(1, DICE + 1):
            classes = _classes(hot_dice, dice, quick)
            reach = totals - searched * MOST_STEPS[DICE] + MOST_STEPS[DICE - dice]  # no more comes with these dice
            if dice == DICE and not hot_dice:
                reach = 1  # all seven are thrown only from nothing
            best = onwards[classes.dice_left, classes.steps, :reach].take(classes.offered, axis=0).max(axis=0)
            np.einsum("c,ctg->tg", classes.chances, best, out=rolling[dice, :reach])
            if dice < DICE:
                np.maximum(gains[dice], rolling[dice], out=holding[dice])
    return Outlook(rolling, gains, holding, after_bust)


def play_set(hot_dice: bool, outlook: Outlook, dice: Array, rng: Generator) -> tuple[Array, Array, Array, Array]:
    """Rolls `dice` at each table, and plays on until a bust, a stay or a roll of a new set of seven.

    Gives the steps gained (0 for a bust), the dice left, whether the player rolls on, and the luck of the throws.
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
    for dice in range(1, DICE + 1):
        _classes(hot_dice, dice, False)


@cache
def _classes(hot_dice: bool, dice: int, quick: bool) -> _Classes:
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
    """The running sum of the chances at [dice, class], and each keep's steps and dice left at [dice, class, n]."""
    by_dice = [_classes(hot_dice, max(dice, 1), True) for dice in range(DICE + 1)]
    most_keeps, most_classes = np.max([classes.offered.shape for classes in by_dice], axis=0)
    limits, steps, dice_left = [], [], []
    for classes in by_dice:
        offered = classes.offered.take(range(most_keeps), 0, mode="clip").take(range(most_classes), 1, mode="clip").T
        limits.append(classes.chances.cumsum().take(range(most_classes), mode="clip"))
        steps.append(classes.steps[offered])
        dice_left.append(classes.dice_left[offered])
    return np.array(limits), np.array(steps), np.array(dice_left)
