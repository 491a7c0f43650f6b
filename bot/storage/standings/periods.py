"""Defines the periods that standings cover. Months and weeks are UTC's, and a week begins on Monday."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum

DAY_SECONDS = 86_400


class Period(StrEnum):
    ALL = "all"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"  # the last 24 hours, which no running total can hold
    SEASON = "season"  # lasts until a server's organisers end it


def spans(moment: float) -> dict[Period, str]:
    """Return the `span` keys of the all-time, monthly and weekly totals that a moment falls in."""
    when = datetime.fromtimestamp(moment, UTC)
    return {Period.ALL: "all", Period.MONTH: f"{when:%Y-%m}", Period.WEEK: f"{when:%G-W%V}"}


def season_span(season: int) -> str:
    """Return the `span` key of a season's totals."""
    return f"season {season}"


def bounds(period: Period, now: float) -> tuple[float, float]:
    """Return the start and end of the current week or month, or of the last 24 hours."""
    if period is Period.DAY:
        return now - DAY_SECONDS, now
    today = datetime.fromtimestamp(now, UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    if period is Period.WEEK:
        monday = today - timedelta(today.weekday())
        return monday.timestamp(), (monday + timedelta(weeks=1)).timestamp()
    first = today.replace(day=1)
    return first.timestamp(), (first + timedelta(31)).replace(day=1).timestamp()
