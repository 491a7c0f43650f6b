from random import Random
from statistics import fmean

import pytest

from bot import catalog
from bot.games.rules import ROLL, STAY, default_house
from bot.strategy.puzzles import dealing, written
from bot.strategy.puzzles.dealing import MARGINS, deal
from bot.strategy.puzzles.finding import MOST_OPTIONS, steps_before
from bot.strategy.puzzles.habits import HABITS, chance_to_solve
from bot.strategy.puzzles.posing import pose
from bot.tables.players import Level
from tests.screens.coins import Coins


@pytest.fixture(scope="module")
def strategies(solved):
    return {key: solved(key, default_house(rules.house_rules)) for key, rules in catalog.RULES.items()}


@pytest.fixture(scope="module")
def days(strategies):
    """Each puzzle with the steps that led to it."""

    def posed(spot):
        steps = steps_before(strategies[spot.kind], spot)
        return pose(strategies[spot.kind], steps), steps

    return [[posed(spot) for spot in spots] for spots in deal(strategies, Random(1), sets=16)]


def test_a_day_has_both_games_and_ever_closer_calls_each_with_one_clear_answer(days, strategies):
    for day in days:
        margins = []
        for puzzle, _ in day:
            values = strategies[puzzle.rules.key].values(puzzle.state)
            best, second, *_ = sorted(values.values(), reverse=True)
            assert all(option.chance == values[option.action] for option in puzzle.options)
            assert [option.chance for option in puzzle.options if puzzle.is_right(option)] == [best]
            assert len(puzzle.state.scores) == 2 <= len(puzzle.options) <= MOST_OPTIONS
            margins.append(best - second)
        assert margins == sorted(margins, reverse=True)
        assert (len(margins), margins[-1] >= 0.005) == (5, True)
        assert {puzzle.rules.key for puzzle, _ in day} == set(strategies)


@pytest.mark.parametrize("habit", HABITS)
def test_no_fixed_habit_scores_well(days, strategies, habit):
    """The bound allows for so few puzzles. `python -m bot puzzles` measures it closely."""
    puzzles = [puzzle for day in days for puzzle, _ in day]
    assert 0.2 < fmean(chance_to_solve(HABITS[habit], p, strategies[p.rules.key]) for p in puzzles) < 0.65


def test_puzzles_read_back_as_they_were_written(days, strategies):
    rules = {key: strategy.rules for key, strategy in strategies.items()}
    for day in days[:4]:
        assert written.read(written.write(day), rules) == tuple(puzzle for puzzle, _ in day)
    with pytest.raises(written.UnknownRules):
        written.read(written.write(days[0]), {})


def test_the_stored_form_stays_readable():
    text = """[{"kind": "pigs", "version": 1, "target": 100, "house": ["piggyback"],
        "moves": [["roll", "snouter+dot"], ["stay", ""], ["roll", "trotter+trotter"]],
        "options": [["roll", 0.6, 20, 0.2, "long run"], ["stay", 0.5, 20, 0, "behind"]]}]"""
    [puzzle] = written.read(text, catalog.RULES)
    assert (puzzle.state.scores, puzzle.state.total, puzzle.throw.outcome) == ((10, 0), 20, "trotter+trotter")
    assert (puzzle.best.action, puzzle.best.chance) == (ROLL, 0.6)


class CoinsStrategy:
    rules = Coins()

    def __init__(self, *, solved):
        self.exact = lambda _state: solved

    def choose(self, state, level):
        return STAY if state.total > (2 if level is Level.STEADY else 0) else ROLL

    def values(self, state):
        margin = fmean(MARGINS[(state.turn + state.total) % len(MARGINS)])
        return {ROLL: 0.5, STAY: 0.5 + margin * (-1) ** state.total}


@pytest.mark.parametrize("exact", [True, False])
def test_a_third_kind_takes_part_if_it_is_solved_exactly(strategies, monkeypatch, exact):
    monkeypatch.setattr(dealing, "GAMES", 3)
    three = {**strategies, "coins": CoinsStrategy(solved=exact)}
    [spots] = deal(three, Random(1))
    assert len(spots) == len(MARGINS)
    assert {spot.kind for spot in spots} == set(three if exact else strategies)
    for spot in spots:
        assert pose(three[spot.kind], steps_before(three[spot.kind], spot)).rules.key == spot.kind
