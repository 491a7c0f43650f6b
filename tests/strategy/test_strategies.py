"""What the Strategy protocol promises, in every kind of state."""

import random
from dataclasses import replace

import pytest

from bot.games.chickens import Chickens, ChickensState, dice_thrown, rolls
from bot.games.dice import SeededDice
from bot.games.pigs import outcome_chances
from bot.games.rules import CONTINUE, ROLL, STAY, Action, State
from bot.strategy.chickens.race import opening_chance
from bot.strategy.tournament import Score, match, play
from bot.tables.players import Level

HOT, FINAL = "hot_dice", "final_round"
GAMES = [
    ("pigs", 50, ()),
    ("pigs", 100, ("piggyback",)),
    ("pigs", 200, ()),
    ("chickens", 500, ()),
    ("chickens", 1234, (HOT,)),
    ("chickens", 10_000, ()),
    ("chickens", 12_001, (HOT,)),
    ("chickens", 500, (HOT, FINAL)),
    ("chickens", 2025, (FINAL,)),
]


def chickens(scores, house=(), target=10_000, seat=0, **rest):
    return ChickensState(target=target, house=frozenset(house), scores=scores, seat=seat, **rest)


def pigs(scores, seat=0, **rest):
    return State(target=100, house=frozenset(), scores=scores, seat=seat, **rest)


def wander(rules, state, seed):
    """Every state of a game of random moves, timeouts and departures."""
    chance, dice = random.Random(seed), SeededDice(seed)
    yield state
    while state.winner is None:
        if (mishap := chance.random()) < 0.02:
            state = rules.remove(state, chance.choice(state.playing)) if mishap < 0.01 else rules.skip(state)
        else:
            action = chance.choice(rules.actions(state))
            state, _ = rules.apply(state, action, rules.draw(state, action, dice) if action.throws else "")
        yield state


def assert_sound(strategy, state):
    chances, values, actions = strategy.chances(state), strategy.values(state), strategy.rules.actions(state)
    assert len(chances) == len(state.scores)
    assert sum(chances) == pytest.approx(1)
    assert all(0 <= chance <= 1 for chance in (*chances, *values.values()))
    assert not any(chances[seat] for seat in state.out)
    assert tuple(values) == actions
    if state.winner is not None:
        assert chances[state.winner] == 1
        return
    assert all(strategy.choose(state, level) in actions for level in Level)
    assert values[strategy.choose(state, Level.PERFECT)] == pytest.approx(max(values.values()), abs=1e-6)
    if state.total or getattr(state, "roll", "") or strategy.exact(state):
        assert chances[state.seat] == pytest.approx(max(values.values()), abs=1e-5)


@pytest.mark.parametrize("seats", [2, 3, 8])
@pytest.mark.parametrize(("game", "target", "house"), GAMES)
def test_every_state_of_a_disorderly_game_has_sound_answers(solved, game, target, house, seats):
    strategy = solved(game, house, target)
    for seed in range(4 if seats == 2 or target < 5000 else 1):
        for state in wander(strategy.rules, strategy.rules.start(target, frozenset(house), seats, seed % seats), seed):
            assert_sound(strategy, state)


@pytest.mark.parametrize("house", [(HOT,), (HOT, FINAL)])
@pytest.mark.parametrize(
    "state",
    [
        chickens((0, 99_950), target=100_000, total=30_000, roll="115"),
        chickens((99_000, 0), target=100_000, total=50, roll="122346"),
        chickens((40_000, 60_000, 0), target=100_000, pot=25_000, pot_dice=7),
        chickens((9950, 9000), pot=9000, pot_dice=1),
        chickens((99_950, *[0] * 6, 99_950), target=100_000, pot=99_950, pot_dice=7),
        chickens((0, *[99_950] * 7), target=100_000, total=97_000, roll="1111111"),
    ],
)
def test_extreme_positions_have_sound_answers(solved, state, house):
    assert_sound(solved("chickens", house), replace(state, house=frozenset(house)))


