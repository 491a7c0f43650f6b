import pytest

from bot.games.rules import ROLL, Event, Happened, Verb
from bot.tables.entries import Cause
from bot.tables.formats.turns import RECENT_EVENTS
from bot.tables.players import FORGOTTEN
from bot.tables.refusals import NotPermitted, NotSeated, OutOfTurn, Stale, Unconfirmed
from bot.tables.requests import ComputerMove, Pick, Play, TimeUp, clock_key
from bot.tables.results import places
from bot.tables.seating import Abandon, Forget, Leave, Stop
from bot.tables.table import Phase
from tests.support.sitting import ANN, BOB, CAT, STRANGER, Sitting, refused

FIVE, PIG_OUT = "roll trotter+dot", "roll dot+plain"


def with_dice_to_keep(**options):
    return Sitting("chickens", **options).script("roll 1234445")


class TestClicks:
    def test_the_same_click_twice_makes_one_move(self):
        sitting = Sitting().script()
        click = Play(ANN, sitting.table.version, Verb.ROLL)
        sitting.do(click)
        with refused(Stale):
            sitting.do(click)

    @pytest.mark.parametrize(("who", "kind"), [(BOB, OutOfTurn), (CAT, NotSeated), (STRANGER.user_id, NotSeated)])
    @pytest.mark.parametrize(("ask", "what"), [(Play, Verb.ROLL), (Play, Verb.STAY), (Pick, "1")])
    def test_only_the_player_in_turn_may_act(self, who, kind, ask, what):
        sitting = with_dice_to_keep(people=3).leave(CAT)
        with refused(kind):
            sitting.do(ask(who, sitting.table.version, what))

    @pytest.mark.parametrize("game", ["pigs", "chickens"])
    @pytest.mark.parametrize("verb", [Verb.STAY, Verb.CONTINUE])
    def test_a_fresh_turn_starts_with_a_roll(self, game, verb):
        with refused():
            Sitting(game).start().press(verb)

    @pytest.mark.parametrize("late", [Play(ANN, 0, Verb.ROLL), Leave(ANN, True), Stop(ANN, True, True), Abandon()])
    def test_nothing_follows_the_end(self, late):
        with refused(Stale):
            Sitting().start().leave(BOB).do(late)

    def test_a_computers_move_is_made_once_and_logged_as_its_own(self):
        sitting = Sitting(people=1, computers=1).script(PIG_OUT)
        move = ComputerMove(sitting.table.version, ROLL)
        assert sitting.do(move).entries[-1][1:4] == (1, Cause.COMPUTER, "roll")
        with refused(Stale):
            sitting.do(move)

    def test_only_a_throw_uses_up_dice(self):
        straight = Sitting(people=3).script(FIVE).press(Verb.ROLL)
        roundabout = Sitting(people=3).script(FIVE, "stay").time_up().leave(ANN).press(Verb.ROLL)
        assert straight.entries[-1].outcome == roundabout.entries[-1].outcome
        assert straight.table.throws == roundabout.table.throws == 2


class TestPicking:
    def test_the_best_keep_is_taken_unless_another_is_picked(self):
        assert with_dice_to_keep().press(Verb.STAY).state.scores == (550, 0)

    def test_a_roll_from_the_same_scorepad_uses_the_latest_pick(self):
        sitting = with_dice_to_keep()
        shown = sitting.table.version
        sitting.do(Pick(ANN, shown, "5"), Pick(ANN, shown, "444"), Play(ANN, shown, Verb.ROLL))
        assert (sitting.entries[-1].action, len(sitting.entries[-1].outcome)) == ("roll:444", 4)

    def test_a_pick_lasts_for_one_decision(self):
        assert with_dice_to_keep().pick("1").script("roll:1 111236").table.keep == "111"

    def test_a_pick_from_an_earlier_roll_is_stale(self):
        sitting = with_dice_to_keep()
        late = Pick(ANN, sitting.table.version, "1")
        with refused(Stale):
            sitting.script("roll:1 111236").do(late)

    @pytest.mark.parametrize("keep", ["", "2", "44", "11", "4441", "x"])
    def test_only_a_legal_keep_can_be_picked(self, keep):
        with refused():
            with_dice_to_keep().pick(keep)

    def test_a_keep_of_every_die_cannot_be_rolled_on_from(self):
        with refused():
            with_dice_to_keep().script("roll:14445 15").press(Verb.ROLL)

    def test_picking_wins_no_time(self):
        sitting = with_dice_to_keep()
        assert clock_key(sitting.table) == clock_key(sitting.pick("1").table)


