"""Searching simulated games for decisions with one clearly best move."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from bot.games.dice import SeededDice
from bot.games.rules import Step, Verb, default_house
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.posing import shortlist
from bot.strategy.tournament import play
from bot.tables.levels import Level

MOST_OPTIONS = 4
CLEAR_MARGIN = 0.005


class Spot(NamedTuple):
    """A moment of a simulated game."""

    kind: str
    seed: int
    step: int  # how many came before it


class Find(NamedTuple):
    spot: Spot
    margin: float  # of the best move over every other legal one
    verbs: tuple[Verb, ...]  # of the options
    answer: int  # which of them is best
    fools_the_rule_of_thumb: bool


def search(strategy: Strategy[Any], seed: int) -> Iterator[Find]:
    """One game's worth. The solution is ready."""
    for number, step in enumerate(_game(strategy, seed)):
        options = shortlist(strategy.rules.actions(step.before))
        if not (number and 1 < len(options) <= MOST_OPTIONS and strategy.exact(step.before)):
            continue
        values = strategy.values(step.before)
        assert values is not None
        best, second, *_ = sorted(values, key=values.__getitem__, reverse=True)
        if (margin := values[best] - values[second]) >= CLEAR_MARGIN and best in options:
            spot, verbs = Spot(strategy.rules.key, seed, number), tuple(option.verb for option in options)
            yield Find(spot, margin, verbs, options.index(best), best != step.action)


def steps_to(strategy: Strategy[Any], spot: Spot) -> list[Step]:
    return list(islice(_game(strategy, spot.seed), spot.step))


def _game(strategy: Strategy[Any], seed: int) -> Iterator[Step]:
    """By the standard rules, between two players who follow the rule of thumb."""
    rules = strategy.rules
    start = rules.start(rules.default_target, default_house(rules.house_rules), 2, 0)
    return play(strategy, start, (Level.STEADY, Level.STEADY), SeededDice(seed))
