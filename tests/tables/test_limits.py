"""A table's log cannot be made to grow without end."""

from bot.games.rules import Verb
from bot.tables.requests import LONGEST_LOG, MOST_PICKS
from bot.tables.seating import LONGEST_LOBBY, Join, Leave
from bot.tables.table import Phase, StopReason
from tests.support.sitting import STRANGER, Sitting, refused


def test_a_keep_changes_only_so_often_in_one_decision():
    sitting = Sitting("chickens").script("roll 1123455")
    for number in range(MOST_PICKS):
        sitting.pick(["1", "5"][number % 2])
    with refused():
        sitting.pick("1")
    assert sitting.press(Verb.STAY).state.scores == (50, 0)
    assert sitting.table.picks == 0


def test_a_lobby_that_has_changed_too_often_takes_nobody_new_but_still_begins():
    sitting = Sitting()
    while sitting.table.length < LONGEST_LOBBY:
        sitting.do(Join(STRANGER), Leave(STRANGER.user_id))
    with refused():
        sitting.do(Join(STRANGER))
    assert sitting.start().table.phase is Phase.PLAYING


def test_a_game_stops_at_the_longest_log():
    sitting = Sitting().start()
    sitting.table = sitting.table._replace(length=LONGEST_LOG - 2)
    assert sitting.time_up().table.live
    assert sitting.time_up().table.stop.reason is StopReason.TOO_LONG
