"""The periods that standings cover. Months and weeks are UTC's, and a week begins on Monday."""

from datetime import UTC, datetime
from enum import StrEnum

DAY_SECONDS = 86_400


class Period(StrEnum):
    ALL = "all"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"  # the last 24 hours, which no running total can hold


def spans(moment: float) -> dict[Period, str]:
    """The keys of the running totals that a moment falls in."""
    when = datetime.fromtimestamp(moment, UTC)
    return {Period.ALL: "all", Period.MONTH: f"{when:%Y-%m}", Period.WEEK: f"{when:%G-W%V}"}
