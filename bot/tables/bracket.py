"""A knockout bracket: entrants and results go in, and the matches that are due come out.

Entrants are known by their seeds, from 1. Matches are numbered like a binary heap: the final is 1, and the winners of
matches 2n and 2n + 1 meet in match n.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

FINAL = 1
NOBODY = 0  # in place of a seed: a bye's opponent, or the winner of a match that put both players out


def rounds_after(match: int) -> int:
    """Return how many rounds follow a match: 0 for the final, 1 for a semi-final, and so on."""
    return match.bit_length() - 1


def matches_of_round(later_rounds: int) -> range:
    """Return the matches that so many rounds follow."""
    return range(2**later_rounds, 2 ** (later_rounds + 1))


@cache
def _draw(size: int) -> tuple[int, ...]:
    """Return the seeds from the top of a bracket to its bottom, such as 1, 4, 2, 3."""
    return (1,) if size == 1 else tuple(seed for top in _draw(size // 2) for seed in (top, size + 1 - top))


class Slot(NamedTuple):
    """Where a match stands in its bracket, as people would say it: quarter-final 3."""

    later_rounds: int
    position: int  # from 1, among the round's matches that are no byes


class Bracket(NamedTuple):
    entrants: int
    results: Mapping[int, int]  # the winner's seed, or NOBODY, by match. A bye needs none

    @property
    def rounds(self) -> int:
        return (self.entrants - 1).bit_length()

    @property
    def size(self) -> int:
        """The number of places in the first round, with those that byes leave empty."""
        return 1 << self.rounds

    @property
    def matches(self) -> list[int]:
        """Every match but the byes, in the order of play."""
        rounds = map(matches_of_round, reversed(range(self.rounds)))
        return [match for matches in rounds for match in matches if not self.is_bye(match)]

    @property
    def due(self) -> list[int]:
        """The undecided matches whose two sides are known, in the order of play."""
        return [match for match in self.matches if match not in self.results and None not in self.sides(match)]

    def is_bye(self, match: int) -> bool:
        return 2 * match >= self.size and NOBODY in self.sides(match)

    def slot(self, match: int) -> Slot:
        played = [each for each in matches_of_round(rounds_after(match)) if not self.is_bye(each)]
        return Slot(rounds_after(match), played.index(match) + 1)

    def sides(self, match: int) -> tuple[int | None, int | None]:
        """Return the seeds that meet in a match, with None for one that is not known yet."""
        if 2 * match < self.size:
            return self.winner(2 * match), self.winner(2 * match + 1)
        top, bottom = _draw(self.size)[2 * match - self.size :][:2]
        return top, bottom if bottom <= self.entrants else NOBODY

    def players(self, match: int) -> list[int]:
        """Return the seeds that are known to be in a match."""
        return [seed for seed in self.sides(match) if seed]

    def contenders(self, match: int) -> list[int]:
        """Return the seeds that can still win an undecided match."""
        sides = enumerate(self.sides(match), 2 * match)
        return [
            each for earlier, seed in sides for each in (self.contenders(earlier) if seed is None else [seed]) if each
        ]

    def winner(self, match: int) -> int | None:
        """Return the seed that goes through, NOBODY if neither does, or None if the match is undecided."""
        return self.sides(match)[0] if self.is_bye(match) else self.results.get(match)

    def walkovers(self, withdrawn: Collection[int]) -> dict[int, int]:
        """Return the results of the matches that need not be played, since fewer than two players are left in them."""
        bracket, found = self, {}
        for match in self.matches:
            if match not in self.results and None not in bracket.sides(match):
                present = [seed for seed in bracket.players(match) if seed not in withdrawn]
                if len(present) < 2:
                    found[match] = present[0] if present else NOBODY
                    bracket = Bracket(self.entrants, {**self.results, **found})
        return found

    def furthest(self, seed: int) -> int:
        """Return the match that a seed is in, is waiting for, or went out in. A champion's is the final."""
        match = (self.size + _draw(self.size).index(seed)) // 2
        while match != FINAL and self.winner(match) == seed:
            match //= 2
        return match

    def place(self, seed: int) -> int | None:
        """Return where a seed finished, or None if it is still in. The losers of a round share 2, 3, 5, 9 and so on."""
        match = self.furthest(seed)
        if (winner := self.winner(match)) is None:
            return None
        return 1 if winner == seed else matches_of_round(rounds_after(match)).start + 1
