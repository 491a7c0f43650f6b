import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.catalog import RULES
from bot.games.party import MAX_GUESTS
from bot.games.rules import IllegalMove, Verb
from bot.sessions.batches import Pending, batch_for, decide_each
from bot.tables.entries import Cause, Entry
from bot.tables.formats.party import HOST_IDLE_SECONDS, Attend, NothingToDo, Organise, Stay, TooLate
from bot.tables.log import apply, replay
from bot.tables.players import Level
from bot.tables.record import LARGEST, Mismatch, verify
from bot.tables.refusals import AlreadySeated, NotPermitted, NotSeated, OutOfTurn, Stale
from bot.tables.requests import LONGEST_LOG, Play, Start, TimeUp, carry_out, clock_key
from bot.tables.seating import AddComputer, Forget, Join, Leave
from bot.tables.table import Phase, StopReason, Table
from tests.support.gathering import FIVE, ONE, PIG_OUT, SIXTY, TWENTY, Gathering, guest
from tests.support.sitting import ANN, BOB, CAT, STRANGER, Sitting, refused


def test_a_party_is_found_by_its_key_but_is_no_game_of_its_own():
    assert (RULES["party"].key, "party" in RULES, "party" in RULES.map(str)) == ("party", False, False)
    assert (Gathering().table.command, Gathering().table.rated) == ("pigs", False)


class TestTheLobby:
    def test_only_the_host_or_a_moderator_starts_it(self):
        with refused(NotPermitted):
            Gathering().do(Start(BOB))
        for start in (Start(ANN), Start(STRANGER.user_id, moderator=True)):
            assert Gathering().do(start).table.phase is Phase.PLAYING
        assert Gathering().leave(ANN).do(Start(BOB)).table.phase is Phase.PLAYING

    @pytest.mark.parametrize(
        ("request_at_100", "free_at"),
        [(Join(STRANGER), HOST_IDLE_SECONDS), (Leave(CAT), HOST_IDLE_SECONDS), (Leave(ANN), 100 + HOST_IDLE_SECONDS)],
    )
    def test_a_guest_may_start_it_after_two_idle_minutes_of_the_hosts(self, request_at_100, free_at):
        table = carry_out(Table(Gathering().setup), 0, *map(Join, map(guest, range(4)))).table
        table, last = carry_out(table, 100, request_at_100).table, guest(3).user_id
        with refused(NotPermitted):
            carry_out(table, free_at - 1, Start(last, now=free_at - 1))
        assert carry_out(table, free_at, Start(last, now=free_at)).table.phase is Phase.PLAYING

    def test_an_organiser_stays_the_host_with_or_without_a_seat(self):
        party = Gathering(1).do(Organise(ANN))
        assert (party.table.live, party.table.seats, party.table.host.user_id) == (True, (), ANN)
        party.do(Join(guest(1)), Join(guest(0)), Leave(ANN), Join(guest(2))).start()
        assert [player.user_id for player in party.table.seated] == [BOB, CAT]
        assert replay(party.empty, party.entries) == party.table
        assert verify(party.play_at_random().record(), RULES).state == party.state

    def test_it_takes_two_people(self):
        for request in (Start(ANN), AddComputer(ANN, Level.STEADY)):
            with refused():
                Gathering(1).do(request)

    @pytest.mark.parametrize("begun", [False, True])
    def test_the_hundred_and_first_is_turned_away(self, begun):
        party = Gathering(MAX_GUESTS - 1)
        (party.start() if begun else party).do(Join(guest(MAX_GUESTS)))
        with refused():
            party.do(Join(STRANGER))


