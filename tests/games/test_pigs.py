from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from bot.games.dice import KeyedDice, SeededDice
from bot.games.pigs import Pigs, outcome_chances
from bot.games.rules import CONTINUE, ROLL, STAY, Event, Happened, IllegalMove, default_house
from tests.support.chi_square import fits

PIGS = Pigs()
TIMES_SEEN = {"dot": 3607, "plain": 4180, "razorback": 2674, "trotter": 1057, "snouter": 363, "jowler": 73}
# Rows are the first pig and columns the second, both in the order above.
SCORES = (
    (1, 0, 5, 5, 10, 15),
    (0, 1, 5, 5, 10, 15),
    (5, 5, 20, 10, 15, 20),
    (5, 5, 10, 20, 15, 20),
    (10, 10, 15, 15, 40, 25),
    (15, 15, 20, 20, 25, 60),
)
SCORE_OF = {
    f"{first}+{second}": SCORES[row][column]
    for (row, first), (column, second) in product(enumerate(TIMES_SEEN), repeat=2)
}
KERNS_THROWS = {"oinker": 23, 0: 1279, 1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1}


def game(*scores, total=0, piggyback=True, target=100):
    state = PIGS.start(target, frozenset({"piggyback"} if piggyback else ()), len(scores), 0)
    return replace(state, scores=scores, total=total)


class Loaded:
    def __init__(self, *numbers):
        self._numbers = iter(numbers)

    def below(self, limit):
        return next(self._numbers)


def test_the_standard_game_is_to_100_with_piggy_back():
    assert (PIGS.default_target, tuple(PIGS.targets)) == (100, (50, 100, 200))
    assert default_house(PIGS.house_rules) == {"piggyback"}


@pytest.mark.parametrize("outcome", [outcome for outcome, score in SCORE_OF.items() if score])
def test_a_scoring_throw_adds_to_the_turn_total(outcome):
    after, events = PIGS.apply(game(10, 0, total=7), ROLL, outcome)
    assert after == game(10, 0, total=7 + SCORE_OF[outcome])
    assert events == (Event(Happened.SCORED, 0, SCORE_OF[outcome], outcome),)


@pytest.mark.parametrize("outcome", ["dot+plain", "plain+dot"])
def test_a_pig_out_loses_the_turn_total(outcome):
    after, events = PIGS.apply(game(30, 9, total=12), ROLL, outcome)
    assert (after.scores, after.total, after.seat) == ((30, 9), 0, 1)
    assert events == (Event(Happened.BUSTED, 0, 12, outcome),)


def test_an_oinker_loses_the_banked_points_too():
    after, events = PIGS.apply(game(30, 9, total=12), ROLL, "oinker")
    assert (after.scores, after.total, after.seat) == ((0, 9), 0, 1)
    assert events == (Event(Happened.BUSTED, 0, 42, "oinker"),)


def test_a_piggy_back_puts_the_player_out():
    after, _ = PIGS.apply(game(30, 9, 5, total=12), ROLL, "piggyback")
    assert (after.playing, after.total, after.seat, after.winner) == ((1, 2), 0, 1, None)


def test_a_piggy_back_between_two_hands_the_other_the_game():
    assert PIGS.apply(game(99, 0), ROLL, "piggyback")[0].winner == 1


def test_staying_banks_the_total_and_passes_the_turn():
    after, events = PIGS.apply(game(30, 9, total=12), STAY, "")
    assert (after.scores, after.total, after.seat) == ((42, 9), 0, 1)
    assert events == (Event(Happened.BANKED, 0, 12),)


@pytest.mark.parametrize("target", [50, 100, 200])
def test_reaching_the_target_wins_without_a_stay(target):
    short, _ = PIGS.apply(game(target - 12, 0, total=10, target=target), ROLL, "dot+dot")
    won, events = PIGS.apply(short, ROLL, "dot+dot")
    assert short.winner is None
    assert (won.winner, won.scores) == (0, (target, 0))
    assert events[-1] == Event(Happened.WON, 0, 12)


