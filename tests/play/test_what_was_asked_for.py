"""A command or a press gives the game that it asks for, or says why not, and a second tap does no harm."""

import pytest

from bot.tables.players import COMPUTER_NAMES, Level
from bot.tables.table import DOUBLE_TAP_SECONDS, Phase
from bot.ui.kit.ids import Control
from tests.support.seen import control_of

pytestmark = pytest.mark.engines("sqlite")

OTHER_OPTIONS = [
    ("pigs start", {"target": 50}, {"target": 50}),
    ("pigs start", {"timer": 3600, "coach": True}, {"timer": 3600, "coach": True}),
    ("chickens start", {"hot_dice": True}, {"hot_dice": True}),
    ("pigs party", {"target": 50, "pace": 5}, {"target": 50, "timer": 5}),
]


@pytest.mark.parametrize(("command", "typed", "stored"), OTHER_OPTIONS)
async def test_ones_own_empty_lobby_takes_new_options(night, command, typed, stored):
    await night.command(night.ann, command)
    assert (await night.command(night.ann, command, **typed)).offers(Control.JOIN)
    table = await night.table()
    assert stored.items() <= table.options.written_out(table.rules).items()
    assert len(night.live_scorepads()) == 1


@pytest.mark.parametrize(("command", "typed", "stored"), OTHER_OPTIONS)
async def test_a_lobby_with_someone_else_in_it_says_that_options_were_not_applied(night, command, typed, stored):
    lobby = await night.command(night.ann, command)
    await night.press(night.bob, Control.JOIN)
    before = await night.table()
    for person in (night.ann, night.bob, night.cleo):
        answer = await night.command(person, command, **typed)
        assert answer.refused
        assert "not applied" in answer.text
        assert str(lobby.id) in answer.text
    assert await night.table() == before


@pytest.mark.parametrize("typed", [{}, {"target": 50}])
async def test_a_lobby_that_has_what_is_asked_for_is_shown_again(night, typed):
    await night.command(night.ann, "pigs start", target=50, coach=True)
    before = await night.table()
    for person in (night.ann, night.bob):
        assert (await night.command(person, "pigs start", **typed)).offers(Control.JOIN)
    assert await night.table() == before


async def test_new_options_keep_a_lobbys_computers_and_the_usual_timer_can_be_chosen(night):
    await night.command(night.ann, "pigs start")
    await night.add_computer(night.ann, Level.PERFECT)
    await night.command(night.ann, "pigs start", timer=90)
    assert (await night.seated(), (await night.table()).timed) == (["Ann", COMPUTER_NAMES[Level.PERFECT]], True)


@pytest.fixture
async def final(night):
    """Of a game to 50 in which Ann beat Bob a while ago."""
    final = await night.quick_win(night.ann, night.bob)
    await night.wait(DOUBLE_TAP_SECONDS)
    return final


@pytest.mark.parametrize("typed", [{"target": 50}, {"target": 200, "timer": 15}])
@pytest.mark.parametrize("challenged", [True, False])
async def test_rematch_seats_nobody_at_an_unrelated_table(night, final, typed, challenged):
    await night.command(night.ann, "pigs start", **typed, **({"opponent": night.bob} if challenged else {}))
    assert (await night.press(night.bob, Control.REMATCH, final)).refused
    assert ((await night.table()).phase, await night.seated()) == (Phase.LOBBY, ["Ann"])


@pytest.mark.parametrize("change", ["target:200", "add:perfect"])
async def test_rematch_does_not_begin_a_rematch_that_has_been_changed(night, final, change):
    await night.press(night.ann, Control.REMATCH, final)
    await night.choose(night.ann, Control.CHANGE, change)
    assert (await night.press(night.bob, Control.REMATCH, final)).refused
    assert (await night.press(night.bob, Control.JOIN)).moves == {Control.ROLL}


async def test_someone_removed_before_sitting_down_stays_out(night, final):
    await night.press(night.ann, Control.REMATCH, final)
    await night.choose(night.ann, Control.CHANGE, "remove:1")
    assert (await night.press(night.bob, Control.JOIN)).refused
    assert (await night.press(night.bob, Control.REMATCH, final)).refused
    assert await night.seated() == ["Ann"]


async def test_a_challenge_shows_its_computer_and_new_game_keeps_its_options(night):
    duchess = COMPUTER_NAMES[Level.PERFECT]
    challenge = await night.command(
        night.ann, "pigs start", opponent=night.bob, computer="perfect", target=50, timer=20
    )
    assert challenge.text.about(duchess)
    declined = await night.press(night.bob, Control.DECLINE)
    await night.press(night.bob, Control.REOPEN, declined)  # the second tap of a double tap
    assert await night.table() is None
    await night.press(night.ann, Control.REOPEN, declined)
    options = (await night.table()).options
    assert (options.target, options.timer, await night.seated()) == (50, 20, ["Ann", duchess])


async def test_leaving_after_a_rival_banked_the_target_is_a_loss(night):
    await night.begin("chickens", target=500, final_round=True)
    night.throws("1112346")
    for control in (Control.ROLL, Control.STAY):
        await night.press(night.ann, control)
    question = await night.command(night.bob, "chickens leave")
    assert "loss" in question.text
    await night.confirm(night.bob, question)
    winner, loser = [await night.standing(person, "chickens") for person in (night.ann, night.bob)]
    assert (winner.wins_vs_people, loser.wins_vs_people) == (1, 0)
    assert winner.rating > loser.rating


async def test_the_second_tap_of_a_winning_roll_is_no_rematch(night):
    await night.begin(target=50)
    night.throws("jowler+jowler")
    final = await night.press(night.ann, Control.ROLL)
    await night.wait(0.4)
    await night.press(night.ann, Control.REMATCH, final)
    assert await night.table() is None
    await night.press(night.bob, Control.REMATCH, final)
    assert await night.seated() == ["Bob"]


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_all_that_start_puts_under_a_thumb_is_the_roll_that_must_be_made(night, game):
    await night.begin(game)
    assert night.scorepad().offered == {Control.ROLL}


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_solo_game_can_be_given_up_and_cancel_takes_the_place_of_the_button(night, game):
    scorepad = await night.command(night.ann, f"{game} start", computer="steady")
    question = await night.press(night.ann, Control.GIVE_UP)
    assert control_of(scorepad.buttons[-2]) == Control.GIVE_UP
    assert [control_of(button) for button in question.buttons] == [Control.CANCEL, Control.CONFIRM_LEAVE]
    await night.confirm(night.ann, question)
    assert await night.winner() == COMPUTER_NAMES[Level.STEADY]


async def test_the_second_tap_on_a_menu_does_not_confirm_the_question_in_its_place(night):
    await night.command(night.ann, "settings server", threads=True)
    await night.command(night.bob, "pigs start")
    menu = await night.command(night.ann, "pigs stop")
    question = await night.choose(night.ann, Control.STOP_THREADS, str(night.bob.id), menu)
    for gap, stopped in ((0.4, False), (2, True)):
        await night.wait(gap)
        await night.confirm(night.ann, question)
        assert (await night.table(night.channel.threads[0]) is None) == stopped
