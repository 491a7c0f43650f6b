"""Formats the times of events, which Discord shows in each reader's own zone and language."""


def clock_time(moment: float) -> str:
    """Return a timestamp such as "20:00"."""
    return f"<t:{moment:.0f}:t>"


def full_time(moment: float) -> str:
    """Return a timestamp such as "Friday, 8 January 2027 20:00"."""
    return f"<t:{moment:.0f}:F>"
