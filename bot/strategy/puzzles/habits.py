"""Fixed habits, such as always staying, that a set of puzzles should not reward."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.puzzle import Puzzle, PuzzleOption, lead
from bot.tables.players import Level

# A habit returns the options that it likes, and picks one of them at random.
Habit = Callable[[Puzzle, Strategy[Any]], Sequence[PuzzleOption]]


def _by_thumb(puzzle: Puzzle, strategy: Strategy[Any]) -> list[PuzzleOption]:
    move = strategy.choose(puzzle.state, Level.STEADY)
    return [option for option in puzzle.options if option.action == move]


def _safest(puzzle: Puzzle) -> list[PuzzleOption]:
    return [min(puzzle.options, key=lambda option: option.risk)]


def _throws(puzzle: Puzzle) -> list[PuzzleOption]:
    return [option for option in puzzle.options if option.action.throws]


def _boldest(puzzle: Puzzle) -> list[PuzzleOption]:
    return [max(_throws(puzzle), key=lambda option: (option.stake, option.risk))]


HABITS: Mapping[str, Habit] = {
    "guess": lambda puzzle, _: puzzle.options,
    "first button": lambda puzzle, _: puzzle.options[:1],
    "second button": lambda puzzle, _: puzzle.options[1:2],
    "last button": lambda puzzle, _: puzzle.options[-1:],
    "last button but one": lambda puzzle, _: puzzle.options[-2:-1],
    "always roll, keeping most": lambda puzzle, _: _boldest(puzzle),
    "always roll, keeping least": lambda puzzle, _: [min(_throws(puzzle), key=lambda option: option.stake)],
    "always stay, or start fresh": lambda puzzle, _: _safest(puzzle),
    "bold behind, safe ahead": lambda puzzle, _: _boldest(puzzle) if lead(puzzle.state) < 0 else _safest(puzzle),
    "the rule of thumb": _by_thumb,
    "against the rule of thumb": lambda puzzle, strategy: [
        option for option in puzzle.options if option not in _by_thumb(puzzle, strategy)
    ],
}


def chance_to_solve(habit: Habit, puzzle: Puzzle, strategy: Strategy[Any]) -> float:
    """Return the chance that following a habit gives the puzzle's best option."""
    picks = habit(puzzle, strategy)
    return 1 / len(picks) if puzzle.best in picks else 0
