"""Keeps several versions of a game's rules side by side. New games get the newest, and a stored game keeps its own."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from bot.games.rules import Rules

T = TypeVar("T")
U = TypeVar("U")


class Versioned(dict[str, T]):
    """Maps a game's key to the value for the newest version of its rules. `by_version` holds every version.

    A variant, such as the party, has no commands or solver of its own. Its key finds it, but iteration skips it.
    """

    def __init__(self, by_version: Mapping[tuple[str, int], T], variants: Collection[str] = ()) -> None:
        newest = {key: max(version for other, version in by_version if other == key) for key, _ in by_version}
        super().__init__({key: by_version[key, version] for key, version in newest.items()})
        self.by_version = by_version
        self.variants = {key: self.pop(key) for key in variants}

    def __missing__(self, key: str) -> T:
        return self.variants[key]

    def map(self, convert: Callable[[T], U]) -> "Versioned[U]":
        """Return a copy with `convert` applied to the value of every version."""
        return Versioned({edition: convert(value) for edition, value in self.by_version.items()}, self.variants)


def for_rules(games: Mapping[str, T], rules: Rules[Any]) -> T:
    """Return the value, such as the strategy, for this game and this version of its rules."""
    return _at_version(games, rules.key, rules.version)


def find_rules(games: Mapping[str, Rules[Any]], key: str, version: int) -> Rules[Any] | None:
    """Return a game's rules at exactly this version, or None if they are unknown."""
    try:
        rules = _at_version(games, key, version)
    except KeyError:
        return None
    return rules if rules.version == version else None


def _at_version(games: Mapping[str, T], key: str, version: int) -> T:
    """Return the value for a version, or else the newest. A plain mapping holds only one version of each game."""
    return games.by_version.get((key, version), games[key]) if isinstance(games, Versioned) else games[key]
