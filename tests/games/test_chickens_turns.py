from dataclasses import replace

import pytest

from bot.games.chickens import Chickens
from bot.games.dice import SeededDice
from bot.games.rules import CONTINUE, ROLL, Action, Event, Happened, IllegalMove, default_house

CHICKENS = Chickens()
BUST = "roll 2233446"
BANK_100 = ("roll 1223346", "stay:1")
BANK_400 = ("roll 1234445", "stay:444")
BANK_1000 = ("roll 1112346", "stay:111")


def game(*scores, house="", target=10_000):
    return replace(CHICKENS.start(target, frozenset(house.split()), len(scores), 0), scores=scores)


def move(state, text):
    token, _, outcome = text.partition(" ")
    return CHICKENS.apply(state, Action.parse(token), outcome)


def play(state, *moves):
    for text in moves:
        state, _ = move(state, text)
    return state


def dice_for(state, token):
    return len(CHICKENS.draw(state, Action.parse(token), SeededDice(0)))


class TestATurn:
    def test_the_standard_game_is_to_10000_with_no_house_rule(self):
        assert (CHICKENS.default_target, CHICKENS.targets[0], CHICKENS.targets[-1]) == (10_000, 500, 100_000)
        assert default_house(CHICKENS.house_rules) == set()

    def test_it_starts_with_a_roll_of_seven(self):
        assert CHICKENS.actions(game(0, 0)) == (ROLL,)
        assert dice_for(game(0, 0), "roll") == 7

    @pytest.mark.parametrize(("keep", "banked", "left"), [("14445", 550, 2), ("444", 400, 4), ("5", 50, 6)])
    def test_the_player_keeps_any_scoring_dice(self, keep, banked, left):
        rolled = play(game(0, 0), "roll 1234445")
        assert dice_for(rolled, f"roll:{keep}") == left
        assert play(rolled, f"stay:{keep}").scores == (banked, 0)

    @pytest.mark.parametrize(
        "text", ["stay", "roll 1234445", "continue 1", "roll:1 12345", "roll:1 654321", "stay:1 1"]
    )
    def test_something_must_be_kept_and_exactly_the_rest_thrown(self, text):
        with pytest.raises(IllegalMove):
            play(game(0, 0), "roll 1234445", text)

    def test_the_spare_die_of_four_of_a_kind_goes_back(self):
        assert dice_for(play(game(0, 0), "roll 2346666"), "roll:666") == 4

    def test_dice_of_different_rolls_never_combine(self):
        assert play(game(0, 0), "roll 1122346", "roll:11 12346", "stay:1").scores == (300, 0)

    def test_a_bust_loses_the_total_and_the_next_player_starts_fresh(self):
        after, events = move(play(game(700, 0), "roll 1234445"), "roll:14445 23")
        assert (after.scores, after.seat, CHICKENS.actions(after)) == ((700, 0), 1, (ROLL,))
        assert events == (Event(Happened.BUSTED, 0, 550, "23", "14445"),)

    def test_keeping_the_last_die_banks_and_the_next_player_starts_fresh(self):
        after = play(game(0, 0), "roll 1234445", "roll:14445 15", "stay:15")
        assert (after.scores, after.seat, CHICKENS.actions(after)) == ((700, 0), 1, (ROLL,))

    def test_a_last_die_that_scores_is_banked_without_a_decision(self):
        after, events = move(play(game(0, 0), "roll 2223336"), "roll:222333 5")
        assert (after.scores, after.seat, CHICKENS.actions(after)) == ((550, 0), 1, (ROLL,))
        assert [event.kind for event in events] == [Happened.SCORED, Happened.BANKED]

    def test_a_roll_whose_best_keep_reaches_the_target_wins_at_once(self):
        won, events = move(game(9450, 0), "roll 1234445")
        assert (won.winner, won.scores, events[-1]) == (0, (10_000, 0), Event(Happened.WON, 0, 550))
        assert play(game(9400, 0), "roll 1234445").winner is None

    def test_a_target_between_two_scores_has_to_be_passed(self):
        assert play(game(0, 0, target=551), "roll 1234445").winner is None
        assert play(game(0, 0, target=549), "roll 1234445").winner == 0


