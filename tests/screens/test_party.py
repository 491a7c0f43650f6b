"""A party's screens, at every stage and with the most awkward names."""

from functools import cache
from unittest.mock import patch

from bot.games.party import MAX_GUESTS, PARTY
from bot.games.pigs import OINKER
from bot.tables.formats.party import Organise
from bot.tables.results import Update
from bot.tables.seating import Forget, Join
from bot.tables.table import Phase
from bot.ui.kit import text
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen
from bot.ui.scorepad.drawing import draw_scorepad
from bot.ui.scorepad.party.own_score import own_score
from bot.ui.scorepad.party.podium import every_place
from tests.screens.contract import check
from tests.screens.scenes import GAMES, galleries
from tests.support.gathering import FIVE, ONE, PIG_OUT, SIXTY, TWENTY, Gathering, guest
from tests.support.seen import Text, control_of
from tests.support.sitting import ANN, BOB, CAT, NAMES

# Names of digits and symbols, which the pseudo-language does not take for English.
LONG = ["\U0001d7d8\U000e0100\U000e0101" * 10 + f"{number:02}" for number in range(MAX_GUESTS)]
ROUNDS = (FIVE, 0, TWENTY, 1, PIG_OUT, PIG_OUT, ONE, PIG_OUT, FIVE, 1, OINKER, *(ONE, PIG_OUT) * 2, ONE, 0)


@cache
def stages():
    tables = []
    for names in (LONG[:3], LONG[:-1]):
        party = Gathering(names=names, target=50)
        tables += [party.table, party.start().table, *(party.script(move).table for move in ROUNDS)]
        tables += [party.do(Join(guest(MAX_GUESTS)._replace(name="№"))).table, party.stay(*range(1, len(names))).table]
        tables += [party.script(FIVE, FIVE, 0).table, Gathering(names=names).stop().table]
        tied = Gathering(names=names, target=50).script(SIXTY)
        tables += [tied.table, tied.script(" ".join([FIVE] * len(names))).table]
        tables += [tied.script(" ".join([TWENTY] + [ONE] * (len(names) - 1))).table, tied.do(Forget(ANN)).table]
        tables += [
            Gathering(names=names).script(*(ONE, PIG_OUT) * 3).table,
            Gathering(names=names).start().stop().table,
        ]
        tables += [party.script(SIXTY).table]
        tables += [
            Gathering(names=names, target=50).script(SIXTY, " ".join([FIVE, FIVE] + [ONE] * (len(names) - 2))).table
        ]
        tables += [Gathering(names=names).script(FIVE).leave(BOB).do(Join(guest(MAX_GUESTS)._replace(name="№"))).table]
    tables += [Gathering(names=LONG[:1]).do(Organise(ANN)).table]
    return [*tables, Gathering(names=LONG[:2]).start().leave(ANN).table]


def drawn(table):
    return draw_scorepad(GAMES, galleries()[1], Update(table, 1_800_000_000, None, False, {}))


def text_of(party):
    screen = drawn(party.table)
    return Text.of(screen.content, screen.embeds)


def crowd_of(party):
    field = drawn(party.table).embeds[0].fields[0]
    return Text(f"{field.name}\n{field.value}")


def test_every_stage_is_within_discords_limits(language):
    assert {table.phase for table in stages()} == set(Phase)
    for table in stages():
        check(drawn(table))
        for user_id in (ANN, BOB, guest(MAX_GUESTS).user_id) if table.state else ():
            check(Screen(own_score(user_id, table)))
        if table.phase is Phase.FINISHED:
            check(every_place(table, GAMES[PARTY]))


def test_a_running_scorepad_keeps_its_number_of_lines_so_that_stay_does_not_move():
    running = [table for table in stages() if table.phase is Phase.PLAYING and len(table.seats) > 5]
    begun = [drawn(table) for table in running if table.throws]
    assert len({Text.of(screen.content, screen.embeds).count("\n") for screen in begun}) == 1


