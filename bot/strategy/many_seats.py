"""From two-player chances to those of a whole table. Exact for two players, and an estimate for more."""

from collections.abc import Callable
from itertools import combinations

from bot.games.rules import State

Chances = tuple[float, ...]  # by seat
Duel = Callable[[int, int], float]  # from two scores, the chance that the first wins when it starts a turn

_TINY = 1e-12  # keeps odds finite


def turn_order(state: State) -> list[int]:
    """The seats still in, from the one in turn."""
    playing = state.playing
    start = playing.index(state.seat)
    return [*playing[start:], *playing[:start]]


def best_rival_score(state: State) -> int:
    return max(state.scores[seat] for seat in state.playing if seat != state.seat)


def standings(state: State, duel: Duel) -> Chances:
    """The chances at a fresh turn: each seat weighs 1 / (1 + the sum of its rivals' odds against it)."""
    order = turn_order(state)
    against = dict.fromkeys(order, 0.0)
    for earlier, later in combinations(order, 2):
        odds = _odds(duel(state.scores[earlier], state.scores[later]))
        against[earlier] += 1 / odds
        against[later] += odds
    return normalised(state, {seat: 1 / (1 + odds) for seat, odds in against.items()})


def normalised(state: State, weights: dict[int, float]) -> Chances:
    whole = sum(weights.values())
    return tuple(weights.get(seat, 0) / whole for seat in range(len(state.scores)))


def against_all_rivals(state: State, chances: Chances, duel: Duel) -> Callable[[float], float]:
    """Turns a chance against the best rival into one against all, by the factor in odds that `chances` show."""
    if len(state.playing) == 2:
        return float
    against_best = duel(state.scores[state.seat], best_rival_score(state))
    factor = _odds(chances[state.seat]) / _odds(against_best)
    return lambda chance: chance * factor / (chance * factor + (1 - chance))


def with_chance(state: State, chances: Chances, own: float) -> Chances:
    """The player in turn has `own`, and the rivals share the rest in the same proportions as before."""
    shares = normalised(state, {seat: chances[seat] + _TINY for seat in state.playing if seat != state.seat})
    return tuple(own if seat == state.seat else share * (1 - own) for seat, share in enumerate(shares))


def _odds(chance: float) -> float:
    return (chance + _TINY) / (1 - chance + _TINY)
