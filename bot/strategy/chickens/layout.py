"""The array layout and encoding of the two-player solution.

It holds the chance to win by rolling, for every distance of both players from the target, turn total and number
of dice. A chance p is kept in 16 bits as arcsin(√p): right to 0.000012, and far finer near 0 and 1.
"""

import math
from typing import TypeVar

import numpy as np

from bot.games.chickens import DICE
from bot.strategy.files import Solution

DTYPE = "<u2"
_RADIANS_PER_CODE = math.pi / 2 / np.iinfo(DTYPE).max

_Whole = TypeVar("_Whole", int, Solution)


def shape(horizon: int) -> tuple[int, int, int]:
    """Return the shape of the solution, which is indexed by [the rival's need - 1, row(need, total), dice - 1]."""
    return horizon, row(horizon + 1, 0), DICE


def row(need: _Whole, total: _Whole) -> _Whole:
    """Return the row for a need and a turn total. Totals run from 0 to `need - 1`, so the rows form a triangle."""
    index: _Whole = need * (need - 1) // 2 + total
    return index


def encode(chances: Solution) -> Solution:
    codes: Solution = np.rint(np.arcsin(np.sqrt(chances.clip(0, 1))) / _RADIANS_PER_CODE)
    return codes.astype(DTYPE)


def decode(codes: Solution) -> Solution:
    return np.sin(codes * _RADIANS_PER_CODE) ** 2


def rolling(solution: Solution, need: int, rival_need: int, total: int, dice: int) -> float:
    """Look up the win chance of rolling.

    A continued total may already reach the target. It is read as one step short, since both win on any scoring roll.
    """
    code: int = solution.item(rival_need - 1, row(need, total if total < need else need - 1), dice - 1)
    return math.sin(code * _RADIANS_PER_CODE) ** 2
