"""Looks up two-player win chances in the solution."""

import math

from bot.games.chickens import DICE, STEP
from bot.strategy.chickens import layout
from bot.strategy.files import Solution


def steps_to(target: int, score: int) -> int:
    """Return the steps from a score to the target, rounded up."""
    return -((score - target) // STEP)


class Race:
    """The win chances during one turn against one rival. They are exact while the solution covers both needs.

    A longer race is scaled down to fit. Luck grows with the square root of the distance, so the lead is shrunk by that
    root, and so is all that this turn can change.
    """

    def __init__(self, solution: Solution, need: int, rival_need: int) -> None:
        self._solution, self._need, self._rival_need = solution, need, rival_need
        self._weight, self._neutral = 1.0, 0.0
        self._whole_need = need
        horizon, near, far = len(solution), min(need, rival_need), max(need, rival_need)
        if far > horizon:
            self._weight = math.sqrt(horizon / far)
            near = min(near, max(horizon - round((far - near) * self._weight), horizon // 2))
            self._need, self._rival_need = (horizon, near) if need == far else (near, horizon)
            going_first = layout.rolling(solution, self._need, self._rival_need, 0, DICE)
            going_second = 1 - layout.rolling(solution, self._rival_need, self._need, 0, DICE)
            self._neutral = (going_first + going_second) / 2

    def roll(self, total: int, dice: int) -> float:
        """Return the win chance of rolling these dice with this turn total."""
        return self._weighed(layout.rolling(self._solution, self._need, self._rival_need, self._fitted(total), dice))

    def stay(self, total: int, dice: int) -> float:
        """Return the win chance of staying on this turn total with these dice left."""
        total = self._fitted(total)
        left = max(self._need - total, 1)
        reply = layout.rolling(self._solution, self._rival_need, left, 0, DICE)
        if dice:
            reply = max(reply, layout.rolling(self._solution, self._rival_need, left, total, dice))
        return self._weighed(1 - reply)

    def _fitted(self, total: int) -> int:
        """Cap a turn total, so that it cannot finish the scaled-down race while the real target is far off."""
        return min(total, max(self._need // 2, self._need - (self._whole_need - total)))

    def _weighed(self, chance: float) -> float:
        """Shrink the turn's effect on a win chance by as much as the race was scaled down."""
        return self._neutral + self._weight * (chance - self._neutral)


def opening_chance(solution: Solution, need: int, rival_need: int) -> float:
    """Return the win chance of the player who starts a turn with nothing on offer."""
    if max(need, rival_need) <= len(solution):
        return layout.rolling(solution, need, rival_need, 0, DICE)
    return Race(solution, need, rival_need).roll(0, DICE)
