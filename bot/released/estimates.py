"""Released parts of the strategies, which now look ahead through the fitted model instead."""

from collections.abc import Callable
from itertools import combinations

from bot.games.rules import State
from bot.strategy.files import Solution
from bot.strategy.many_seats import Chances, best_rival_score, normalised, turn_order
from bot.strategy.pigs.solver import Throw

Duel = Callable[[int, int], float]  # from two scores, the chance that the first wins when it starts a turn

_TINY = 1e-12  # keeps odds finite


def standings(state: State, duel: Duel) -> Chances:
    """The chances at a fresh turn: each seat weighs 1 / (1 + the sum of its rivals' odds against it)."""
    order = turn_order(state)
    against = dict.fromkeys(order, 0.0)
    for earlier, later in combinations(order, 2):
        odds = _odds(duel(state.scores[earlier], state.scores[later]))
        against[earlier] += 1 / odds
        against[later] += odds
    return normalised(state, {seat: 1 / (1 + odds) for seat, odds in against.items()})


def against_all_rivals(state: State, chances: Chances, duel: Duel) -> Callable[[float], float]:
    """Turns a chance against the best rival into one against all, by the factor in odds that `chances` show."""
    if len(state.playing) == 2:
        return float
    against_best = duel(state.scores[state.seat], best_rival_score(state))
    factor = _odds(chances[state.seat]) / _odds(against_best)
    return lambda chance: chance * factor / (chance * factor + (1 - chance))


def _odds(chance: float) -> float:
    return (chance + _TINY) / (1 - chance + _TINY)


def roll_or_stay(throw: Throw, table: Solution, mine: int, theirs: int, total: int) -> tuple[float, float]:
    """The chances after each in a two-player game of Pigs."""
    target = len(table)
    rival_wins: list[float] = table[theirs].tolist()
    busting = throw.lose_turn * (1 - rival_wins[mine]) + throw.lose_score * (1 - rival_wins[0])
    holding = [1.0] * (target + max(throw.scoring)[0])
    for reached in reversed(range(mine + total, target)):
        rolling, staying = busting, 1 - rival_wins[reached]
        for points, chance in throw.scoring:
            rolling += chance * holding[reached + points]
        holding[reached] = max(rolling, staying)
    return rolling, staying
