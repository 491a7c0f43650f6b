"""Taking turns: what the scorepad says, and what each click does."""

import re

import pytest

from bot.games.pigs import kind_of
from bot.games.rules import Happened, Verb
from bot.tables.options import Options
from bot.tables.players import COMPUTER_NAMES, Level
from bot.tables.requests import Play
from bot.tables.table import DOUBLE_TAP_SECONDS
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GOLD
from tests.support.night import held, refusal_of
from tests.support.seen import Text
from tests.support.simulator import at_once

GAMES = ["pigs", "chickens"]


def assert_choice(scorepad, *, roll, stay):
    """Between rolling so many dice and staying on so many points."""
    assert scorepad.moves == {Control.ROLL, Control.STAY}
    assert scorepad.offers(Control.ROLL, roll)
    assert scorepad.offers(Control.STAY, stay)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.real_sqlite
async def test_three_people_play_from_lobby_to_leaderboard_on_one_message(night, game):
    await night.begin(game, [night.bob, night.cleo], **({"target": 3000} if game == "chickens" else {}))
    first = night.scorepad()
    final = await night.finish()
    assert [seen.id for seen in night.messages()] == [first.id]
    assert final.offered >= {Control.REMATCH, Control.REVIEW, Control.RECORD}
    winner, state = await night.winner(), (await night.last_table()).current
    assert final.text.about(winner).shows(state.scores[state.winner], 1508, 8)
    board = (await night.command(night.bob, "leaderboard", game=game)).text
    assert (board.names(night.names)[0], len(board.names(night.names))) == (winner, 3)
    assert board.about(winner).shows(1508, 1, 1)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("pigs", {"target": 50}),
        ("pigs", {"target": 50, "piggyback": False}),
        ("chickens", {"target": 2000}),
        ("chickens", {"target": 2000, "hot_dice": True}),
        ("chickens", {"target": 2000, "final_round": True}),
    ],
    ids=str,
)
async def test_a_person_plays_every_level_of_computer_to_the_end(night, game, options):
    await night.command(night.ann, f"{game} start", **options)
    for level in ("beginner", "steady", "perfect"):
        await night.add_computer(night.ann, level)
    await night.press(night.ann, Control.START)
    await night.finish()
    assert await night.winner()
    assert not (await night.update()).ratings
    standing = await night.standing(night.ann, game)
    assert (standing.rating, standing.games) == (None, 1)
    assert "Ann" in (await night.command(night.ann, "leaderboard", game=game)).text


async def test_a_computer_moves_at_a_pace_people_can_follow(night):
    await night.begin(guests=[], computers=1)
    night.throws("dot+plain", "razorback+dot")
    await night.press(night.ann, Control.ROLL)
    waiting = night.scorepad()
    assert COMPUTER_NAMES[Level.STEADY] in waiting.content
    assert not waiting.moves
    await night.wait(1.4)
    assert night.scorepad().text == waiting.text
    await night.wait(0.2)
    assert held(await night.table()) == 5
    assert night.scorepad().text.shows(5, 5)  # thrown, and at stake


async def test_the_scorepad_tells_a_turn_of_pigs(night):
    await night.begin()
    night.throws("razorback+snouter", "trotter+trotter", "dot+dot", "dot+plain")
    scorepad = await night.press(night.ann, Control.ROLL)
    assert str(night.services.games["pigs"].presenter.kinds[kind_of("snouter+razorback")]) in scorepad.text
    assert scorepad.text.shows(15, 15)  # thrown, and at stake
    scorepad = await night.press(night.ann, Control.ROLL)
    assert scorepad.moves == {Control.ROLL, Control.STAY}
    assert scorepad.offers(Control.STAY, 35)
    assert scorepad.text.shows(35, 21)  # held, and the chance to bust
    assert f"<t:{night.env.now().timestamp() + 90:.0f}:" in scorepad.text
    scorepad = await night.press(night.ann, Control.STAY)
    assert (await night.table()).current.scores == (35, 0)
    assert scorepad.text.about("Ann").shows(35)
    assert scorepad.text.mentions == Text(scorepad.content).mentions == [night.bob.mention]
    assert (scorepad.moves, len(scorepad.each(Control.STAY))) == ({Control.ROLL}, 1)
    await night.press(night.bob, Control.ROLL)
    await night.press(night.bob, Control.ROLL)
    scorepad = await night.press(night.ann, Control.ROLL)
    recent = (await night.table()).recent
    assert [event[:3] for event in recent[1:3]] == [(Happened.BANKED, 0, 35), (Happened.BUSTED, 1, 1)]
    assert scorepad.text.about("Bob").shows(1)
    assert await night.scorepad_tells_it_from(recent=recent[:1])