@pytest.mark.parametrize(
    ("state", "action", "outcome"),
    [
        (game(0, 0), STAY, ""),
        (game(0, 0), CONTINUE, "dot+dot"),
        (game(0, 0), ROLL, "dot"),
        (game(0, 0, total=5), STAY, "dot+dot"),
        (game(0, 0, piggyback=False), ROLL, "piggyback"),
    ],
)
def test_what_cannot_happen_is_illegal(state, action, outcome):
    with pytest.raises(IllegalMove):
        PIGS.apply(state, action, outcome)


@pytest.mark.parametrize("piggyback", [True, False])
def test_the_odds_are_two_independent_pigs_unless_they_touch(piggyback):
    touching = {"oinker": 23 / 6000} | ({"piggyback": 1 / 10_000} if piggyback else {})
    apart = {
        f"{first}+{second}": (1 - sum(touching.values())) * TIMES_SEEN[first] * TIMES_SEEN[second] / 11_954**2
        for first, second in product(TIMES_SEEN, repeat=2)
    }
    assert outcome_chances(piggyback) == pytest.approx(touching | apart)
    bust = sum(touching.values()) + 2 * apart["dot+plain"]
    assert PIGS.bust_chance(game(0, 0, piggyback=piggyback), ROLL) == pytest.approx(bust)


@pytest.mark.parametrize("piggyback", [True, False])
def test_the_first_draw_gives_touching_pigs_exactly_their_share(piggyback):
    state = game(0, 0, piggyback=piggyback)
    drawn = Counter(PIGS.draw(state, ROLL, Loaded(ticket, 0, 0)) for ticket in range(30_000))
    assert (drawn["oinker"], drawn["piggyback"]) == (30_000 * 23 // 6000, 3 if piggyback else 0)


def test_each_position_is_drawn_as_often_as_it_was_seen():
    state = game(0, 0)
    drawn = [PIGS.draw(state, ROLL, Loaded(29_999, number, 11_953 - number)).split("+") for number in range(11_954)]
    assert Counter(first for first, _ in drawn) == Counter(second for _, second in drawn) == TIMES_SEEN


def test_simulated_pigs_fit_kerns_table_of_scores():
    state, dice, size = game(0, 0, piggyback=False), SeededDice(1), 200_000
    outcomes = (PIGS.draw(state, ROLL, dice) for _ in range(size))
    simulated = {score: n / size for score, n in Counter(SCORE_OF.get(o, o) for o in outcomes).items()}
    assert fits(KERNS_THROWS, simulated)


def test_pigs_that_lie_down_less_often_would_not_fit_kerns_table():
    """Shows that the test above can fail."""
    seen, chances = TIMES_SEEN | {"dot": 3000, "plain": 3000}, Counter({"oinker": 23 / 6000})
    for first, second in product(seen, repeat=2):
        chances[SCORE_OF[f"{first}+{second}"]] += 5977 / 6000 * seen[first] * seen[second] / sum(seen.values()) ** 2
    assert not fits(KERNS_THROWS, chances)


def test_pigs_thrown_with_a_secret_fit_the_stated_odds():
    state = game(0, 0)
    thrown = Counter(PIGS.draw(state, ROLL, KeyedDice(bytes(32), counter)) for counter in range(20_000))
    assert fits(thrown, outcome_chances(True))


@pytest.mark.parametrize(
    ("kind", "outcomes"),
    [
        ("sider", {"dot+dot", "plain+plain"}),
        ("pig_out", {"dot+plain", "plain+dot"}),
        ("trotter", {"trotter+dot", "dot+trotter", "trotter+plain", "plain+trotter"}),
        ("trotter+trotter", {"trotter+trotter"}),
        ("jowler+razorback", {"jowler+razorback", "razorback+jowler"}),
        ("oinker", {"oinker"}),
    ],
)
def test_throws_with_one_name_share_a_kind_and_a_rarity(kind, outcomes):
    chances = outcome_chances(True)
    assert {outcome for outcome in chances if PIGS.kind_of(outcome) == kind} == outcomes
    assert PIGS.rarity(min(outcomes)) == pytest.approx(sum(map(chances.get, outcomes)))
