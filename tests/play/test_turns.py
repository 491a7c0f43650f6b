"""Taking turns: what the scorepad says, and what each click does."""

import re

import pytest

from tests.support.simulator import at_once

GAMES = ["pigs", "chickens"]


def mentions(text):
    return re.findall(r"<@[!&]?\d+>", text)


@pytest.mark.parametrize("game", GAMES)
async def test_three_people_play_from_lobby_to_leaderboard_on_one_message(night, game):
    await night.begin(game, [night.bob, night.cleo], **({"target": 3000} if game == "chickens" else {}))
    first = night.pad()
    final = await night.finish()
    assert [seen.id for seen in night.messages()] == [first.id]
    assert final.labels == ["Rematch", "Review", "Record"]
    winner = {night.ann: "Ann", night.bob: "Bob", night.cleo: "Cleo"}[night.in_turn()]
    assert re.search(rf"🥇 \*\*{winner}\*\* [\d,]+ · 1508 \(\+8\)", final.text)
    board = await night.command(night.bob, "leaderboard", game=game)
    assert f"🥇 **{winner}** 1508 · won 1 of 1" in board.text
    assert "3 players" in board.text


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
        await night.choose(night.ann, "Add a computer", level)
    await night.press(night.ann, "Start")
    final = await night.finish()
    assert "wins!" in final.content
    assert "Places\n🥇" in final.text  # and no ratings
    assert "unrated" in (await night.command(night.ann, "leaderboard", game=game)).text


async def test_a_computer_moves_at_a_pace_people_can_follow(night):
    await night.begin(guests=[], computers=1)
    night.throws("dot+plain", "razorback+dot")
    await night.press(night.ann, "Roll")
    assert night.pad().content.endswith("Barnaby** is playing…")
    assert not night.pad().labels
    await night.wait(1.4)
    assert "Pig Out" in night.pad().text
    await night.wait(0.2)
    assert "Barnaby** holds **5**" in night.pad().text


async def test_the_scorepad_tells_a_turn_of_pigs(night):
    await night.begin()
    night.throws("razorback+snouter", "trotter+trotter", "dot+dot", "dot+plain")
    pad = await night.press(night.ann, "Roll")
    assert "Snouter + Razorback\n**Ann** scored 10 + 5 = **+15**" in pad.text
    pad = await night.press(night.ann, "Roll")
    assert pad.labels == ["Roll · risk 35", "Stay +35"]
    assert "Bust chance **21%**" in pad.text
    assert f"<t:{night.env.now().timestamp() + 90:.0f}:R>" in pad.text
    pad = await night.press(night.ann, "Stay")
    assert "`██░░░░ 35` Ann" in pad.text
    assert mentions(pad.text) == mentions(pad.content) == [night.bob.mention]
    assert [button.label for button in pad.buttons] == ["Roll", "Stay"]
    await night.press(night.bob, "Roll")
    await night.press(night.bob, "Roll")
    pad = await night.press(night.ann, "Roll")
    assert "**Bob** pigged out and lost 1\n💰 **Ann** banked 35" in pad.text


async def test_an_oinker_takes_everything_and_a_piggy_back_ends_the_game(night):
    await night.begin()
    night.throws("snouter+snouter", "dot+plain", "oinker", "piggyback")
    for person, label in [(night.ann, "Roll"), (night.ann, "Stay"), (night.bob, "Roll"), (night.ann, "Roll")]:
        await night.press(person, label)
    assert "**Ann** lost all 40 to an Oinker" in night.pad().text
    final = await night.press(night.bob, "Roll")
    assert final.content == f"🏆 {night.ann.mention} wins!"
    assert "🥈 **Bob** out · 1492 (−8)" in final.text


async def test_a_rare_throw_gets_a_fuss(night):
    await night.begin()
    night.throws("razorback+dot", "jowler+jowler")
    assert "What a throw" not in (await night.press(night.ann, "Roll")).text
    assert "What a throw! 1 in 26,900" in (await night.press(night.ann, "Roll")).text