async def test_an_oinker_takes_everything_and_a_piggy_back_ends_the_game(night):
    await night.begin()
    night.throws("snouter+snouter", "dot+plain", "oinker", "piggyback")
    for person, control in [
        (night.ann, Control.ROLL),
        (night.ann, Control.STAY),
        (night.bob, Control.ROLL),
        (night.ann, Control.ROLL),
    ]:
        await night.press(person, control)
    assert (await night.table()).current.scores == (0, 0)
    assert night.scorepad().text.about("Ann").shows(40)
    final = await night.press(night.bob, Control.ROLL)
    assert await night.winner() == "Ann"
    assert (await night.last_table()).current.out == (1,)
    assert final.text.about("Bob").shows(1492, 8)


async def test_a_rare_throw_gets_a_fuss(night):
    await night.begin()
    night.throws("razorback+dot", "jowler+jowler")
    common, rare = [await night.press(night.ann, Control.ROLL) for _ in range(2)]
    assert rare.text.shows(26_900)  # to one
    assert [embed.colour.value == GOLD for scorepad in (common, rare) for embed in scorepad.embeds] == [False, True]


async def test_chickens_lists_every_keep_with_the_best_preselected(night):
    await night.begin("chickens")
    night.throws("1234445")
    scorepad = await night.press(night.ann, Control.ROLL)
    options = scorepad.select(Control.KEEP).options
    assert [option.value for option in options] == ["14445", "1444", "4445", "444", "15", "1", "5"]
    [chosen] = (option for option in options if option.default)
    assert chosen.value == "14445"
    assert Text(chosen.label).shows(1, 4, 4, 4, 5, 550, 2)
    assert_choice(scorepad, roll=2, stay=550)
    assert scorepad.text.shows(44)  # the chance to bust
    assert (await night.press(night.ann, Control.STAY)).text.about("Ann").shows(550)
    assert (await night.table()).current.scores == (550, 0)


@pytest.mark.parametrize(("control", "banked", "holds"), [(Control.STAY, 400, 0), (Control.ROLL, 0, 500)])
async def test_a_click_right_after_a_selection_uses_it(night, control, banked, holds):
    await night.begin("chickens")
    night.throws("1234445", "1236")
    scorepad = await night.press(night.ann, Control.ROLL)
    async with at_once(night.env):
        await night.ann.select(night.channel.last_message, ["444"])
        await night.click(night.ann, control, scorepad)
    table = await night.table()
    assert (table.current.scores[0], held(table)) == (banked, holds)
    assert night.scorepad().text.shows(banked + holds)


async def test_the_keep_button_keeps_fewer_and_rolls_whatever_is_selected(night):
    await night.begin("chickens")
    night.throws("1112256", "1234")
    assert not night.scorepad().offers(Control.KEEP_FEWER)
    await night.press(night.ann, Control.ROLL)
    assert (await night.keep(night.ann, "5")).offers(Control.KEEP_FEWER, 1, 1, 1, 4)
    scorepad = await night.press(night.ann, Control.KEEP_FEWER)
    assert_choice(scorepad, roll=3, stay=1100)
    assert not scorepad.offers(Control.KEEP_FEWER)


async def test_a_turn_can_be_inherited(night):
    await night.begin("chickens")
    night.throws("1234445", "1236")
    await night.press(night.ann, Control.ROLL)
    assert_choice(await night.keep(night.ann, "444"), roll=4, stay=400)
    offer = await night.press(night.ann, Control.STAY)
    assert offer.moves == {Control.ROLL, Control.CONTINUE}
    assert offer.offers(Control.ROLL, 7)
    assert offer.offers(Control.CONTINUE, 400, 4)
    assert_choice(await night.press(night.bob, Control.CONTINUE), roll=3, stay=500)


