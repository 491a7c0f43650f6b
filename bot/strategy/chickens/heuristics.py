"""Rules of thumb for the computer players that need no solution. These count in points."""

from collections.abc import Sequence

from bot.games.chickens import BUST, DICE, ChickensState, dice_left, dice_thrown, kind_chances, points
from bot.games.rules import CONTINUE, ROLL, Action
from bot.strategy.many_seats import best_rival_score

BEGINNER_STAYS_AT = 250
# By dice thrown: roughly what the rest of a turn adds if this throw scores.
PROSPECTS = (0, 75, 100, 130, 200, 300, 420, 590)


def beginner(state: ChickensState, actions: Sequence[Action]) -> Action:
    """Choose a move that keeps all that scores and stays early, and never continue."""
    if not state.roll:
        return ROLL
    actions = _not_conceding(state, actions)
    keep = actions[0].keep
    content = state.total + points(keep) >= BEGINNER_STAYS_AT
    return next((action for action in actions if action.keep == keep and action.throws != content), actions[0])


def steady(state: ChickensState, actions: Sequence[Action]) -> Action:
    """Choose the move with the most points on average, less what a stay would hand to the next player."""
    return max(_not_conceding(state, actions), key=lambda action: _worth(state, action))


def _worth(state: ChickensState, action: Action) -> float:
    total = state.pot if action == CONTINUE else state.total + points(action.keep)
    if action.throws:
        return rolling_on(total, dice_thrown(state, action))
    return total - max(0, rolling_on(total, dice_left(state, action.keep)) - rolling_on(0, DICE))


def rolling_on(total: int, dice: int) -> float:
    """Estimate the turn's average points if these dice are rolled with this total at stake."""
    return (1 - kind_chances(dice)[BUST]) * (total + PROSPECTS[dice])


def _not_conceding(state: ChickensState, actions: Sequence[Action]) -> Sequence[Action]:
    """Drop the moves that throw away a last turn: staying while behind, or rolling when a stay would win."""
    if state.last_turns is None:
        return actions
    behind = best_rival_score(state) - state.scores[state.seat] - state.total
    leading = [action for action in actions if not action.throws and points(action.keep) > behind]
    if leading and len(state.last_turns) == 1:
        return leading
    return [action for action in actions if action.throws or action in leading] or actions
