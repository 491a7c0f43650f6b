"""Turns a position of a game into a puzzle."""

from collections.abc import Collection, Sequence
from typing import Any

from bot.games.dice import SeededDice
from bot.games.rules import CONTINUE, Action, Event, Happened, Rules, State, Step, Verb
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.puzzle import Puzzle, PuzzleOption
from bot.strategy.puzzles.reasons import reason


def pose(strategy: Strategy[Any], steps: Sequence[Step], played: Action | None = None) -> Puzzle:
    """Make a puzzle of the decision that follows these steps. The solution must be ready.

    The options include the best move and, if it is given, the move that was `played`.
    """
    rules, state = strategy.rules, steps[-1].after
    values = strategy.values(state)
    assert values is not None
    actions = shortlist(rules.actions(state), also=(played, max(values, key=values.__getitem__)))
    options = [
        PuzzleOption(action, values[action], _stake(rules, state, action), risk(rules, state, action))
        for action in actions
    ]
    best = max(options, key=lambda option: option.chance)
    explained = tuple(option._replace(reason=reason(strategy, state, best, option)) for option in options)
    return Puzzle(rules, state, last_throw(rules, steps), explained, strategy.exact(state))


def shortlist(actions: Sequence[Action], also: Collection[Action | None] = ()) -> list[Action]:
    """Choose the moves to offer: the best-scoring roll for each number of dice, the best-scoring stay, and `also`.

    It never looks at a win chance, so the list does not give the answer away.
    """
    firsts: dict[tuple[Verb, int], Action] = {}
    for action in actions:
        firsts.setdefault((action.verb, len(action.keep) if action.throws else 0), action)
    listed = (action for action in actions if action in firsts.values() or action in also)
    return sorted(listed, key=lambda action: not action.throws)


def last_throw(rules: Rules[Any], steps: Sequence[Step]) -> Event | None:
    """Return the latest throw of the current turn, or None if it has had none."""
    step = next((step for step in reversed(steps) if step.action), None)
    if step is None or step.action is None or step.before.turn != steps[-1].after.turn:
        return None
    return _event(Happened.SCORED, rules, step.before, step.action, step.outcome)


def risk(rules: Rules[Any], state: State, action: Action) -> float:
    """Return the chance that an action busts, which is 0 for a stay."""
    return rules.bust_chance(state, action) if action.throws else 0


def _stake(rules: Rules[Any], state: State, action: Action) -> int:
    """Return the turn total that an action risks or banks.

    It is found by trying the move, since only a game's own rules know what its keeps and offers are worth.
    """
    stay = Action(Verb.STAY, action.keep)
    if action == CONTINUE:
        event = _event(Happened.TOOK_OVER, rules, state, action, rules.draw(state, action, SeededDice(0)))
    else:
        event = _event(Happened.BANKED, rules, state, stay, "") if stay in rules.actions(state) else None
    return event.points if event else state.total


def _event(kind: Happened, rules: Rules[Any], state: State, action: Action, outcome: str) -> Event | None:
    return next((event for event in rules.apply(state, action, outcome)[1] if event.kind is kind), None)
