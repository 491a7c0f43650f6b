"""Works out the result of a game that has ended: places, ratings, best turns and counts of throws."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.games.rules import Happened, State
from bot.tables.entries import Entry
from bot.tables.log import steps
from bot.tables.table import Table

START_RATING = 1500.0
_LARGEST_RATING_CHANGE = 16  # Elo's K
ONE_SERVER_IN = 100  # at most, has a count of fair throws that is called unlikely
_BANKING = (Happened.BANKED, Happened.TIMED_OUT, Happened.WON)


Feats = tuple[tuple[int, str], ...]  # each is a user id and the key of a feat


class RatingChange(NamedTuple):
    before: float
    after: float


class Update(NamedTuple):
    """A table with everything else that its scorepad shows, so that drawing never queries the database."""

    table: Table
    deadline: float | None  # seconds since 1970; None when no person is being waited for
    chances: tuple[float, ...] | None  # of winning, by seat, whichever keep is picked
    exact: bool  # whether the chances are exact, or estimates
    ratings: Mapping[int, RatingChange]  # by seat, once the game has a result
    feats: Feats = ()  # that it earned, once it has been reviewed


class Rarity(NamedTuple):
    """A throw, with the chance of one like it."""

    chance: float
    outcome: str


class ThrowCount(NamedTuple):
    """How often a kind of throw came, and how often fair dice would bring it."""

    seen: int
    expected: float


class Summary(NamedTuple):
    """What the standings keep of a game, beside its places."""

    best_turns: Mapping[int, int]  # by seat
    rarest: Mapping[int, Rarity]  # by seat
    throws: Mapping[str, ThrowCount]  # by kind


def places(state: State) -> tuple[int, ...]:
    """Return each seat's finishing place.

    The winner is first, then the rest by score (equal scores share a place), then those who went out, latest first.
    """

    def merit(seat: int) -> tuple[int, int]:
        if seat in state.out:
            return 0, state.out.index(seat)
        return (2, 0) if seat == state.winner else (1, state.scores[seat])

    merits = [merit(seat) for seat in range(len(state.scores))]
    return tuple(1 + sum(other > own for other in merits) for own in merits)


def contestants(table: Table) -> frozenset[int]:
    """Return the seats whose results count.

    None do in a restored game, or if only one is left to count, since it has beaten nobody.
    """
    counted = frozenset(table.counted_seats)
    return counted if len(counted) > 1 and not table.setup.restored else frozenset()


def rate(ratings: Mapping[int, float], place_of: Sequence[int]) -> dict[int, RatingChange]:
    """Return each seat's new rating, by pairwise Elo among the people in a game. One person alone is not rated."""
    if len(ratings) < 2:
        return {}

    def surprise(seat: int, rival: int) -> float:
        expected = 1 / (1 + 10 ** ((ratings[rival] - ratings[seat]) / 400))
        return (0.5 if place_of[seat] == place_of[rival] else place_of[seat] < place_of[rival]) - expected

    k = _LARGEST_RATING_CHANGE / (len(ratings) - 1)
    return {
        seat: RatingChange(rating, rating + k * sum(surprise(seat, rival) for rival in ratings if rival != seat))
        for seat, rating in ratings.items()
    }


def unlikely_counts(throws: Mapping[str, ThrowCount]) -> frozenset[str]:
    """Return the kinds of throw that came too often or too seldom for fair dice.

    It uses Chernoff's bound, which holds however rare a kind is, or few the throws.
    """

    def surprise(seen: int, expected: float) -> float:
        return expected - seen + (seen * math.log(seen / expected) if seen else 0)

    tails = 2 * len(throws)
    return frozenset(kind for kind, count in throws.items() if surprise(*count) > math.log(ONE_SERVER_IN * tails))


def summarize_party(table: Table) -> Summary:
    """Return each guest's best round. A party's throws are nobody's own, so they are not counted."""
    return Summary(dict(enumerate(table.party_state.best_banks)), {}, {})


def summarize(empty: Table, entries: Iterable[Entry]) -> Summary:
    """Replay a game that was played in turns, to find its best turns and rarest throws and to count its throws."""
    rules = empty.rules
    best_turns: dict[int, int] = {}
    rarest: dict[int, Rarity] = {}
    throws: dict[str, ThrowCount] = {}
    for step, table in steps(empty, entries):
        if step.action is None:
            continue
        seat = step.before.seat
        for event in table.headline:
            if event.kind in _BANKING:
                best_turns[seat] = max(best_turns.get(seat, 0), event.points)
        if step.action.throws:
            rarity = Rarity(rules.rarity(step.outcome), step.outcome)
            rarest[seat] = min(rarest.get(seat, rarity), rarity)
            thrown = rules.kind_of(step.outcome)
            for kind, chance in rules.odds(step.before, step.action).items():
                seen, expected = throws.get(kind, (0, 0.0))
                throws[kind] = ThrowCount(seen + (kind == thrown), expected + chance)
    return Summary(best_turns, rarest, throws)
