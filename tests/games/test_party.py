import random
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.games.dice import KeyedDice, SeededDice
from bot.games.party import MAX_GUESTS, Party, Stayed, worth
from bot.games.pigs import OINKER, PIGGYBACK, POINTS
from bot.games.rules import ROLL, STAY, IllegalMove
from bot.tables.results import places

PARTY = Party()
THROWS = (*POINTS, OINKER)
ONE, FIVE, TWENTY, SIXTY, PIG_OUT = "dot+dot", "dot+trotter", "trotter+trotter", "jowler+jowler", "dot+plain"


def party(*scores, target=100):
    return replace(PARTY.start(target, frozenset(), len(scores), 0), scores=scores)


def play(state, *moves):
    """A number is a seat that stays, and a text is a throw."""
    for move in moves:
        state = PARTY.stay(state, move) if isinstance(move, int) else PARTY.apply(state, ROLL, move)[0]
    return state


class TestARound:
    @pytest.mark.parametrize("throw", THROWS)
    def test_every_throw_for_every_choice_of_who_stays_before_it(self, throw):
        for stays in product((False, True), repeat=3):
            stayers = [seat for seat in range(3) if stays[seat]]
            before = play(party(10, 20, 30, 1), FIVE, *stayers)
            after = play(before, throw)
            wiped = [0 if throw == OINKER and not stayed else 1 for stayed in (*stays, False)]
            assert after.scores == tuple(score * kept for score, kept in zip(before.scores, wiped, strict=True))
            assert before.scores == (10 + 5 * stays[0], 20 + 5 * stays[1], 30 + 5 * stays[2], 1)
            if POINTS.get(throw):
                assert (after.turn, after.total, after.round.still_in) == (0, 5 + POINTS[throw], before.round.still_in)
            else:
                assert (after.turn, after.total, after.round.still_in) == (1, 0, (0, 1, 2, 3))
                assert (after.last_round.busted, after.last_round.total) == (True, 5)
                assert after.last_round.still_in == before.round.still_in

    def test_it_ends_when_everyone_has_stayed(self):
        state = play(party(0, 0), FIVE, 1, TWENTY, 0)
        assert (state.scores, state.turn, state.total, state.round.still_in) == ((25, 5), 1, 0, (0, 1))
        assert (state.last_round.stays, state.last_round.busted) == ((Stayed(1, 5), Stayed(0, 25)), False)

    @pytest.mark.parametrize("moves", [(0,), (FIVE, 0, 0), (FIVE, 0, FIVE, 0), (FIVE, PIG_OUT, 0), (FIVE, 2)])
    def test_a_stay_needs_a_seat_that_is_in_and_something_to_bank(self, moves):
        state = play(party(0, 0), *moves[:-1])
        with pytest.raises(IllegalMove):
            play(state, moves[-1])

    @pytest.mark.parametrize(("action", "outcome"), [(ROLL, PIGGYBACK), (ROLL, ""), (ROLL, f"{ONE} {ONE}"), (STAY, "")])
    def test_nothing_else_is_thrown(self, action, outcome):
        with pytest.raises(IllegalMove):
            PARTY.apply(party(0, 0), action, outcome)

    def test_the_ticket_of_a_piggy_back_gives_two_pigs(self):
        assert PARTY.draw(party(0, 0), ROLL, KeyedDice(bytes(range(32)), 2949)) == "plain+razorback"
        assert PIGGYBACK not in PARTY.odds(party(0, 0), ROLL)


class TestTheEnd:
    @pytest.mark.parametrize("target", PARTY.targets)
    def test_it_comes_with_the_throw_that_reaches_the_target_from_every_score(self, target):
        for score, throw in product(range(1, target), {points: t for t, points in POINTS.items() if points}.values()):
            state = play(party(0, score, target=target), throw)
            reached = score + POINTS[throw] >= target
            assert (state.winner, state.scores[0]) == ((1, POINTS[throw]) if reached else (None, 0))

    def test_someone_who_stayed_is_not_carried_to_the_target(self):
        state = play(party(98, 70, 60), ONE, 0, TWENTY)
        assert state.winner is None
        assert (play(state, TWENTY).scores, places(play(state, TWENTY))) == ((99, 111, 101), (3, 1, 2))

    def test_every_pair_of_throws_in_a_tie_break(self):
        tied = play(party(95, 94, 95), TWENTY)
        assert (tied.tied, tied.winner) == ((0, 2), None)
        for first, second in product(THROWS, repeat=2):
            state, (one, other) = play(tied, f"{first} {second}"), (POINTS.get(first, 0), POINTS.get(second, 0))
            assert state.scores == (115, 114, 115)
            assert (state.winner, state.tied) == ((None, (0, 2)) if one == other else (0 if one > other else 2, ()))

    def test_only_the_best_of_a_tie_break_throw_again(self):
        state = play(party(0, 0, 0, target=50), SIXTY, f"{FIVE} {ONE} {FIVE}")
        assert state.tied == (0, 2)
        assert places(play(state, f"{OINKER} {ONE}")) == (2, 2, 1)

    def test_a_tie_break_takes_no_stay_and_no_newcomer(self):
        state = play(party(0, 0, target=50), SIXTY)
        for move in (lambda: PARTY.stay(state, 0), lambda: PARTY.join(state), lambda: play(state, ONE)):
            with pytest.raises(IllegalMove):
                move()