class TestTimeouts:
    def test_one_banks_what_the_player_holds(self):
        sitting = Sitting().script(FIVE).time_up()
        assert (sitting.state.scores, sitting.state.seat) == ((5, 0), 1)
        assert sitting.table.headline == (Event(Happened.TIMED_OUT, 0, 5),)

    def test_one_banks_the_picked_keep_or_else_the_best(self):
        assert with_dice_to_keep().time_up().state.scores == (550, 0)
        assert with_dice_to_keep().pick("444").time_up().state.scores == (400, 0)

    def test_one_before_a_roll_passes_without_taking_the_offered_total(self):
        sitting = with_dice_to_keep().press(Verb.STAY).time_up()
        assert (sitting.state.scores, sitting.state.seat, sitting.table.actions) == ((550, 0), 0, (ROLL,))
        assert sitting.table.headline == (Event(Happened.TIMED_OUT, 1),)

    def test_two_in_a_row_remove_the_player_and_play_goes_on(self):
        sitting = Sitting(people=3).script(FIVE).time_up().script(PIG_OUT, PIG_OUT).time_up()
        assert (sitting.state.playing, sitting.state.seat, sitting.table.phase) == ((1, 2), 1, Phase.PLAYING)
        assert sitting.table.headline == (Event(Happened.REMOVED, 0),)

    def test_a_move_in_between_is_a_clean_slate(self):
        sitting = Sitting().script().time_up().script(PIG_OUT, FIVE).time_up()
        assert (sitting.state.playing, sitting.state.scores) == ((0, 1), (5, 0))

    def test_a_game_that_everyone_walked_away_from_ends(self):
        sitting = Sitting().script().time_up().time_up().time_up()
        assert (sitting.table.phase, sitting.state.winner) == (Phase.FINISHED, 1)

    def test_a_timer_that_fires_after_the_move_does_nothing(self):
        sitting = Sitting().script()
        late = TimeUp(clock_key(sitting.table))
        with refused():
            sitting.script(FIVE).do(late)


class TestLeaving:
    def test_the_lobbys_button_does_not_give_up_a_game(self):
        with refused(Unconfirmed):
            Sitting().start().do(Leave(BOB))

    def test_it_is_a_loss_even_from_the_lead(self):
        sitting = Sitting().script(FIVE, "stay").leave(ANN)
        assert (sitting.table.phase, places(sitting.state)) == (Phase.FINISHED, (2, 1))

    def test_in_turn_it_passes_the_turn_on_with_nothing_banked(self):
        sitting = with_dice_to_keep(people=3).pick("1").leave(ANN)
        assert (sitting.state.seat, sitting.state.scores, sitting.table.keep) == (1, (0, 0, 0), "")

    def test_out_of_turn_it_leaves_the_decision_at_hand_alone(self):
        sitting = with_dice_to_keep(people=3).pick("444")
        before, after = sitting.table, sitting.leave(BOB).table
        assert (after.version, after.keep, after.headline) == (before.version, "444", before.headline)
        assert (after.recent[-1], after.current.out) == (Event(Happened.LEFT, 1), (1,))
        assert sitting.press(Verb.STAY).state.seat == 2

    def test_nobody_leaves_twice(self):
        with refused(NotSeated):
            Sitting(people=3).start().leave(BOB).leave(BOB)

    @pytest.mark.parametrize(
        "go",
        [
            lambda sitting: sitting.leave(ANN),
            lambda sitting: sitting.script(PIG_OUT).leave(ANN),
            lambda sitting: sitting.script("roll piggyback"),
            lambda sitting: sitting.time_up().script(PIG_OUT, PIG_OUT).time_up(),
        ],
        ids=["in turn", "out of turn", "piggy back", "timeouts"],
    )
    def test_when_the_last_person_goes_the_leading_computer_wins_at_once(self, go):
        sitting = go(Sitting(people=1, computers=2).script(PIG_OUT, PIG_OUT, FIVE, "stay"))
        assert (sitting.table.phase, places(sitting.state), sitting.table.actions) == (Phase.FINISHED, (3, 2, 1), ())

    def test_computers_play_on_while_one_person_is_left(self):
        assert Sitting(computers=2).start().leave(ANN).table.phase is Phase.PLAYING


class TestStopping:
    def test_a_moderator_ends_a_game_without_a_result(self):
        sitting = Sitting().start().stop()
        assert (sitting.table.phase, sitting.state.winner, sitting.table.actions) == (Phase.STOPPED, None, ())

    def test_so_does_the_loss_of_its_channel(self):
        assert Sitting().start().do(Abandon()).table.phase is Phase.STOPPED

    @pytest.mark.parametrize("who", [ANN, BOB, STRANGER.user_id], ids=["starter", "player", "stranger"])
    def test_nobody_else_ends_a_game_between_people(self, who):
        with refused(NotPermitted):
            Sitting().start().do(Stop(who, moderator=False, confirmed=True))

    def test_the_only_person_still_at_the_table_may(self):
        sitting = Sitting(computers=1).start().leave(ANN)
        with refused(NotPermitted):
            sitting.do(Stop(ANN, moderator=False, confirmed=True))
        assert sitting.do(Stop(BOB, moderator=False, confirmed=True)).table.phase is Phase.STOPPED

    def test_a_running_game_needs_a_confirmation(self):
        with refused(Unconfirmed):
            Sitting().start().do(Stop(ANN, moderator=True))


class TestWhatTheTableRemembers:
    def test_a_bust_stays_among_the_recent_events_through_the_next_turn(self):
        table = Sitting().script(PIG_OUT, *[FIVE] * 10).table
        assert table.recent[-1] == Event(Happened.BUSTED, 0, 0, "dot+plain")

    def test_only_the_last_few_events_are_kept(self):
        assert len(Sitting().script(*[PIG_OUT] * 20).table.recent) == RECENT_EVENTS

    def test_forgetting_a_person_after_the_end_keeps_the_result(self):
        sitting = Sitting().start().leave(BOB)
        assert sitting.state == sitting.do(Forget(ANN)).state
        assert (sitting.table.player_at(0), sitting.table.player_at(1).name) == (FORGOTTEN, "Bob")

    def test_a_stranger_has_nothing_to_be_forgotten(self):
        with refused(NotSeated):
            Sitting().do(Forget(STRANGER.user_id))

    def test_printing_a_table_does_not_show_its_secret(self):
        table = Sitting().start().table
        assert repr(table.setup.secret) not in repr(table)
        assert table.setup.secret.hex() not in repr(table)
