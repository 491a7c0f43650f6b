"""Searches simulated games for decisions with one clearly best move."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from bot.games.dice import SeededDice
from bot.games.rules import Action, State, Step, Verb, default_house
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.posing import risk, shortlist
from bot.strategy.puzzles.puzzle import lead
from bot.strategy.tournament import play
from bot.tables.players import Level

MOST_OPTIONS = 4
CLEAR_MARGIN = 0.005
LONGEST_SHOT = 0.05  # the least win chance for either player; with less, the game is as good as over


class Spot(NamedTuple):
    """Identifies one position of a simulated game, which can be replayed from its seed."""

    kind: str
    seed: int
    step: int  # how many steps came before it


class Candidate(NamedTuple):
    """A position that would make a puzzle, with the facts that a set is balanced by."""

    spot: Spot
    margin: float  # the win chance by which the best move beats the next
    verbs: tuple[Verb, ...]  # each option's verb, in button order
    answer: int  # the index of the best option
    fools_the_rule_of_thumb: bool
    follows_the_score: bool  # the best move is the safest if and only if the player is not behind


def search(strategy: Strategy[Any], seed: int) -> Iterator[Candidate]:
    """Simulate one game and yield the positions that would make puzzles. The solution must be ready."""
    rules = strategy.rules
    for number, step in enumerate(_game(strategy, seed)):
        state = step.before
        options = shortlist(rules.actions(state))
        if not (number and 1 < len(options) <= MOST_OPTIONS and strategy.exact(state)):
            continue
        values = strategy.values(state)
        assert values is not None
        best, second, *_ = sorted(values, key=values.__getitem__, reverse=True)
        margin = values[best] - values[second]
        clear = margin >= CLEAR_MARGIN and best in options
        if clear and LONGEST_SHOT <= values[best] <= 1 - LONGEST_SHOT and not _is_obvious(strategy, state, best):
            safest = min(options, key=partial(risk, rules, state))
            yield Candidate(
                Spot(rules.key, seed, number),
                margin,
                verbs=tuple(option.verb for option in options),
                answer=options.index(best),
                fools_the_rule_of_thumb=best != step.action,
                follows_the_score=(best == safest) == (lead(state) >= 0),
            )


def steps_before(strategy: Strategy[Any], spot: Spot) -> list[Step]:
    """Replay a simulated game up to the spot, and return its steps."""
    return list(islice(_game(strategy, spot.seed), spot.step))


def _is_obvious(strategy: Strategy[Any], state: State, best: Action) -> bool:
    """Return whether the best move is to roll on with so little at stake that even the beginner would."""
    can_stay = not all(action.throws for action in strategy.rules.actions(state))
    return can_stay and best.throws and strategy.choose(state, Level.BEGINNER) == best


def _game(strategy: Strategy[Any], seed: int) -> Iterator[Step]:
    """Simulate a game between two steady players under the standard rules."""
    rules = strategy.rules
    start = rules.start(rules.default_target, default_house(rules.house_rules), 2, 0)
    return play(strategy, start, (Level.STEADY, Level.STEADY), SeededDice(seed))
