import pytest

from bot.games.rules import Event, Happened, Verb
from bot.tables.players import FORGOTTEN, Level, Person
from bot.tables.refusals import AlreadySeated, NotPermitted, NotSeated, Stale
from bot.tables.requests import Play, Start, TimeUp, carry_out, clock_key
from bot.tables.seating import Abandon, AddComputer, Forget, Join, Leave, RemoveComputer, Stop
from bot.tables.table import Phase
from tests.support.sitting import ANN, BOB, PEOPLE, STRANGER, Sitting, refused


def names(sitting):
    return [player.name for player in sitting.table.seated]


def test_seats_are_in_the_order_of_arrival():
    assert names(Sitting(people=1, computers=1).do(Join(STRANGER))) == ["Ann", "Barnaby", "Zed"]


def test_nobody_gets_two_seats():
    with refused(AlreadySeated):
        Sitting().do(Join(PEOPLE[1]))


@pytest.mark.parametrize("ninth", [Join(STRANGER), AddComputer(ANN, Level.BEGINNER)])
def test_there_are_eight_seats(ninth):
    full = Sitting(people=5, computers=3)
    with refused():
        full.do(ninth)
    assert len(full.do(Leave(BOB), ninth).table.seats) == 8


def test_someone_who_comes_back_sits_last_under_their_new_name_and_is_stored_once():
    change = carry_out(Sitting(people=3).table, 0, Leave(BOB), Join(Person(BOB, "Robert")))
    assert [player.name for player in change.table.seated] == ["Ann", "Cat", "Robert"]
    assert (len(change.table.players), change.newcomers) == (3, (1,))


def test_computers_are_named_for_their_level_and_numbered():
    sitting = Sitting(people=1, computers=2).do(AddComputer(ANN, Level.PERFECT))
    assert names(sitting) == ["Ann", "Barnaby", "Barnaby 2", "The Duchess"]


def test_a_removed_computer_frees_its_name_and_its_place_in_storage():
    sitting = Sitting(people=1, computers=2).do(RemoveComputer(ANN, 1), AddComputer(ANN, Level.STEADY))
    assert (names(sitting), len(sitting.table.players)) == (["Ann", "Barnaby 2", "Barnaby"], 3)


def test_a_double_click_adds_one_computer():
    sitting = Sitting()
    click = AddComputer(ANN, Level.STEADY, sitting.table.version)
    sitting.do(click)
    with refused(Stale):
        sitting.do(click)


def test_people_coming_and_going_make_no_click_stale():
    sitting = Sitting()
    sitting.do(Join(STRANGER), Leave(BOB), AddComputer(ANN, Level.STEADY, sitting.table.version))
    assert names(sitting) == ["Ann", "Zed", "Barnaby"]


@pytest.mark.parametrize("player", [1, 2, 99, -1], ids=["a person", "removed", "unknown", "negative"])
def test_only_a_seated_computer_can_be_removed(player):
    sitting = Sitting(computers=2).do(RemoveComputer(BOB, 2))
    with refused():
        sitting.do(RemoveComputer(ANN, player))


@pytest.mark.parametrize(
    "ask", [Start, Leave, lambda who: AddComputer(who, Level.STEADY), lambda who: RemoveComputer(who, 2)]
)
def test_a_stranger_is_told_to_join(ask):
    with refused(NotSeated):
        Sitting(computers=1).do(ask(STRANGER.user_id))


def test_it_takes_two_seats_to_start():
    with refused():
        Sitting(people=1).start()


def test_anyone_seated_may_start_with_the_lobbys_options():
    sitting = Sitting("chickens", people=3, target=700, hot_dice=True).do(Start(BOB))
    assert (sitting.table.phase, sitting.state.target, sitting.state.house) == (Phase.PLAYING, 700, {"hot_dice"})
    assert sitting.table.headline == (Event(Happened.WENT_FIRST, sitting.state.seat),)


def test_the_secret_chooses_the_first_player_whoever_presses_start():
    def firsts(starter):
        return [Sitting(people=3, seed=seed).do(Start(starter)).state.seat for seed in range(30)]

    assert firsts(ANN) == firsts(BOB)
    assert set(firsts(ANN)) == {0, 1, 2}


@pytest.mark.parametrize("late", [Join(STRANGER), AddComputer(ANN, Level.STEADY), RemoveComputer(ANN, 2), Start(BOB)])
def test_lobby_buttons_are_stale_once_the_game_has_begun(late):
    with refused(Stale):
        Sitting(computers=1).start().do(late)


def test_nobody_rolls_in_a_lobby():
    with refused():
        Sitting().do(Play(ANN, 0, Verb.ROLL))


def test_a_lobby_outlives_its_starter_but_not_its_last_person():
    sitting = Sitting(computers=2).do(Leave(ANN))
    assert sitting.table.phase is Phase.LOBBY
    assert sitting.do(Leave(BOB)).table.phase is Phase.CLOSED


def test_an_idle_lobby_closes():
    assert Sitting().time_up().table.phase is Phase.CLOSED


@pytest.mark.parametrize("activity", [Join(STRANGER), Leave(BOB), AddComputer(ANN, Level.STEADY), Start(ANN)])
def test_anything_that_happens_in_a_lobby_outdates_its_timer(activity):
    sitting = Sitting()
    with refused():
        sitting.do(activity, TimeUp(clock_key(sitting.table)))


@pytest.mark.parametrize("ending", [Stop(ANN, moderator=False), Stop(STRANGER.user_id, moderator=True), Abandon()])
def test_its_starter_a_moderator_or_the_loss_of_its_channel_closes_a_lobby(ending):
    assert Sitting().do(ending).table.phase is Phase.CLOSED


def test_a_guest_may_close_a_lobby_only_once_alone_in_it():
    sitting, stop = Sitting(computers=1), Stop(BOB, moderator=False)
    with refused(NotPermitted):
        sitting.do(stop)
    assert sitting.do(Leave(ANN), stop).table.phase is Phase.CLOSED


def test_someone_who_left_a_lobby_can_still_be_forgotten():
    assert Sitting().do(Leave(BOB), Forget(BOB)).table.players[1] == FORGOTTEN
