"""A cached look-ahead must not change an answer."""

import random
from unittest.mock import patch

import numpy as np
import pytest

from bot.games.dice import SeededDice
from bot.strategy import model
from bot.strategy.turn_cache import AT_ONCE, TurnCache

ROUNDING = 1e-5

every_kind_of_game = pytest.mark.parametrize(
    ("game", "house", "target"),
    [
        ("pigs", ("piggyback",), 50),
        ("chickens", (), 20_000),
        ("chickens", ("hot_dice",), 3000),
        ("chickens", ("final_round",), 3000),
    ],
)


def careless_states(rules, target, house, seats, count):
    chance, dice = random.Random(seats), SeededDice(seats)
    state = rules.start(target, frozenset(house), seats, 0)
    while state.winner is None and (count := count - 1):
        yield state
        action = chance.choice(rules.actions(state))
        state, _ = rules.apply(state, action, rules.draw(state, action, dice) if action.throws else "")


@every_kind_of_game
@pytest.mark.parametrize("seats", [3, 8])
def test_chances_in_the_course_of_a_game_are_those_found_afresh(solved, game, house, target, seats):
    strategy = solved(game, house, target)
    for state in careless_states(strategy.rules, target, house, seats, 150):
        strategy.prepare([state])
        in_play = strategy.chances(state)
        with patch.object(strategy, "_turn_cache", TurnCache(1)) as empty, patch.object(empty, "_store"):
            assert in_play == pytest.approx(strategy.chances(state), abs=ROUNDING)


@every_kind_of_game
def test_tables_that_are_searched_together_do_not_affect_each_other(solved, game, house, target):
    simulator, chance = solved(game, house, target).variant(target, frozenset(house)), np.random.default_rng(1)
    tables = [tuple(chance.integers(1, simulator.need(target, 0), seats).tolist()) for seats in [3, 4] * (AT_ONCE + 1)]
    together = TurnCache(len(tables))
    together.prepare((simulator, needs) for needs in tables)
    alone = [TurnCache(1).turn(simulator, needs).worth for needs in tables]
    with patch.object(simulator, "look_ahead", side_effect=AssertionError):
        for needs, worth in zip(tables, alone, strict=True):
            assert together.turn(simulator, needs).worth == pytest.approx(worth, abs=ROUNDING)


def test_a_turn_gives_the_next_one_its_start_chances_until_it_is_forgotten(solved):
    simulator, turn_cache = solved("chickens").variant(10_000, frozenset()), TurnCache(1)
    for needs, banked, searches in [((200, 150, 120), 12, 0), ((90, 80, 70), 13, 1)]:
        start = (150, 120, 200 - banked), banked, 3
        expected = simulator.start_chances(model.shipped(simulator.name), *start)
        turn_cache.turn(simulator, needs)
        with patch.object(simulator, "start_chances", wraps=simulator.start_chances) as afresh:
            for _ in range(2):
                assert turn_cache.start_chances(simulator, *start) == pytest.approx(expected, abs=ROUNDING)
        assert afresh.call_count == searches
