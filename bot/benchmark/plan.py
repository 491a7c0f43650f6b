"""Holds the settings that every part of the benchmark shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.benchmark.scratch import Scratch


@dataclass(frozen=True, slots=True)
class Plan:
    engines: Mapping[str, Scratch]  # by name, SQLite first
    cache_folder: Path  # holds the solutions
    scale: float

    def scaled(self, full: int, least: int = 1) -> int:
        """Multiply a full-size count by the scale, and return no less than `least`."""
        return max(least, round(full * self.scale))