class TestStaying:
    def test_one_pressed_before_throws_that_scored_banks_them_too(self):
        party = Gathering().script(FIVE)
        pressed = Stay(BOB, party.table.turn)
        assert party.script(TWENTY, ONE).do(pressed).state.scores == (0, 26, 0)

    @pytest.mark.parametrize("since", [(PIG_OUT,), (PIG_OUT, FIVE), (PIG_OUT, PIG_OUT, FIVE), (SIXTY, SIXTY)])
    def test_one_whose_round_has_ended_is_too_late(self, since):
        with refused(TooLate):
            Gathering().script(FIVE, *since).do(Stay(BOB, 0))

    @pytest.mark.parametrize("since", [(), (FIVE,), (PIG_OUT,), (0, 2, FIVE)])
    def test_a_second_press_is_needless_rather_than_late(self, since):
        with refused(NothingToDo):
            Gathering().script(FIVE, 1, *since).do(Stay(BOB, 0))

    def test_it_needs_a_seat(self):
        for user_id in (STRANGER.user_id, CAT):
            with refused(NotSeated):
                Gathering().script(FIVE).leave(CAT).do(Stay(user_id, 0))

    def test_a_party_and_a_game_in_turns_refuse_each_others_moves(self):
        party = Gathering().script(FIVE)
        with refused(OutOfTurn):
            party.do(Play(ANN, party.table.version, Verb.ROLL))
        for sitting in (Sitting().start(), Gathering()):
            with refused():
                sitting.do(Stay(ANN, 0))

    def test_the_clock_starts_afresh_only_at_a_throw_or_a_new_round(self):
        party = Gathering(4).script(FIVE)
        thrown = clock_key(party.table)
        assert clock_key(party.stay(0).do(Join(STRANGER)).leave(BOB).stay(2).table) == thrown
        assert clock_key(party.stay(3).table) > thrown

    def test_whatever_waits_with_a_throw_counts_before_it(self):
        table = Gathering().script(FIVE).table
        requests = (TimeUp(clock_key(table)), Stay(ANN, 0), Stay(ANN, 0), Stay(BOB, 0))
        waiting = [*(Pending(request, None) for request in requests), Pending(Stay(CAT, 0), table.setup.channel_id + 1)]
        change, refusals = decide_each(table, 0, batch_for(table, waiting[0], waiting))
        assert [(entry.player, entry.action) for entry in change.entries] == [(0, "stay"), (1, "stay"), (None, "roll")]
        assert list(refusals) == [waiting[2]]


class TestComingAndGoing:
    def test_nobody_joins_twice_or_after_leaving_or_for_the_tie_break(self):
        party = Gathering().script(FIVE).leave(CAT)
        for person, refusal in ((guest(1), AlreadySeated), (guest(2), NotSeated)):
            with refused(refusal):
                party.do(Join(person))
        with refused(Stale):
            party.script(SIXTY, SIXTY).do(Join(STRANGER))

    def test_someone_who_leaves_before_a_throw_has_counted_for_them_is_in_no_standings(self):
        party = Gathering().script(FIVE).do(Join(STRANGER)).script(FIVE).leave(STRANGER.user_id).leave(CAT)
        assert party.table.counted_seats == (0, 1, 2)

    def test_a_deserted_party_stops_and_any_press_puts_that_off(self):
        party = Gathering().script(*(ONE, PIG_OUT) * 2, ONE).do(Attend(BOB))
        with refused(NothingToDo):
            party.do(Attend(ANN))
        assert party.script(PIG_OUT, *(ONE, PIG_OUT) * 2).table.live
        assert (party.script(ONE, PIG_OUT).table.phase, party.table.stop.reason) == (Phase.STOPPED, StopReason.IDLE)


@pytest.mark.parametrize(
    ("player", "action", "outcome"),
    [(0, "roll", FIVE), (None, "stay", ""), (0, "stay", ""), (0, "join", ""), (2, "leave", ""), (1, "pass", "")],
)
def test_a_log_with_a_move_that_no_party_makes_does_not_replay(player, action, outcome):
    table = Gathering(4).script(FIVE, 0).leave(CAT).table
    with pytest.raises(IllegalMove):
        apply(table, Entry(table.length, player, Cause.PLAYER, action, outcome, 0))


class TestTheRecord:
    @settings(max_examples=15)
    @given(seed=st.integers(0, 2**32), people=st.integers(2, 20))
    def test_a_random_party_replays_and_verifies_to_the_same_end(self, seed, people):
        party = Gathering(people, seed=seed, target=50).start().play_at_random(seed, mishaps=0.1).do(Forget(ANN))
        verified = verify(party.record(), RULES)
        assert replay(party.empty, party.entries) == party.table
        assert (verified.state, verified.phase, verified.throws) == (party.state, party.table.phase, party.table.throws)

    def test_a_hundred_who_bank_every_throw_to_the_highest_target_stay_well_within_the_limits(self):
        party = Gathering(MAX_GUESTS, target=200).start()
        while party.time_up().table.live:
            party.stay(*(range(MAX_GUESTS) if party.state.total else ()))
        assert (party.table.phase, party.table.length < LONGEST_LOG / 5) == (Phase.FINISHED, True)
        assert len(party.record()) < LARGEST / 5

    def test_a_change_at_the_far_end_of_a_long_list_is_pointed_out(self):
        record = json.loads(Gathering(MAX_GUESTS).start().time_up().stop().record())
        assert len(verify(json.dumps(record).encode(), RULES).seats) == MAX_GUESTS
        record["result"]["scores"][-1] = 7
        with pytest.raises(Mismatch, match="seat 99 in the result's scores as 7, but it should be 0"):
            verify(json.dumps(record).encode(), RULES)
        record["result"]["scores"].pop()
        with pytest.raises(Mismatch, match="the result's scores"):
            verify(json.dumps(record).encode(), RULES)