async def test_chickens_lists_every_keep_with_the_best_preselected(night):
    await night.begin("chickens")
    night.throws("1234445")
    pad = await night.press(night.ann, "Roll")
    options = pad.select().options
    assert [option.value for option in options] == ["14445", "1444", "4445", "444", "15", "1", "5"]
    assert [option.label.replace("\u00a0", " ") for option in options if option.default] == [
        "1 4 4 4 5 → +550 · 2 dice left"
    ]
    assert pad.labels == ["Roll 2 dice", "Stay +550"]
    assert "Bust chance **44%**" in pad.text
    assert "**Ann** banked 550" in (await night.press(night.ann, "Stay")).text


@pytest.mark.parametrize(("label", "expected"), [("Stay", "**Ann** banked 400"), ("Roll", "**Ann** holds **500**")])
async def test_a_click_right_after_a_selection_uses_it(night, label, expected):
    await night.begin("chickens")
    night.throws("1234445", "1236")
    pad = await night.press(night.ann, "Roll")
    async with at_once(night.env):
        await night.ann.select(night.channel.last_message, ["444"])
        await night.click(night.ann, label, pad)
    assert expected in night.pad().text


async def test_a_turn_can_be_inherited(night):
    await night.begin("chickens")
    night.throws("1234445", "1236")
    await night.press(night.ann, "Roll")
    assert (await night.keep(night.ann, "444")).labels == ["Roll 4 dice", "Stay +400"]
    assert (await night.press(night.ann, "Stay")).labels == ["Roll 7 dice", "Continue 400 · 4 dice"]
    assert (await night.press(night.bob, "Continue")).labels == ["Roll 3 dice", "Stay +500"]


async def test_hot_dice_roll_all_seven_again(night):
    await night.begin("chickens", hot_dice=True)
    night.throws("1222333")
    assert (await night.press(night.ann, "Roll")).labels == ["Roll 7 dice", "Stay +600"]


async def test_the_final_round_gives_the_others_a_last_turn(night):
    await night.begin("chickens", target=500, final_round=True)
    night.throws("1112346", "2233446")
    await night.press(night.ann, "Roll")
    pad = await night.press(night.ann, "Stay")
    assert "Last turn: beat **1,000**" in pad.text
    assert "estimated win chance" in pad.text
    assert (await night.press(night.bob, "Roll")).content == f"🏆 {night.ann.mention} wins!"


@pytest.mark.parametrize("game", GAMES)
async def test_the_same_click_many_times_makes_one_move(night, game):
    await night.begin(game)
    pad = night.pad()
    async with at_once(night.env):
        clicks = [await night.click(night.ann, "Roll", pad) for _ in range(10)]
    clicks.append(await night.click(night.ann, "Roll", pad))
    refusals = [answer.text for answer in map(night.answer, clicks) if answer and answer.private]
    assert refusals == ["The game has moved on since that click, so it changed nothing."] * 10
    assert (await night.table()).throws == 1


async def test_clicks_out_of_turn_and_from_strangers_change_nothing(night):
    await night.begin()
    before = await night.table()
    for person, label, reason in [
        (night.bob, "Roll", "not your turn"),
        (night.cleo, "Roll", "not in this game"),
        (night.ann, "Stay", "Roll first"),
    ]:
        refusal = await night.press(person, label)
        assert refusal.private
        assert reason in refusal.text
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
    await night.choose(night.ann, "Add a computer", "perfect")
    await night.press(night.ann, "Start")
    final = await night.finish()
    lobby = await night.press(night.bob, "Rematch", final)
    for expected in ("to 50", "30 s for each", "Piggy Back off", "**Bob**\n**🤖 The Duchess**"):
        assert expected in lobby.text
    assert "already has a game" in (await night.press(night.ann, "Rematch", final)).text


async def test_names_stay_text_and_eight_long_ones_fit(night):
    names = ["@everyone", "**bold** [x](https://a.bc)", f"{night.ann.mention}", "W" * 32, "龘" * 32, "||`", "# big"]
    await night.begin(guests=[night.member(name) for name in names], target=50)
    screens = [night.pad(), await night.finish()]
    screens += [await night.command(night.ann, command) for command in ("leaderboard", "history", "review")]
    for screen in screens:
        embedded = screen.text.removeprefix(screen.content)
        assert not re.search(r"@everyone|<@\d|\]\(https://|\*\*bold|W{12}|(?<!\\)\|\|", embedded)
