"""The one smaller keep that the scorepad offers on a button."""

from bot.games.chickens import ChickensState, keeps, points
from bot.strategy.chickens.heuristics import rolling_on


def smaller_keep(state: ChickensState) -> str:
    """Of the keeps with fewer dice than the usual one, the best to roll on from for this turn's points, if any.

    It sees neither the scores nor the target, so it is no hint.
    """
    offered, dice = keeps(state.roll), len(state.roll)
    smaller = [keep for keep in offered if len(keep) < len(offered[0])]
    return max(smaller, key=lambda keep: rolling_on(state.total + points(keep), dice - len(keep))) if smaller else ""
