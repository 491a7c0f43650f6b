"""The one smaller keep that the scorepad offers on a button."""

from functools import lru_cache

from bot.games.chickens import ChickensState, keeps
from bot.games.rules import Action, Verb
from bot.strategy.chickens import habits


def smaller_keep(state: ChickensState) -> str:
    """Of the keeps with fewer dice than the usual one, the best to roll on from for this turn's points, if any.

    It sees neither the scores nor the target, so it is no hint.
    """
    return _smaller_keep(state.roll, state.total)


@lru_cache(maxsize=16_384)
def _smaller_keep(roll: str, total: int) -> str:
    offered = keeps(roll)
    smaller = [Action(Verb.ROLL, keep) for keep in offered if len(keep) < len(offered[0])]
    turn_alone = ChickensState(target=0, house=frozenset(), scores=(), seat=0, total=total, roll=roll)
    return habits.steady(turn_alone, smaller).keep if smaller else ""