@pytest.mark.parametrize(("game", "house"), [("pigs", ("piggyback",)), ("chickens", ()), ("chickens", (HOT,))])
def test_an_exact_value_is_the_average_of_what_the_rules_make_of_it(solved, game, house):
    strategy = solved(game, house)
    rules = strategy.rules

    def outcomes(state, action):
        if game == "pigs":
            return outcome_chances(True)
        dice = dice_thrown(state, action)
        return {roll: ways / 6**dice for roll, ways in rolls(dice).items()}

    start = rules.start(rules.default_target, frozenset(house), 2, 0)
    for step in list(play(strategy, start, [Level.PERFECT] * 2, SeededDice(3)))[::3]:
        state = step.before
        for action, value in strategy.values(state).items():
            average = sum(
                chance * strategy.chances(rules.apply(state, action, outcome)[0])[state.seat]
                for outcome, chance in (outcomes(state, action) if action.throws else {"": 1}).items()
            )
            assert value == pytest.approx(average, abs=0.00003)


@pytest.mark.parametrize(
    ("game", "state", "exact"),
    [
        ("pigs", pigs((0, 0)), True),
        ("pigs", pigs((0, 0, 0)), False),
        ("pigs", pigs((0, 0, 0), out=(1,)), True),
        ("chickens", chickens((0, 0)), True),
        ("chickens", chickens((0, 0, 0)), False),
        ("chickens", chickens((0, 0), [FINAL]), False),
        ("chickens", chickens((0, 50), target=10_001), False),
        ("chickens", chickens((50, 50), target=10_001), True),
        ("chickens", chickens((90_000, 0, 95_000), target=100_000, out=(1,)), True),
    ],
)
def test_only_two_players_within_the_solution_are_exact(unsolved, game, state, exact):
    assert unsolved[game].exact(state) is exact


def test_until_the_solution_is_ready_there_are_no_chances_and_the_rule_of_thumb_plays(unsolved):
    strategy = unsolved["chickens"]
    assert not strategy.ready(10_000, frozenset())
    for step in play(strategy, chickens((0, 0)), [Level.PERFECT] * 2, SeededDice(1)):
        assert step.action == strategy.choose(step.before, Level.STEADY)
        assert strategy.chances(step.before) is None
        assert strategy.values(step.before) is None


def test_a_finished_game_has_no_move(unsolved):
    with pytest.raises(ValueError, match="game is over"):
        unsolved["pigs"].choose(pigs((100, 0), winner=0), Level.STEADY)


def test_a_target_between_steps_plays_as_the_next_step_up(solved):
    strategy = solved("chickens")
    assert strategy.chances(chickens((0, 0), target=951)) == strategy.chances(chickens((0, 0), target=1000))


def test_a_seat_that_is_out_does_not_count(solved):
    strategy = solved("pigs")
    first, _, last = strategy.chances(pigs((30, 99, 50), out=(1,), total=10))
    assert (first, last) == pytest.approx(strategy.chances(pigs((30, 50), total=10)))


def test_at_a_level_table_the_earlier_turn_is_the_better(solved):
    chances = solved("pigs").chances(pigs((0, 0, 0, 0), seat=2))
    assert chances[2] > chances[3] > chances[0] > chances[1]


def test_a_lead_and_the_first_move_count_for_less_in_a_longer_game(solved):
    strategy = solved("chickens")
    for scores in ((0, 0), (2000, 0)):
        short, longer, longest = (strategy.chances(chickens(scores, target=n))[0] for n in (10_000, 20_000, 100_000))
        assert short > longer > longest > 0.5


@pytest.mark.parametrize("house", [frozenset(), frozenset({HOT})])
def test_half_the_solution_estimates_the_other_half(solved, house):
    solution = solved("chickens", house).fetch(10_000, house).solution
    needs = [(need, rival) for need in range(1, 201, 3) for rival in range(1, 201, 3) if max(need, rival) > 100]
    errors = [abs(opening_chance(solution[:100], *pair) - opening_chance(solution, *pair)) for pair in needs]
    assert sum(errors) / len(errors) < 0.02


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize(("total", "throws"), [(400, True), (450, False)], ids=["a tie", "ahead"])
def test_the_last_player_of_a_final_round_stays_only_when_ahead(solved, level, total, throws):
    state = chickens((9500, 10_000), [FINAL], total=total, roll="1234", last_turns=(0,), bank_order=(0, 1))
    assert solved("chickens").choose(state, level).throws is throws


