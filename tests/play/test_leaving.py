from bot.tables.seating import Leave, Stop
from bot.tables.table import DOUBLE_TAP_SECONDS, Phase
from bot.ui.kit.ids import Control
from tests.support.night import refusal_of


async def test_leaving_a_lobby_needs_no_confirmation(night):
    await night.command(night.ann, "pigs start")
    await night.press(night.bob, Control.JOIN)
    assert not (await night.command(night.ann, "pigs leave")).controls
    assert night.scorepad().text.names(night.names) == await night.seated() == ["Bob"]


async def test_leaving_a_game_asks_first_and_counts_as_a_loss(night):
    await night.begin()
    await night.everyone_throws()
    question = await night.command(night.bob, "pigs leave")
    assert question.private
    assert night.scorepad().offers(Control.ROLL)
    assert not (await night.confirm(night.bob, question)).controls
    assert await night.winner() == "Ann"
    assert (await night.last_table()).current.out == (1,)
    assert (await night.command(night.bob, "leaderboard")).text.about("Bob").shows(1492, 0, 1)
    assert (await night.command(night.bob, "history")).text.names(night.names) == ["Ann", "Bob"]


async def test_cancel_changes_nothing(night):
    await night.begin()
    before = await night.table()
    answer = await night.press(night.bob, Control.CANCEL, await night.command(night.bob, "pigs leave"))
    assert not answer.controls
    assert await night.table() == before


async def test_someone_else_leaving_does_not_spoil_the_click_of_the_player_in_turn(night):
    await night.begin(guests=[night.bob, night.cleo])
    earlier = night.scorepad()
    await night.confirm(night.bob, await night.command(night.bob, "pigs leave"))
    night.throws("dot+plain")
    await night.press(night.ann, Control.ROLL, earlier)
    assert night.in_turn() is night.cleo
    out = refusal_of(await night.table(), Leave(night.bob.id))
    assert (await night.command(night.bob, "pigs leave")).text == out


async def test_computers_do_not_play_on_alone(night):
    await night.begin("chickens", guests=[], computers=2)
    await night.confirm(night.ann, await night.command(night.ann, "chickens leave"))
    assert night.scorepad().offers(Control.REMATCH)
    assert await night.table() is None


async def test_a_moderator_stops_a_game_without_a_result(night):
    await night.begin()
    not_allowed = refusal_of(await night.table(), Stop(night.bob.id, moderator=False, confirmed=True))
    assert (await night.command(night.bob, "pigs stop")).text == not_allowed
    moderator = night.member("Mod", manage_messages=True)
    question = await night.command(moderator, "pigs stop")
    assert question.private
    await night.confirm(moderator, question)
    assert (await night.last_table()).phase is Phase.STOPPED
    assert night.scorepad().offers(Control.REMATCH)
    assert night.scorepad().text.about("Mod")
    assert not night.scorepad().offers(Control.REVIEW)
    board = await night.command(night.bob, "leaderboard", game="pigs")
    assert not board.text.names(night.names)
    assert "/pigs start" in board.text


async def test_the_only_person_at_the_table_may_stop_it(night):
    await night.command(night.bob, "pigs start")
    await night.press(night.bob, Control.ADD)
    await night.press(night.bob, Control.START)
    await night.confirm(night.bob, await night.command(night.bob, "pigs stop"))
    assert await night.table() is None


async def test_a_lobbys_starter_may_close_it_but_a_guest_may_not(night):
    await night.command(night.bob, "pigs start")
    await night.press(night.cleo, Control.JOIN)
    not_allowed = refusal_of(await night.table(), Stop(night.cleo.id, moderator=False))
    assert (await night.command(night.cleo, "pigs stop")).text == not_allowed
    assert not (await night.command(night.bob, "pigs stop")).controls
    assert (await night.last_table()).phase is Phase.CLOSED
    assert not night.scorepad().live


async def test_a_starter_who_has_left_the_lobby_cannot_close_it(night):
    await night.command(night.bob, "pigs start")
    await night.press(night.cleo, Control.JOIN)
    await night.press(night.bob, Control.LEAVE)
    assert (await night.command(night.bob, "pigs stop")).refused
    assert await night.seated() == ["Cleo"]
    await night.command(night.cleo, "pigs stop")
    assert await night.table() is None


async def test_the_last_person_cannot_erase_a_result_by_stopping(night):
    await night.begin(computers=1)
    question = await night.command(night.ann, "pigs stop")
    await night.everyone_throws()
    await night.confirm(night.bob, await night.command(night.bob, "pigs leave"))
    assert not (await night.command(night.ann, "pigs stop")).controls
    assert (await night.confirm(night.ann, question)).refused
    assert (await night.table()).live


async def test_stop_names_the_game_that_it_would_end(night):
    await night.begin()
    title = str(night.services.games["pigs"].presenter.title)
    assert title in (await night.command(night.ann, "chickens stop")).text


async def test_an_old_confirm_does_not_touch_the_next_game(night):
    await night.begin()
    questions = [await night.command(night.ann, "pigs stop") for _ in range(2)]
    await night.confirm(night.ann, questions[0])
    over = refusal_of(await night.last_table(), Stop(night.ann.id, moderator=True, confirmed=True))
    await night.begin()
    await night.wait(DOUBLE_TAP_SECONDS)
    assert (await night.confirm(night.ann, questions[1])).text == over
    assert night.scorepad().offers(Control.ROLL)


async def test_a_double_tap_on_confirm_says_nothing_more(night):
    await night.begin(guests=[night.bob, night.cleo])
    question = await night.command(night.bob, "pigs leave")
    clicks = [await night.click(night.bob, Control.CONFIRM_LEAVE, question) for _ in range(2)]
    assert [click.deferred for click in clicks] == [False, True]
    assert not clicks[1].followups
