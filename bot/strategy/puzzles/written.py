"""Stores puzzles as JSON. A position is stored as the moves that led to it, which any later version can replay."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bot.games.rules import Action, Rules, Step
from bot.games.versions import find_rules
from bot.strategy.puzzles.posing import last_throw
from bot.strategy.puzzles.puzzle import Puzzle, PuzzleOption, Reason


class UnknownRules(LookupError):
    """A newer version of the bot wrote the puzzles."""


def write(puzzles: Iterable[tuple[Puzzle, Sequence[Step]]]) -> str:
    """Serialise puzzles, each given with the steps that led to it."""
    return json.dumps([_written(puzzle, steps) for puzzle, steps in puzzles], separators=(",", ":"))


def read(text: str, games: Mapping[str, Rules[Any]]) -> tuple[Puzzle, ...]:
    """Rebuild the puzzles that `write` serialised, or raise UnknownRules. This needs no solution."""
    return tuple(_replayed(written, games) for written in json.loads(text))


def _written(puzzle: Puzzle, steps: Sequence[Step]) -> dict[str, object]:
    return {
        "kind": puzzle.rules.key,
        "version": puzzle.rules.version,
        "target": puzzle.state.target,
        "house": sorted(puzzle.state.house),
        "moves": [(step.action.token, step.outcome) for step in steps if step.action],
        "options": [(o.action.token, o.chance, o.stake, o.risk, o.reason) for o in puzzle.options],
    }


def _replayed(written: Mapping[str, Any], games: Mapping[str, Rules[Any]]) -> Puzzle:
    if (rules := find_rules(games, written["kind"], written["version"])) is None:
        raise UnknownRules(written["kind"])
    state, steps = rules.start(written["target"], frozenset(written["house"]), 2, 0), []
    for token, outcome in written["moves"]:
        action = Action.parse(token)
        before, (state, _) = state, rules.apply(state, action, outcome)
        steps.append(Step(before, state, action, outcome, chosen=True))
    options = tuple(
        PuzzleOption(Action.parse(token), chance, stake, risk, Reason(reason))
        for token, chance, stake, risk, reason in written["options"]
    )
    return Puzzle(rules, state, last_throw(rules, steps), options, exact=True)