class TestContinuing:
    def test_after_a_stay_the_next_player_chooses(self):
        offered = play(game(0, 0), *BANK_400)
        assert CHICKENS.actions(offered) == (ROLL, CONTINUE)
        assert (dice_for(offered, "roll"), dice_for(offered, "continue")) == (7, 4)

    def test_it_takes_the_whole_total_and_the_stayer_keeps_theirs(self):
        assert play(game(0, 0), *BANK_400, "continue 1236", "stay:1").scores == (400, 500)

    def test_starting_fresh_gives_up_the_offer(self):
        assert play(game(0, 0), *BANK_400, *BANK_100).scores == (400, 100)

    def test_a_continued_turn_is_passed_on_again(self):
        after = play(game(0, 0, 0), *BANK_400, "continue 1236", "stay:1", "continue 235", "stay:5")
        assert (after.scores, after.pot, after.pot_dice) == ((400, 500, 550), 550, 2)

    def test_a_bust_costs_only_that_turn(self):
        after, events = move(play(game(0, 900), *BANK_400), "continue 2346")
        assert (after.scores, CHICKENS.actions(after)) == ((400, 900), (ROLL,))
        assert events == (Event(Happened.TOOK_OVER, 1, 400), Event(Happened.BUSTED, 1, 400, "2346"))

    def test_an_inherited_total_wins_only_with_a_roll_that_scores(self):
        offered = play(game(0, 9900), *BANK_400)
        assert [play(offered, f"continue {roll}").winner for roll in ("2346", "2345")] == [None, 1]

    def test_the_offer_is_for_the_next_player_alone(self):
        offered = play(game(0, 0, 0), *BANK_400)
        assert CHICKENS.actions(CHICKENS.skip(offered)) == CHICKENS.actions(CHICKENS.remove(offered, 1)) == (ROLL,)

    def test_the_offer_stands_if_the_stayer_leaves(self):
        assert CONTINUE in CHICKENS.actions(CHICKENS.remove(play(game(0, 0, 0), *BANK_400), 0))


class TestHotDice:
    ALL_SEVEN = ("roll 2223336", "roll:222333 5")

    def test_all_seven_are_rolled_again_with_the_total_carried(self):
        after = play(game(0, 0, house="hot_dice"), *self.ALL_SEVEN, "roll:5 1223346", "stay:1")
        assert after.scores == (650, 0)

    def test_a_stay_passes_on_the_total_with_seven_dice(self):
        after = play(game(0, 0, house="hot_dice"), *self.ALL_SEVEN, "stay:5")
        assert (after.scores, after.pot, dice_for(after, "continue")) == ((550, 0), 550, 7)

    def test_a_bust_loses_what_was_carried(self):
        assert play(game(0, 0, house="hot_dice"), *self.ALL_SEVEN, "roll:5 2233446").scores == (0, 0)


class TestTheFinalRound:
    def begun(self, *other_scores):
        """Seat 0 has just banked 10,000."""
        return play(game(9600, *other_scores, house="final_round"), *BANK_400)

    def test_reaching_the_target_wins_nothing_and_can_still_be_lost(self):
        after = play(game(9600, 0, house="final_round"), "roll 1234445", "roll:14445 23", BUST)
        assert (after.winner, after.scores, after.last_turns) == (None, (9600, 0), None)

    def test_banking_the_target_is_announced_once(self):
        begun, first = move(play(game(9600, 9900, 0, house="final_round"), "roll 1234445"), "stay:444")
        _, second = move(play(begun, "roll 1234445"), "stay:444")
        assert first == (Event(Happened.BANKED, 0, 400), Event(Happened.BEGAN_FINAL_ROUND, 0, 10_000))
        assert second == (Event(Happened.BANKED, 1, 400),)

    def test_every_other_player_gets_one_turn_wherever_the_round_began(self):
        state = play(game(0, 9600, 0, house="final_round"), BUST, *BANK_400, BUST)
        assert (state.winner, state.seat) == (None, 0)
        assert play(state, BUST).winner == 1

    def test_a_higher_score_wins_and_nobody_gets_to_answer_it(self):
        assert play(self.begun(9500), *BANK_1000).winner == 1

    def test_continuing_is_allowed(self):
        after = play(self.begun(9600), "continue 1236", "stay:1")
        assert (after.winner, after.scores) == (1, (10_000, 10_100))

    def test_a_tie_goes_to_whoever_banked_it_first(self):
        assert play(self.begun(9600), *BANK_400).winner == 0

    def test_a_tie_between_chasers_goes_by_the_order_of_play_not_of_seats(self):
        state = play(game(9500, 9600, 9500, house="final_round"), BUST, *BANK_400, *BANK_1000, *BANK_1000)
        assert (state.winner, state.scores) == (2, (10_500, 10_000, 10_500))

    def test_a_passed_turn_is_a_last_turn(self):
        assert CHICKENS.skip(self.begun(0)).winner == 0

    def test_nobody_waits_for_a_chaser_who_left(self):
        assert play(CHICKENS.remove(self.begun(0, 0), 2), BUST).winner == 0

    def test_it_ends_when_the_last_chaser_leaves_in_turn(self):
        assert CHICKENS.remove(play(self.begun(0, 0), BUST), 2).winner == 0

    def test_if_the_leader_leaves_the_best_of_the_rest_wins(self):
        assert play(CHICKENS.remove(self.begun(300, 500), 0), BUST, BUST).winner == 2

    def test_it_combines_with_hot_dice(self):
        state = play(game(9900, 9900, house="final_round hot_dice"), "roll 1222333", "stay:1222333")
        assert play(state, "continue 1223346", "stay:1").winner == 1