class TestComingAndGoing:
    def test_a_latecomer_is_in_from_the_next_round_at_nothing(self):
        state = PARTY.join(play(party(0, 0), FIVE))
        assert (state.scores, state.may_stay(2)) == ((0, 0, 0), False)
        state = play(state, FIVE, 0, 1)
        assert state.round.still_in == (0, 1, 2)
        assert play(state, ONE, 2).scores == (10, 10, 1)

    def test_a_round_that_has_had_no_throw_is_the_next(self):
        assert PARTY.join(play(party(0, 0), PIG_OUT)).round.still_in == (0, 1, 2)

    def test_there_is_room_for_a_hundred(self):
        full = PARTY.join(party(*[0] * (MAX_GUESTS - 1)))
        with pytest.raises(IllegalMove):
            PARTY.join(full)

    def test_the_round_ends_when_the_last_one_in_leaves(self):
        state = PARTY.remove(play(party(0, 0, 0), FIVE, 0, 1), 2)
        assert (state.turn, state.scores, state.round.still_in) == (1, (5, 5, 0), (0, 1))

    def test_the_last_one_left_wins(self):
        assert PARTY.remove(play(party(0, 50), FIVE), 1).winner == 0

    def test_leaving_a_tie_break_gives_it_up(self):
        state = play(party(90, 90, 90, 0), TWENTY)
        assert PARTY.remove(state, 3).tied == (0, 1, 2)
        assert PARTY.remove(PARTY.remove(state, 0), 2).winner == 1


def test_every_run_of_four_rounds_ends_the_party_at_the_third_idle_one_in_a_row():
    rounds = {
        "idle": lambda state: play(state, ONE, PIG_OUT),
        "no chance": lambda state: play(state, PIG_OUT),
        "stay": lambda state: play(state, ONE, 0, PIG_OUT),
        "join": lambda state: play(PARTY.join(play(state, ONE)), PIG_OUT),
        "press": lambda state: play(PARTY.attend(state), PIG_OUT),
    }
    for run in product(rounds, repeat=4):
        state, counted = party(0, 0), []
        for name in run:
            state = rounds[name](state)
            counted += [name] if name != "no chance" else []
            assert state.deserted == (counted[-3:] == ["idle"] * 3)
            if state.deserted:
                assert (state.winner, PARTY.actions(state)) == (None, ())
                break


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), people=st.integers(2, MAX_GUESTS), target=st.sampled_from(PARTY.targets))
def test_a_random_party_agrees_with_a_plain_ledger_and_has_one_winner(seed, people, target):  # noqa: C901
    chance, dice, state = random.Random(seed), SeededDice(seed), party(*[0] * people, target=target)
    banked, held = [0] * people, dict.fromkeys(range(people), 0)  # held: by each seat that is in

    def end_round():
        held.clear()
        held.update({seat: 0 for seat in range(len(banked)) if seat not in state.out})

    while not (state.over or state.tied):
        assert (state.scores, state.round.still_in) == (tuple(banked), tuple(held))
        throw = PARTY.draw(state, ROLL, dice)
        state = play(PARTY.attend(state), throw)
        for seat in held:
            held[seat] += worth(throw)
            banked[seat] *= throw != OINKER
        if not worth(throw):
            end_round()
        elif any(banked[seat] + points >= target for seat, points in held.items()):
            banked = [score + held.get(seat, 0) for seat, score in enumerate(banked)]
        else:
            if len(banked) < MAX_GUESTS and chance.random() < 0.1:
                state, banked = PARTY.join(state), [*banked, 0]
            for seat in [seat for seat in held if chance.random() < 0.3]:
                if len(state.playing) > 2 and chance.random() < 0.02:
                    state = PARTY.remove(state, seat)
                    del held[seat]
                else:
                    state = play(state, seat)
                    banked[seat] += held.pop(seat)
            if not held:
                end_round()
    while state.tied:
        state = play(state, " ".join(PARTY.draw(state, ROLL, dice) for _ in state.tied))
    assert state.scores == tuple(banked)
    assert banked[state.winner] == max(banked) >= target
    assert places(state).count(1) == 1
