import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.games.rules import State
from bot.tables.results import ONE_SERVER_IN, START_RATING, ThrowCount, places, rate, summarize, unlikely_counts
from tests.support.sitting import BOB, Sitting
from tests.support.variants import every_variant, short_target

fields = st.lists(st.tuples(st.floats(500, 2500), st.integers(1, 8)), min_size=2, max_size=8)


def gains(ratings, place_of):
    return {seat: after - before for seat, (before, after) in rate(ratings, place_of).items()}


def summary(sitting):
    return summarize(sitting.empty, sitting.entries)


@pytest.mark.parametrize(
    ("scores", "winner", "out", "expected"),
    [
        ((40, 100, 70), 1, (), (3, 1, 2)),
        ((40, 100, 40, 10), 1, (), (2, 1, 2, 4)),
        ((100, 100), 1, (), (2, 1)),
        ((90, 100, 0), 1, (0,), (3, 1, 2)),
        ((90, 0, 10), 1, (0, 2), (3, 1, 2)),
    ],
    ids=["by score", "shared", "a tie has one winner", "leavers last", "the first to leave last of all"],
)
def test_places(scores, winner, out, expected):
    assert places(State(target=100, house=frozenset(), scores=scores, seat=0, winner=winner, out=out)) == expected


def test_two_newcomers_move_eight_points_from_1500():
    assert rate({0: START_RATING, 1: START_RATING}, (2, 1)) == {0: (1500, 1492), 1: (1500, 1508)}


def test_400_points_make_a_ten_to_one_favourite():
    assert gains({0: 1900, 1: 1500}, (1, 2))[0] == pytest.approx(16 / 11)
    assert gains({0: 1900, 1: 1500}, (2, 1))[1] == pytest.approx(160 / 11)


def test_k_is_shared_among_the_rivals():
    assert gains(dict.fromkeys(range(5), 1500), (1, 2, 3, 4, 5)) == {0: 8, 1: 4, 2: 0, 3: -4, 4: -8}


def test_a_shared_place_is_a_draw():
    assert gains(dict.fromkeys(range(3), 1500), (1, 2, 2)) == {0: 8, 1: -4, 2: -4}


def test_computers_count_for_nothing_even_when_they_win():
    assert gains({1: 1500, 3: 1500}, (1, 4, 3, 2)) == {1: -8, 3: 8}


def test_one_person_among_computers_is_not_rated():
    assert rate({0: 1500}, (1, 2, 3)) == {}


@given(fields)
def test_ratings_are_zero_sum_and_move_by_16_at_most(field):
    ratings, place_of = zip(*field, strict=True)
    moved = gains(dict(enumerate(ratings)), place_of).values()
    assert sum(moved) == pytest.approx(0, abs=1e-9)
    assert max(map(abs, moved)) <= 16


@given(fields)
def test_an_outright_winner_always_gains(field):
    ratings, place_of = zip(*field, strict=True)
    assert gains(dict(enumerate(ratings)), (0, *place_of[1:]))[0] > 0


def test_the_best_turn_is_the_most_that_was_banked_not_the_most_that_was_held():
    sitting = Sitting().script(
        "roll snouter+dot", "stay", "roll jowler+jowler", "roll dot+plain", "roll dot+dot", "stay"
    )
    assert summary(sitting).best_turns == {0: 10}


def test_a_turn_banked_by_the_timer_or_by_winning_counts():
    sitting = Sitting(target=50).script("roll snouter+dot").time_up().script("roll jowler+jowler")
    assert summary(sitting).best_turns == {0: 10, 1: 60}


def test_a_continued_turn_counts_whole():
    sitting = Sitting("chickens").script("roll 1234445", "stay:444", "continue 1236", "stay:1")
    assert summary(sitting).best_turns == {0: 400, 1: 500}


def test_each_player_has_their_own_rarest_throw():
    sitting = Sitting().script("roll dot+dot", "roll snouter+snouter", "roll dot+plain", "roll oinker").leave(BOB)
    rarest = summary(sitting).rarest
    assert (rarest[0].outcome, rarest[1].outcome) == ("snouter+snouter", "oinker")
    assert rarest[1].chance == pytest.approx(23 / 6000)


def test_expected_busts_follow_the_number_of_dice_thrown():
    busts = summary(Sitting("chickens").script("roll 1234445", "roll:14445 23")).throws["bust"]
    assert busts == pytest.approx((1, 2520 / 6**7 + 16 / 36))


@every_variant
def test_every_throw_is_counted_once_as_seen_and_once_as_expected(rules, house):
    sitting = Sitting(rules.key, people=3, target=short_target(rules), **house).start().play_at_random(mishaps=0.05)
    seen, expected = map(sum, zip(*summary(sitting).throws.values(), strict=True))
    assert seen == sitting.table.throws == pytest.approx(expected)


def test_a_game_without_a_throw_has_an_empty_summary():
    assert summary(Sitting().start().leave(BOB)) == ({}, {}, {})


@pytest.mark.parametrize(("throws", "chance"), [(1, 0.5), (10, 0.001), (200, 0.2), (1000, 0.004), (1000, 0.5)])
def test_fair_throws_are_called_unlikely_in_fewer_servers_than_is_claimed(throws, chance):
    def counts(seen):
        return {"this": ThrowCount(seen, throws * chance), "other": ThrowCount(throws - seen, throws * (1 - chance))}

    alarms = [seen for seen in range(throws + 1) if unlikely_counts(counts(seen))]
    assert sum(math.comb(throws, k) * chance**k * (1 - chance) ** (throws - k) for k in alarms) < 1 / ONE_SERVER_IN
    assert (throws in alarms) == (throws > 1)
