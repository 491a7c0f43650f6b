"""The solver's table of every throw of one to seven dice."""

from collections import defaultdict
from functools import cache

import numpy as np

from bot.games.chickens import BUST, DICE, STEP, keeps, kind_chances, points, rolls
from bot.strategy.files import Solution

_Keep = tuple[int, int]  # the steps it scores and the dice it leaves


class Throws:
    """Groups rolls that offer the same keeps into classes, so that arrays can pick the best keep of each.

    No keep is pruned, since a bigger total also helps the next player, who may continue it.
    """

    def __init__(self, hot_dice: bool) -> None:
        chances = _class_chances(hot_dice)
        classes = sorted(chances, key=len, reverse=True)
        options = sorted({keep for offered in classes for keep in offered})
        self.steps, self.dice_left = np.array(options).T
        self.bust = np.array([kind_chances(dice)[BUST] for dice in range(DICE + 1)])  # by dice thrown
        self._chances = np.array([chances[offered] for offered in classes]).T.copy()
        # The n-th keep of every class that has so many. The classes are sorted, so those come first.
        self._nth_keeps = [
            np.array([options.index(offered[n]) for offered in classes if n < len(offered)])
            for n in range(len(classes[0]))
        ]

    def roll(self, after_keep: Solution, after_bust: Solution | float) -> Solution:
        """Return the win chance of rolling, indexed by [dice, position]. `after_keep` is by [keep, position]."""
        first, *others = self._nth_keeps
        best = after_keep.take(first, axis=0)
        for nth in others:
            contested = best[: len(nth)]
            np.maximum(contested, after_keep.take(nth, axis=0), out=contested)
        worth: Solution = self._chances @ best + self.bust[:, None] * after_bust
        return worth


@cache
def throws(hot_dice: bool) -> Throws:
    return Throws(hot_dice)


def _class_chances(hot_dice: bool) -> dict[tuple[_Keep, ...], list[float]]:
    """Return the chance of each class of scoring rolls, by dice thrown."""
    chances: defaultdict[tuple[_Keep, ...], list[float]] = defaultdict(lambda: [0.0] * (DICE + 1))
    none_left = DICE if hot_dice else 0
    for dice in range(1, DICE + 1):
        for roll, orderings in rolls(dice).items():
            if offered := {(points(keep) // STEP, dice - len(keep) or none_left) for keep in keeps(roll)}:
                chances[tuple(sorted(offered))][dice] += orderings / 6**dice
    return chances