def test_those_still_in_are_counted_and_then_named_once_they_are_few():
    party = Gathering(8).script(FIVE, 0, TWENTY)
    assert crowd_of(party).shows(7, 8)
    assert not crowd_of(party).about("Hal")
    assert set(crowd_of(party.stay(1, 2, 3)).names(NAMES)) >= {"Eve", "Fay", "Gus", "Hal"}
    assert text_of(party).shows(25)


def test_a_bust_names_who_was_caught_and_who_got_out_just_in_time():
    crowd = crowd_of(Gathering(3).script(FIVE, 0, TWENTY, 1, PIG_OUT))
    assert crowd.names(NAMES) == ["Cat", "Bob"]


def test_a_persons_own_score_has_what_they_banked_and_their_place():
    table = Gathering(4).script(FIVE, 0, TWENTY, 1, PIG_OUT, ONE, 0).table
    assert Text(own_score(ANN, table)).shows(1, 6, 2, 4)
    assert Text(own_score(BOB, table)).shows(25, 25, 1, 4)
    assert Text(own_score(CAT, table)).shows(25, 0, 3, 4)


def test_all_hundred_places_are_listed():
    table = Gathering(MAX_GUESTS, target=50).start().play_at_random().table
    assert len(every_place(table, GAMES[PARTY]).embeds[0].description.splitlines()) == MAX_GUESTS


def test_a_latecomer_has_no_place_until_a_throw_has_counted_for_them():
    party = Gathering(2, target=50).script(FIVE).do(Join(guest(2)))
    assert Text(own_score(CAT, party.table)).numbers == [2]  # the round that they are in from
    assert Text(own_score(ANN, party.table)).numbers == [1, 0, 1, 2]
    assert text_of(party).count("Cat") == 1
    party.script(0, SIXTY)
    for listing in (text_of(party), Text.of("", every_place(party.table, GAMES[PARTY]).embeds)):
        assert listing.about("Cat") == "👋 Cat: no throw"


def test_a_leaver_is_named_until_the_next_rounds_first_throw():
    party = Gathering().script(FIVE).leave(CAT)
    assert "Just left" in text_of(party).about("Cat")
    assert "Just left" in text_of(party.script(PIG_OUT)).about("Cat")
    assert not text_of(party.script(FIVE)).about("Cat")


def test_a_tie_break_shows_everyones_throw():
    party = Gathering(4, target=50).script(SIXTY, f"{FIVE} {FIVE} {FIVE} {ONE}")
    assert crowd_of(party).about(guest(3).name).numbers == [1]
    podium = text_of(party.script(f"{PIG_OUT} {TWENTY} {ONE}"))
    for name, throw in (("Ann", PIG_OUT), ("Bob", TWENTY), ("Cat", ONE)):
        assert str(GAMES[PARTY].presenter.name_throw(throw)) in podium.about(name)
    assert podium.names(NAMES)[:3] == ["Bob", "Cat", "Ann"]


def test_the_work_of_telling_look_alikes_apart_grows_no_faster_than_the_crowd():
    def steps(guests):
        table = Gathering(names=[f"[The Pig Farmers] Player {number}" for number in range(guests)]).table
        with (
            patch.object(text, "_letters", wraps=text._letters) as split,
            patch.object(text, "_look", wraps=text._look) as look,
            patch.object(text, "commonprefix", wraps=text.commonprefix) as compare,
        ):
            drawn(table)
        return split.call_count + look.call_count + compare.call_count

    assert 0 < steps(MAX_GUESTS) <= 4.5 * steps(MAX_GUESTS // 4)


def test_a_second_tap_on_start_or_on_leave_decides_nothing():
    def last_row(table):
        return [control_of(control) for control in drawn(table).controls if control.row == 1]

    party = Gathering()
    assert last_row(party.table) == [Control.RULES, Control.START]
    assert last_row(party.start().table) == [Control.GIVE_UP, Control.RULES]  # Cancel leads the question's row
