"""Formats figures as Markdown tables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

KB, MB = 10**3, 10**6


class Report(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int]]

    def __str__(self) -> str:
        rows = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in self.rows]
        header, *body = (f"| {' | '.join(cells)} |" for cells in (self.columns, *rows))
        return "\n".join((f"### {self.title}", "", header, "|---" * len(self.columns) + "|", *body))


def percentile(samples: Sequence[float], share: float) -> float:
    """Return a percentile by the nearest-rank method, so that it is always a measured value."""
    return sorted(samples)[math.ceil(share * len(samples)) - 1]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def median_and_p99(samples: Sequence[float]) -> tuple[str, str]:
    return milliseconds(percentile(samples, 0.5)), milliseconds(percentile(samples, 0.99))


def megabytes(size: float) -> str:
    return f"{size / MB:,.1f} MB"


def kilobytes(size: float) -> str:
    return f"{size / KB:,.1f} KB"
