"""The look ahead, self-play, fitting and calibration."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from bot.games.chickens import DICE, STEP, ChickensState, dice_thrown, rolls
from bot.games.dice import SeededDice
from bot.games.rules import Action
from bot.strategy import model
from bot.strategy.calibration import buckets
from bot.strategy.chickens import look_ahead
from bot.strategy.chickens.final_round import LastTurn
from bot.strategy.chickens.race import Race
from bot.strategy.fitting import fit
from bot.strategy.self_play import Starts
from bot.strategy.tournament import play
from bot.tables.players import Level

HOT, FINAL = "hot_dice", "final_round"


def chickens(scores, house=(), target=10_000, **rest):
    return ChickensState(target=target, house=frozenset(house), scores=scores, seat=0, **rest)


def fitted(solved, game, house, target):
    simulator = solved(game, house, target).variant(target, frozenset(house))
    return simulator, model.shipped(simulator.name)


@pytest.mark.parametrize("house", [(), (HOT,)])
@pytest.mark.parametrize(("need", "rival_need", "lowest"), [(200, 200, 0), (60, 40, 0), (30, 60, 0), (150, 100, 32)])
def test_given_exact_endings_the_look_ahead_finds_the_exact_solution(solved, house, need, rival_need, lowest):
    race = Race(solved("chickens", house).fetch(10_000, frozenset(house)).solution, need, rival_need)
    sets = look_ahead.sets_to_search(bool(house))
    totals = range(lowest, lowest + look_ahead.width(sets, look_ahead.SPAN))
    staying = np.array([[[race.stay(total, dice) if total < need else 1] for total in totals] for dice in range(8)])
    found = look_ahead.search(bool(house), staying, np.array([race.stay(0, 0)]), sets=sets).chances(look_ahead.SPAN)
    errors = np.abs(
        found[0, 1:, :, 0] - [[race.roll(t, dice) for t in totals[: look_ahead.SPAN]] for dice in range(1, 8)]
    )
    assert errors[:5].max() < (0.003 if house else 0.00005)  # every keep of up to five dice is searched
    assert max(errors[5, :20].max(), errors[6, : 20 if house else int(not lowest)].max(initial=0)) < 0.003


@pytest.mark.parametrize(
    "state",
    [
        chickens((1000, 2500, 0), total=300, roll="11235"),
        chickens((1000, 2500, 0, 9000, 50), total=1500, roll="1445"),
        chickens((9000, 9500, 8000), total=550, roll="155"),
        chickens((20_000, 25_000, 0), [HOT], target=50_000, total=700, roll="15"),
        chickens((9500, 9000), [FINAL], total=600, roll="1235"),
    ],
)
def test_an_estimated_value_is_the_average_of_what_the_rules_make_of_it(solved, state):
    strategy = solved("chickens", state.house)
    for action, value in strategy.values(state).items():
        dice = dice_thrown(state, action) if action.throws else 0
        if dice < DICE:  # all seven have too many rolls to go through
            after = {strategy.rules.apply(state, action, roll)[0]: 0 for roll in rolls(dice)}
            for roll, ways in rolls(dice).items():
                after[strategy.rules.apply(state, action, roll)[0]] += ways / 6**dice
            average = sum(chance * strategy.chances(each)[0] for each, chance in after.items())
            # With a final round to come, the next turn's start is shown with a correction of its own.
            assert value == pytest.approx(average, abs=0.01 if FINAL in state.house else 0.0002)


@pytest.mark.parametrize("seats", [2, 4])
def test_before_a_final_round_handing_over_the_turn_is_no_luck_on_average(solved, seats):
    """Throws average zero by themselves, so any lean in luck comes from where one turn meets the next."""
    strategy, dice, games, lean = solved("chickens", [FINAL]), SeededDice(1), 12, 0
    for _ in range(games):
        start = strategy.rules.start(3000, frozenset([FINAL]), seats, 0)
        for before, after, action, *_ in play(strategy, start, [Level.STEADY] * seats, dice):
            if not before.roll:
                lean += max(strategy.values(before).values()) - strategy.chances(before)[before.seat]
            if not action.throws:
                lean += strategy.chances(after)[before.seat] - strategy.values(before)[action]
    assert abs(lean / games / seats) < 0.01


def test_chances_follow_the_turn_order_and_not_the_seat_numbers(solved):
    strategy, state = solved("chickens"), chickens((1000, 2500, 0), total=300, roll="11235")
    first, second, third = strategy.chances(state)
    assert strategy.chances(replace(state, scores=(0, 9000, 1000, 2500), seat=2, out=(1,))) == (third, 0, first, second)


def test_a_total_about_to_be_passed_on_already_helps_the_next_player(solved):
    strategy, state = solved("chickens"), chickens((0, 0, 0), total=1500, roll="123")
    stay = Action.parse("stay:1")
    assert strategy.choose(state, Level.PERFECT) == stay
    assert strategy.chances(state) == pytest.approx(
        strategy.chances(strategy.rules.apply(state, stay, "")[0]), abs=1e-6
    )


@pytest.mark.parametrize("seats", [3, 5, 8])
@pytest.mark.parametrize(("game", "target"), [("pigs", 100), ("chickens", 10_000), ("chickens", 100_000)])
def test_a_higher_score_is_a_better_chance(solved, game, target, seats):
    strategy = solved(game, (), target)
    start = strategy.rules.start(target, frozenset(), seats, 0)
    tables = (replace(start, scores=(target * tenths // 10, *[target // 2] * (seats - 1))) for tenths in range(3, 8))
    chances = [strategy.chances(table)[0] for table in tables]
    assert chances == sorted(set(chances))


def test_a_turn_that_may_begin_the_final_round_gains_nothing_by_staying_short(solved):
    last = LastTurn(chickens((9000, 5000), [FINAL]), race_after_bust=0.5)
    assert (last.stay(950 // STEP, 1), last.stay(1000 // STEP, 1)) == pytest.approx((0.5, 1), abs=0.001)


@pytest.mark.parametrize(
    ("game", "target", "house", "scores", "offer"),
    [
        ("pigs", 100, ("piggyback",), (30, 50, 10), {}),
        ("chickens", 10_000, (), (1000, 0, 2000), {"pot": 600, "pot_dice": 3}),
        ("chickens", 10_000, (HOT,), (1000, 0, 2000), {}),
    ],
)
def test_turns_played_in_arrays_go_as_by_the_rules_and_their_luck_averages_zero(
    solved, game, target, house, scores, offer
):
    strategy, (simulator, shipped), turns = solved(game, house), fitted(solved, game, house, target), 400
    state, dice = replace(strategy.rules.start(target, frozenset(house), 3, 0), scores=scores, **offer), SeededDice(1)
    ends = (
        next(
            step.after
            for step in play(strategy, state, [Level.PERFECT] * 3, dice)
            if step.after.total == 0 and not getattr(step.after, "roll", "")
        )
        for _ in range(turns)
    )
    by_the_rules = np.array([simulator.need(target, end.scores[0]) for end in ends])

    needs = np.array([[simulator.need(target, score)] * turns for score in scores])
    starts = Starts(needs, np.full(turns, offer.get("pot", 0) // STEP), np.full(turns, offer.get("pot_dice", 0)))
    played = simulator.play_turns(shipped, starts, np.random.default_rng(1))
    assert played.after.needs[-1].mean() == pytest.approx(by_the_rules.mean(), abs=4 * by_the_rules.std() / turns**0.5)
    assert played.luck.mean() == pytest.approx(0, abs=3 * played.luck.std() / turns**0.5)
    reached = shipped.chances(simulator.model_input(played.after._replace(needs=played.after.needs.clip(1))))[-1]
    assert np.median(reached - played.luck) == pytest.approx(max(strategy.values(state).values()), abs=1e-4)


@pytest.mark.parametrize(("game", "target", "seats"), [("pigs", 100, 4), ("chickens", 2000, 4)])
def test_the_models_that_ship_are_calibrated(solved, game, target, seats):
    found = buckets(*fitted(solved, game, (), target), target, seats, games=150, seed=2)
    filled = [bucket for bucket in found if bucket.games >= 50]
    assert len(filled) >= 6
    for bucket in filled:
        assert abs(bucket.error_without_luck.value) < 0.025
        assert abs(bucket.error.value) < 2 * bucket.error.margin


def test_fitting_brings_the_model_closer_to_its_own_look_ahead(solved):
    simulator, _ = fitted(solved, "pigs", (), 50)

    def drift(candidate):
        tables = np.random.default_rng(0).integers(1, 51, (30, 4))
        turns = zip(simulator.look_ahead(candidate, tables.T), tables.tolist(), strict=True)
        return fmean(abs(turn.worth[0, 0] - simulator.start_chances(candidate, needs)[0]) for turn, needs in turns)

    assert drift(fit(simulator, games=60, seed=1)) < drift(model.Model.unfitted(sprints=True)) / 3


def test_calibration_exposes_a_model_that_was_not_fitted(solved):
    simulator, _ = fitted(solved, "pigs", (), 100)
    found = buckets(simulator, model.Model.unfitted(sprints=True), 100, 8, games=30, seed=1)
    assert max(abs(bucket.error_without_luck.value) for bucket in found if bucket.games >= 15) > 0.025
