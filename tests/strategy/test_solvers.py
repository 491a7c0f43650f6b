from collections import Counter
from functools import cache

import numpy as np
import pytest

from bot.games.chickens import DICE, STEP, Chickens, dice_thrown, keeps, rolls
from bot.games.pigs import Pigs, outcome_chances
from bot.strategy import files
from bot.strategy.chickens import layout
from bot.strategy.chickens import solver as chickens_solver
from bot.strategy.chickens.final_round import chase_chances
from bot.strategy.model import Model
from bot.strategy.pigs import solver as pigs_solver
from bot.strategy.pigs.simulator import PigsSimulator
from tests.strategy.brute_force import brute_force


@cache
def dice_chances(dice):
    """To save time, one roll stands for all that differ from it only in dice that cannot be kept."""
    standing_for, chances = {}, Counter()
    for roll, ways in rolls(dice).items():
        chances[standing_for.setdefault(keeps(roll), roll)] += ways / 6**dice
    return chances


def test_ordinary_pig_gives_the_first_player_the_published_chance():
    die = pigs_solver.Throw(tuple((face, 1 / 6) for face in range(2, 7)), lose_turn=1 / 6, lose_score=0)
    assert pigs_solver.solve(die, 100)[0, 0] == pytest.approx(0.5306, abs=0.00005)


@pytest.mark.parametrize("house", [frozenset(), frozenset({"piggyback"})])
def test_a_small_game_of_pigs_agrees_with_brute_force(house):
    target, throw = 12, pigs_solver.pig_throw(bool(house))
    truth = brute_force(Pigs(), Pigs().start(target, house, 2, 0), lambda state, action: outcome_chances(bool(house)))
    simulator = PigsSimulator(throw, pigs_solver.solve(throw, target))
    assert len(truth) > 500
    for state, values in truth.items():
        (turn,) = simulator.look_ahead(Model.unfitted(sprints=True), target - np.array(state.scores)[:, None])
        rolling, staying = turn.worth[:, state.total]
        assert values == pytest.approx({action: rolling if action.throws else staying for action in values}, abs=1e-7)


@pytest.mark.parametrize("house", [frozenset(), frozenset({"hot_dice"})])
def test_a_small_game_of_chickens_agrees_with_brute_force(solved, house):
    start = Chickens().start(275, house, 2, 0)
    truth = brute_force(Chickens(), start, lambda state, action: dice_chances(dice_thrown(state, action)))
    strategy = solved("chickens", house)
    assert any(state.pot for state in truth)
    for state, values in truth.items():
        assert strategy.values(state) == pytest.approx(values, abs=0.00003)


@pytest.mark.parametrize("piggyback", [True, False])
@pytest.mark.parametrize("target", Pigs.targets)
def test_the_pigs_solutions_that_ship_cannot_be_improved(target, piggyback):
    solution = files.load(pigs_solver.recipe(target, piggyback), files.SHIPPED)
    assert np.abs(pigs_solver.improve(pigs_solver.pig_throw(piggyback), solution) - solution).max() < 1e-7


@pytest.mark.parametrize("house", [frozenset(), frozenset({"hot_dice"})])
def test_the_fresh_start_solutions_that_ship_are_what_perfect_play_gives_back(solved, house):
    shipped = files.load(chickens_solver.fresh_recipe(bool(house)), files.SHIPPED)
    full = solved("chickens", house).fetch(10_000, house).solution
    needs = np.arange(1, chickens_solver.HORIZON + 1)
    played = layout.decode(full[:, layout.row(needs, 0), DICE - 1]).T
    assert np.abs(played - shipped).max() < 0.00002


@pytest.mark.parametrize("guesses", [None, np.zeros((20, 20))], ids=["no guesses", "wrong guesses"])
def test_chickens_solves_to_the_same_answer_from_any_start(guesses):
    _, fresh = chickens_solver.solve(False, 20, guesses)
    shipped = files.load(chickens_solver.fresh_recipe(False), files.SHIPPED)
    assert np.abs(fresh - shipped[:20, :20]).max() < 0.00001


def test_sixteen_bits_keep_a_chance_closely_and_a_remote_one_more_closely():
    chances = np.linspace(0, 1, 100_001)
    assert np.abs(layout.decode(layout.encode(chances)) - chances).max() <= 0.000012
    assert layout.decode(layout.encode(np.array([1e-6]))) == pytest.approx(1e-6, rel=0.03)


def test_the_chances_of_a_chase_can_be_checked_by_hand():
    chances = chase_chances(False)
    assert [chances[points // STEP, 1] for points in (50, 100, 150)] == pytest.approx([2 / 6, 1 / 6, 0])
    assert chances[1, DICE] == pytest.approx(1 - 2520 / 279_936)