def test_the_last_player_of_a_final_round_has_the_chance_of_the_chase(solved):
    strategy = solved("chickens")
    needing_a_one = chickens((9500, 10_000), [FINAL], total=350, roll="12", last_turns=(0,), bank_order=(0, 1))
    assert strategy.chances(needing_a_one) == pytest.approx((1 / 6, 5 / 6))
    out_of_reach = chickens((7000, 10_000), [FINAL], pot=2000, pot_dice=4, last_turns=(0,), bank_order=(0, 1))
    assert strategy.choose(out_of_reach, Level.PERFECT) == CONTINUE


def test_reaching_the_target_before_a_final_round_is_not_yet_a_win(solved):
    strategy = solved("chickens")
    close, clear = (chickens((9900, rival), [FINAL], roll="1223346") for rival in (9950, 2000))
    assert strategy.values(close)[Action.parse("stay:1")] < 0.1
    assert strategy.choose(close, Level.PERFECT).throws
    assert strategy.values(clear)[Action.parse("stay:1")] == pytest.approx(1)


def test_each_chaser_of_a_final_round_has_to_pass_the_one_before(solved):
    state = chickens((10_000, 9900, 9900, 9900), [FINAL], pot=400, pot_dice=4, last_turns=(1, 2, 3), bank_order=(0,))
    played_out = (0, 0.21, 0.32, 0.46)  # in 1,000 games
    assert solved("chickens").chances(replace(state, seat=1)) == pytest.approx(played_out, abs=0.04)


def test_banking_a_huge_total_far_from_the_target_is_never_worse_than_a_smaller_one(solved):
    start = Chickens().start(100_000, frozenset(), 2, 0)
    states = [replace(start, total=total, roll="1234") for total in (5000, 9000, 15_000, 30_000)]
    staying = [solved("chickens").values(state)[Action.parse("stay:1")] for state in states]
    assert staying == sorted(staying)


def test_when_the_leader_leaves_a_final_round_the_best_score_left_leads(solved):
    state = chickens((1000, 8000, 10_000), [FINAL], last_turns=(0, 1), bank_order=(0, 1, 2))
    assert solved("chickens").chances(Chickens().remove(state, 2)) == pytest.approx((0, 1, 0))


@pytest.mark.parametrize(
    ("state", "moves"),
    [
        (pigs((0, 0), total=5), (ROLL, ROLL, ROLL)),
        (pigs((0, 0), total=22), (STAY, ROLL, ROLL)),
        (pigs((0, 0), total=23), (STAY, STAY, STAY)),
        (pigs((10, 80), total=30), (STAY, STAY, ROLL)),
        (pigs((23, 98), total=25), (STAY, ROLL, ROLL)),
    ],
)
def test_each_level_has_its_own_way_with_pigs(solved, state, moves):
    assert tuple(solved("pigs").choose(state, level) for level in Level) == moves


def test_only_the_beginner_turns_down_a_rich_offer(solved):
    offer = chickens((0, 1000), pot=1000, pot_dice=4)
    assert [solved("chickens").choose(offer, level) for level in Level] == [ROLL, CONTINUE, CONTINUE]


@pytest.mark.parametrize(("game", "target"), [("pigs", 50), ("chickens", 3000)])
@pytest.mark.parametrize("level", [Level.STEADY, Level.PERFECT])
def test_the_stronger_levels_beat_the_beginner(solved, game, target, level):
    score = match(solved(game, (), target), target, frozenset(), [level, Level.BEGINNER], games=500, seed=1)
    assert score.rate - score.margin > 0.5


def test_the_margin_of_a_score():
    assert Score(5000, 10_000).margin == pytest.approx(0.0098, abs=0.00001)
    assert Score(10, 10).margin == pytest.approx((1 - 0.7225) / 2, abs=0.0001)
