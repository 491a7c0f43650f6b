from dataclasses import replace
from itertools import pairwise

import pytest

from bot.games.dice import SeededDice
from bot.games.pigs import Pigs, outcome_chances
from bot.games.rules import ROLL, STAY, State, Step
from bot.strategy.review import HALVING_COST, review
from bot.strategy.tournament import play
from bot.tables.players import Level

RULES = Pigs()


def pigs(scores, **rest):
    return State(target=100, house=frozenset({"piggyback"}), scores=scores, seat=0, **rest)


def move(state, action, outcome="", *, chosen=True):
    return Step(state, RULES.apply(state, action, outcome)[0], action, outcome, chosen)


def own_doing(player):
    return player.luck + player.decisions + player.absence


@pytest.fixture
def strategy(solved):
    return solved("pigs", ["piggyback"])


@pytest.mark.parametrize(
    ("game", "target", "house", "exact"),
    [
        ("pigs", 100, ("piggyback",), True),
        ("chickens", 10_000, (), True),
        ("chickens", 3000, ("hot_dice",), True),
        ("chickens", 15_000, (), False),
        ("chickens", 3000, ("final_round",), False),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_start_luck_and_decisions_add_up_to_the_result(solved, game, target, house, exact, seed):
    strategy = solved(game, house, target)
    start = strategy.rules.start(target, frozenset(house), 2, seed % 2)
    steps = list(play(strategy, start, [Level.BEGINNER, Level.PERFECT], SeededDice(seed)))
    result = review(strategy, steps)
    beginner, perfect = result.players
    won = float(steps[-1].after.winner == 0)

    assert beginner.start + beginner.luck + beginner.decisions - perfect.luck - perfect.decisions == pytest.approx(won)
    assert result.exact is exact
    assert len(result.curve) == len(steps) + 1
    assert (result.curve[0], result.curve[-1]) == ((beginner.start, perfect.start), (won, 1 - won))
    assert (perfect.accuracy, perfect.decisions) == pytest.approx((1, 0), abs=0.0001)
    assert not perfect.mistakes
    assert beginner.decisions <= 0
    costs = [mistake.cost for mistake in beginner.mistakes]
    assert costs == sorted(costs, reverse=True)


@pytest.mark.parametrize("seats", [3, 8])
@pytest.mark.parametrize(
    ("game", "target", "house"), [("pigs", 50, ()), ("chickens", 2000, ()), ("chickens", 1500, ("final_round",))]
)
def test_at_a_full_table_the_figures_add_up_and_others_turns_are_only_theirs(solved, game, target, house, seats):
    strategy = solved(game, house, target)
    levels = [*Level, *Level, *Level][:seats]
    steps = list(play(strategy, strategy.rules.start(target, frozenset(house), seats, 1), levels, SeededDice(seats)))
    result = review(strategy, steps)
    for seat, player in enumerate(result.players):
        changes = zip(steps, pairwise(result.curve), strict=True)
        on_their_turns = sum(
            after[seat] - before[seat] for step, (before, after) in changes if step.before.seat != seat
        )
        assert player.others == pytest.approx(on_their_turns)
        assert player.start + own_doing(player) + player.others == pytest.approx(float(steps[-1].after.winner == seat))


def test_a_win_in_the_first_turn_is_all_the_winners_own_luck(solved):
    steps, state = [], replace(pigs((0, 0, 0, 0)), target=50)
    for outcome in ("jowler+dot", "trotter+trotter", "razorback+razorback"):
        steps.append(move(state, ROLL, outcome))
        state = steps[-1].after
    ann, *rivals = review(solved("pigs", ["piggyback"], 50), steps).players
    assert (ann.luck, ann.decisions, ann.others) == pytest.approx((1 - ann.start, 0, 0))
    assert [(own_doing(rival), rival.others) for rival in rivals] == [pytest.approx((0, -r.start)) for r in rivals]


def test_a_bad_stay_is_a_mistake_and_no_luck(strategy):
    state = pigs((10, 80), total=30)
    result = review(strategy, [move(state, STAY)])
    player, rival = result.players
    cost = 0.140628 - 0.126125
    assert player.mistakes == ((state, STAY, ROLL, pytest.approx(cost, abs=1e-5), 1),)
    assert (player.luck, player.decisions, player.absence) == pytest.approx((0, -cost, 0), abs=1e-5)
    assert (player.accuracy, player.choices) == (pytest.approx(0.5 ** (cost / HALVING_COST), abs=0.001), 1)
    assert (rival.accuracy, rival.choices, own_doing(rival)) == (None, 0, 0)
    assert result.curve[-1][0] == pytest.approx(0.126125, abs=1e-5)  # stopped with no winner


def test_a_bad_roll_that_comes_off_is_a_mistake_and_good_luck(strategy):
    player, _ = review(strategy, [move(pigs((31, 1), total=47), ROLL, "snouter+snouter")]).players
    assert (player.decisions, player.luck) == pytest.approx((0.878617 - 0.919308, 1 - 0.878617), abs=1e-5)


def test_the_first_roll_of_a_turn_is_no_decision(strategy):
    player, _ = review(strategy, [move(pigs((0, 0)), ROLL, "dot+plain")]).players
    assert (player.decisions, player.choices, player.accuracy) == (0, 0, None)
    assert player.luck == pytest.approx(1 - 2 * 0.530172, abs=1e-5)


def test_a_choice_in_a_decided_game_is_not_marked(solved):
    strategy = solved("chickens")
    state = replace(strategy.rules.start(10_000, frozenset(), 2, 0), scores=(0, 9900), roll="1223346")
    action = strategy.rules.actions(state)[-1]
    step = Step(state, strategy.rules.apply(state, action, "")[0], action, "", chosen=True)
    assert review(strategy, [step]).players[0].accuracy is None


def test_timeouts_and_leaving_are_absence_and_it_still_adds_up(strategy):
    banked = move(pigs((10, 80), total=30), STAY, chosen=False)
    passed = Step(banked.after, RULES.skip(banked.after), None, "", chosen=False)
    left_out_of_turn = Step(passed.after, RULES.remove(passed.after, 1), None, "", chosen=False)
    player, rival = review(strategy, [banked, passed, left_out_of_turn]).players
    assert player.absence == pytest.approx(0.126125 - 0.140628, abs=1e-5)
    assert rival.absence == pytest.approx(-(1 - 0.126125), abs=1e-5)
    assert {(each.luck, each.decisions, each.choices, each.mistakes) for each in (player, rival)} == {(0, 0, 0, ())}
    assert player.start + own_doing(player) - own_doing(rival) == pytest.approx(1)


def test_a_game_left_to_the_computers_ends_on_the_one_the_table_named(strategy):
    state = pigs((50, 20, 30))
    result = review(strategy, [Step(state, replace(RULES.remove(state, 0), winner=2), None, "", chosen=False)])
    assert not result.exact
    assert result.curve[-1] == (0, 0, 1)
    assert [player.absence for player in result.players] == [-result.players[0].start, 0, 0]


def test_a_piggy_back_is_bad_luck(strategy):
    player, *_ = review(strategy, [move(pigs((50, 20, 30)), ROLL, "piggyback")]).players
    assert (player.luck, player.absence) == (pytest.approx(-player.start), 0)


@pytest.mark.parametrize("seats", [2, 3, 8])
@pytest.mark.parametrize("total", [0, 25])
def test_the_luck_of_a_throw_averages_zero_at_any_table(strategy, seats, total):
    state = pigs(tuple(range(10, 10 + 7 * seats, 7)), total=total)
    lucks = {
        outcome: review(strategy, [move(state, ROLL, outcome)]).players[0].luck for outcome in outcome_chances(True)
    }
    average = sum(chance * lucks[outcome] for outcome, chance in outcome_chances(True).items())
    # A turn's first throw also carries what looking ahead corrects in the model's chance.
    assert average == pytest.approx(0, abs=1e-6 if total or seats == 2 else 0.01)


def test_staying_at_a_full_table_is_no_luck(strategy):
    assert review(strategy, [move(pigs((50, 20, 30), total=20), STAY)]).players[0].luck == pytest.approx(0, abs=1e-6)


def test_a_game_without_a_move_has_an_empty_review(strategy):
    assert review(strategy, []) == (False, (), ())


def test_there_is_no_review_until_the_table_is_ready(unsolved):
    strategy = unsolved["chickens"]
    steps = list(play(strategy, strategy.rules.start(500, frozenset(), 2, 0), [Level.STEADY] * 2, SeededDice(1)))
    assert review(strategy, steps) is None
