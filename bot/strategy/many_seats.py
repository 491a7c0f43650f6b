"""Helpers for turn order, and for listing win chances by seat."""

from collections.abc import Sequence

from bot.games.rules import State

Chances = tuple[float, ...]  # by seat

_TINY = 1e-12  # gives rivals without a chance a share of what is left


def turn_order(state: State) -> list[int]:
    """Return the seats still in the game, beginning with the current player's."""
    seats = [*range(state.seat, len(state.scores)), *range(state.seat)]
    return [seat for seat in seats if seat not in state.out] if state.out else seats


def best_rival_score(state: State) -> int:
    return max(state.scores[seat] for seat in state.playing if seat != state.seat)


def by_seat(state: State, in_turn_order: Sequence[float]) -> Chances:
    """Reorder win chances from turn order to seat order. Seats that are out get 0."""
    chances = [0.0] * len(state.scores)
    for seat, chance in zip(turn_order(state), in_turn_order, strict=True):
        chances[seat] = chance
    return tuple(chances)


def normalised(state: State, weights: dict[int, float]) -> Chances:
    """Scale weights, given by seat, into win chances that sum to 1."""
    whole = sum(weights.values())
    return tuple(weights.get(seat, 0) / whole for seat in range(len(state.scores)))


def with_chance(state: State, chances: Chances, own: float) -> Chances:
    """Set the current player's win chance to `own`, and share the rest among the rivals in the same proportions."""
    weights = [chances[seat] + _TINY for seat in turn_order(state)[1:]]
    each = (1 - own) / sum(weights)
    return by_seat(state, [own, *(weight * each for weight in weights)])
