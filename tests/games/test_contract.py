"""What the rest of the bot relies on, for every game in the catalog and every set of its house rules."""

import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.games.dice import SeededDice
from bot.games.rules import MAX_SEATS, MIN_SEATS, ROLL, Action, Happened, IllegalMove, Step, Verb
from bot.tables.entries import Op
from tests.support.chi_square import fits
from tests.support.variants import every_variant, short_target

pytestmark = every_variant
LONGEST_GAME = 5000  # steps
games = st.tuples(st.integers(MIN_SEATS, MAX_SEATS), st.integers(0, 2**32))
few = settings(max_examples=15)


def start(rules, house, seats=2, first=0):
    return rules.start(short_target(rules), frozenset(filter(house.get, house)), seats, first)


def random_game(rules, house, seats, seed):
    """Each step with its events. Now and then a turn is passed or a player leaves."""

    def walk(state):
        while state.winner is None:
            action, outcome, events, luck = None, "", (), chance.random()
            if luck < 0.01:
                after = rules.remove(state, chance.choice(state.playing))
            elif luck < 0.03:
                after = rules.skip(state)
            else:
                action = chance.choice(rules.actions(state))
                outcome = rules.draw(state, action, dice) if action.throws else ""
                after, events = rules.apply(state, action, outcome)
            yield Step(state, after, action, outcome, True), events
            state = after

    chance, dice = random.Random(seed), SeededDice(seed + 1)
    return list(islice(walk(start(rules, house, seats, seed % seats)), LONGEST_GAME))


def test_a_game_starts_level_with_a_roll_by_the_first_player(rules, house):
    state = start(rules, house, seats=3, first=2)
    assert (state.scores, state.seat, state.total, state.playing) == ((0, 0, 0), 2, 0, (0, 1, 2))
    assert rules.actions(state) == (ROLL,)
    assert rules.default_target in rules.targets


@few
@given(games)
def test_a_game_ends_with_a_winner_who_is_still_in_and_not_behind(rules, house, game):
    end = random_game(rules, house, *game)[-1][0].after
    assert end.winner in end.playing
    assert end.scores[end.winner] == max(end.scores[seat] for seat in end.playing)
    assert end.scores[end.winner] >= end.target or end.out
    assert (rules.actions(end), end.total) == ((), 0)
    with pytest.raises(IllegalMove):
        rules.apply(end, ROLL, rules.draw(start(rules, house), ROLL, SeededDice(0)))


@few
@given(games)
def test_play_goes_round_in_seat_order_and_nobody_stays_before_rolling(rules, house, game):
    for (before, after, *_), _ in random_game(rules, house, *game)[:-1]:
        later = [seat for seat in after.playing if seat > before.seat]
        if after.turn == before.turn:
            assert after.seat == before.seat
        else:
            assert (after.turn, after.seat, after.total) == (before.turn + 1, (later or after.playing)[0], 0)
            assert all(action.throws for action in rules.actions(after))
        assert after.seat in after.playing


@few
@given(games)
def test_a_step_changes_only_the_movers_score_and_its_events_say_by_how_much(rules, house, game):
    for (before, after, *_), events in random_game(rules, house, *game):
        gain = after.scores[before.seat] - before.scores[before.seat]
        assert after.scores == before.scores_with(after.scores[before.seat])
        assert max(gain, 0) == sum(event.points for event in events if event.kind in (Happened.BANKED, Happened.WON))
        assert gain >= 0 or events[-1].kind is Happened.BUSTED
        assert min(after.scores) >= 0
        assert {event.seat for event in events} <= {before.seat}


@few
@given(games)
def test_the_same_move_gives_the_same_hashable_state(rules, house, game):
    for (before, after, action, outcome, _), events in random_game(rules, house, *game):
        if action:
            assert {rules.apply(before, Action.parse(action.token), outcome)} == {(after, events)}


@few
@given(games)
def test_actions_are_distinct_fit_a_menu_and_are_not_the_tables_own(rules, house, game):
    for (before, *_), _ in random_game(rules, house, *game):
        actions = rules.actions(before)
        tokens = {action.token for action in actions}
        assert 0 < len(actions) == len(tokens)
        assert len({action.keep for action in actions}) <= 25
        assert tokens.isdisjoint(Op)


@few
@given(games)
def test_the_odds_of_a_throw_add_up_and_cover_what_was_thrown(rules, house, game):
    for (before, _, action, outcome, _), _ in random_game(rules, house, *game):
        if outcome:
            odds = rules.odds(before, action)
            assert sum(odds.values()) == pytest.approx(1)
            assert odds[rules.kind_of(outcome)] > 0
            assert 0 < rules.bust_chance(before, action) < 1
            assert 0 < rules.rarity(outcome) <= 1


@few
@given(games, st.sampled_from(Verb), st.text(max_size=4))
def test_a_made_up_action_or_outcome_is_illegal(rules, house, game, verb, junk):
    for (before, _, action, outcome, _), _ in random_game(rules, house, *game)[:20]:
        with pytest.raises(IllegalMove):
            rules.apply(before, Action(verb, f"?{junk}"), outcome)
        with pytest.raises(IllegalMove):
            rules.apply(before, action or ROLL, f"{outcome}?{junk}")


@pytest.mark.parametrize("last", range(3))
def test_the_last_player_left_wins(rules, house, last):
    first_out, second_out = (seat for seat in range(3) if seat != last)
    state = rules.remove(start(rules, house, seats=3), first_out)
    assert state.winner is None
    assert rules.remove(state, second_out).winner == last


def test_throws_and_busts_come_as_often_as_the_game_says(rules, house):
    state, dice = start(rules, house), SeededDice(2)
    outcomes = [rules.draw(state, ROLL, dice) for _ in range(5000)]
    busts = Counter(rules.apply(state, ROLL, outcome)[1][0].kind is Happened.BUSTED for outcome in outcomes)
    bust = rules.bust_chance(state, ROLL)
    assert fits(Counter(map(rules.kind_of, outcomes)), rules.odds(state, ROLL))
    assert fits(busts, {True: bust, False: 1 - bust})
