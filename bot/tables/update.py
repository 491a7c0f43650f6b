"""Everything needed to draw a table, so that drawing never queries."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.tables.results import RatingChange
from bot.tables.table import Table


class Update(NamedTuple):
    table: Table
    deadline: float | None  # seconds since 1970; None when no person is being waited for
    chances: tuple[float, ...] | None  # of winning, by seat, whichever keep is picked
    exact: bool
    ratings: Mapping[int, RatingChange]  # by seat, once the game has a result
