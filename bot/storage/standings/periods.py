"""The periods that standings cover. Months and weeks are UTC's, and a week begins on Monday."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum

DAY_SECONDS = 86_400


class Period(StrEnum):
    ALL = "all"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"  # the last 24 hours, which no running total can hold
    SEASON = "season"  # which a server's organisers end, and not the calendar


def spans(moment: float) -> dict[Period, str]:
    """The keys of the calendar's running totals that a moment falls in."""
    when = datetime.fromtimestamp(moment, UTC)
    return {Period.ALL: "all", Period.MONTH: f"{when:%Y-%m}", Period.WEEK: f"{when:%G-W%V}"}


def season_span(season: int) -> str:
    return f"season {season}"


def bounds(period: Period, now: float) -> tuple[float, float]:
    """When the present day, week or month began, and when it ends."""
    if period is Period.DAY:
        return now - DAY_SECONDS, now
    today = datetime.fromtimestamp(now, UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    if period is Period.WEEK:
        monday = today - timedelta(today.weekday())
        return monday.timestamp(), (monday + timedelta(weeks=1)).timestamp()
    first = today.replace(day=1)
    return first.timestamp(), (first + timedelta(31)).replace(day=1).timestamp()
