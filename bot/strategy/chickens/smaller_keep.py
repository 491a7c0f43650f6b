"""Chooses the keep that the scorepad's Keep button offers."""

from bot.games.chickens import ChickensState, keeps, points
from bot.strategy.chickens.heuristics import rolling_on


def smaller_keep(state: ChickensState) -> str:
    """Return the best keep to roll on from that has fewer dice than the highest-scoring keep, or "" if none has.

    It goes by the turn's average points and sees neither the scores nor the target, so it is no hint.
    """
    offered, dice = keeps(state.roll), len(state.roll)
    smaller = [keep for keep in offered if len(keep) < len(offered[0])]
    return max(smaller, key=lambda keep: rolling_on(state.total + points(keep), dice - len(keep))) if smaller else ""