async def test_hot_dice_roll_all_seven_again(night):
    await night.begin("chickens", hot_dice=True)
    night.throws("1222333")
    assert_choice(await night.press(night.ann, Control.ROLL), roll=7, stay=600)


async def test_the_final_round_gives_the_others_a_last_turn(night):
    await night.begin("chickens", target=500, final_round=True)
    night.throws("1112346", "2233446")
    await night.press(night.ann, Control.ROLL)
    scorepad = await night.press(night.ann, Control.STAY)
    assert scorepad.text.shows(*[1000] * 2)  # as Ann's score, and as the score to beat
    assert night.in_turn() is night.bob
    assert not (await night.update()).exact
    await night.press(night.bob, Control.ROLL)
    assert await night.winner() == "Ann"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.real_sqlite
async def test_the_same_click_many_times_makes_one_move(night, game):
    await night.begin(game)
    scorepad, version = night.scorepad(), (await night.table()).version
    async with at_once(night.env):
        clicks = [await night.click(night.ann, Control.ROLL, scorepad) for _ in range(10)]
    clicks.append(await night.click(night.ann, Control.ROLL, scorepad))
    assert not any(answer and answer.private for answer in map(night.answer, clicks))
    late = await night.press(night.cleo, Control.ROLL, scorepad)
    assert late.text == refusal_of(await night.table(), Play(night.cleo.id, version, Verb.ROLL))
    assert (await night.table()).throws == 1


async def test_clicks_out_of_turn_and_from_strangers_change_nothing(night):
    await night.begin()
    await night.wait(DOUBLE_TAP_SECONDS + 1)
    before = await night.table()
    reasons = set()
    for person, verb in [(night.bob, Verb.ROLL), (night.cleo, Verb.ROLL), (night.ann, Verb.STAY)]:
        refusal = await night.press(person, Control(verb))
        assert refusal.private
        assert refusal.text == refusal_of(before, Play(person.id, before.version, verb))
        reasons.add(refusal.text)
    assert len(reasons) == 3
    assert await night.table() == before


@pytest.mark.parametrize("game", GAMES)
async def test_an_ordinary_click_costs_one_request_and_none_with_the_bot_token(night, game):
    await night.begin(game)
    before = len(night.env.http_requests)
    for _ in range(12):
        await night.move()
    assert [request.path.split("/")[1] for request in night.env.http_requests[before:]] == ["interactions"] * 12


async def test_rematch_has_the_same_options_and_computers(night):
    await night.command(night.ann, "pigs start", target=50, timer=30, piggyback=False)
    await night.add_computer(night.ann, "perfect")
    await night.press(night.ann, Control.START)
    night.throws("jowler+jowler")
    final = await night.finish()
    await night.wait(2)  # or it would be the second tap of the winning Roll
    await night.press(night.ann, Control.REMATCH, final)
    table = await night.table()
    assert table.options == Options(50, frozenset(), 30)
    assert [player.level for player in table.seated if player.level] == [Level.PERFECT]
    assert night.scorepad().text.shows(50, 30)
    assert set(night.scorepad().text.names(["Ann", *COMPUTER_NAMES.values()])) == {"Ann", COMPUTER_NAMES[Level.PERFECT]}
    taken = await night.press(night.cleo, Control.REMATCH, final)
    assert taken.refused
    assert f"/{night.channel.id}/{night.scorepad().id}" in taken.text


async def test_names_stay_text_and_eight_long_ones_fit(night):
    names = ["@everyone", "**bold** [x](https://a.bc)", f"{night.ann.mention}", "W" * 32, "龘" * 32, "||`", "# big"]
    await night.begin(guests=[night.member(name) for name in names], target=50)
    screens = [night.scorepad(), await night.finish()]
    screens += [await night.command(night.ann, command) for command in ("leaderboard", "history", "review")]
    for screen in screens:
        embedded = screen.text.removeprefix(screen.content)
        assert not re.search(r"@everyone|<@\d|\]\(https://|\*\*bold|W{12}|(?<!\\)\|\|", embedded)
