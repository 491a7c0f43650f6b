async def test_leaving_a_lobby_needs_no_confirmation(night):
    await night.command(night.ann, "pigs start")
    await night.press(night.bob, "Join")
    assert (await night.command(night.ann, "pigs leave")).text == "You left the lobby."
    assert "Players · 1 of 8\n**Bob**" in night.pad().text


async def test_leaving_a_game_asks_first_and_counts_as_a_loss(night):
    await night.begin()
    question = await night.command(night.bob, "pigs leave")
    assert question.private
    assert night.pad().offers("Roll")
    assert (await night.press(night.bob, "Confirm", question)).text == "You left the game."
    assert night.pad().content == f"🏆 {night.ann.mention} wins!"
    assert "**Bob** 1492 · won 0 of 1" in (await night.command(night.bob, "leaderboard")).text
    assert "**Ann** 0 beat Bob (out)" in (await night.command(night.bob, "history")).text


async def test_cancel_changes_nothing(night):
    await night.begin()
    before = await night.table()
    answer = await night.press(night.bob, "Cancel", await night.command(night.bob, "pigs leave"))
    assert not answer.controls
    assert await night.table() == before


async def test_someone_else_leaving_does_not_spoil_the_click_of_the_player_in_turn(night):
    await night.begin(guests=[night.bob, night.cleo])
    earlier = night.pad()
    await night.press(night.bob, "Confirm", await night.command(night.bob, "pigs leave"))
    night.throws("dot+plain")
    await night.press(night.ann, "Roll", earlier)
    assert night.in_turn() is night.cleo
    assert "You are out of this game" in (await night.command(night.bob, "pigs leave")).text


async def test_computers_do_not_play_on_alone(night):
    await night.begin("chickens", guests=[], computers=2)
    await night.press(night.ann, "Confirm", await night.command(night.ann, "chickens leave"))
    assert night.pad().offers("Rematch")
    assert await night.table() is None


async def test_a_moderator_stops_a_game_without_a_result(night):
    await night.begin()
    assert "Manage Messages" in (await night.command(night.bob, "pigs stop")).text
    moderator = night.member("Mod", manage_messages=True)
    question = await night.command(moderator, "pigs stop")
    assert question.private
    await night.press(moderator, "Confirm", question)
    assert "stopped, with no result" in night.pad().text
    assert "No finished games yet" in (await night.command(night.bob, "leaderboard", game="pigs")).text


async def test_the_only_person_at_the_table_may_stop_it(night):
    await night.command(night.bob, "pigs start")
    await night.press(night.bob, "Add computer")
    await night.press(night.bob, "Start")
    await night.press(night.bob, "Confirm", await night.command(night.bob, "pigs stop"))
    assert await night.table() is None


async def test_a_lobbys_starter_may_close_it_but_a_guest_may_not(night):
    await night.command(night.bob, "pigs start")
    await night.press(night.cleo, "Join")
    assert "lobby's starter" in (await night.command(night.cleo, "pigs stop")).text
    assert (await night.command(night.bob, "pigs stop")).text == "You closed the lobby."
    assert "This lobby has closed" in night.pad().text


async def test_an_old_confirm_does_not_touch_the_next_game(night):
    await night.begin()
    questions = [await night.command(night.ann, "pigs stop") for _ in range(2)]
    await night.press(night.ann, "Confirm", questions[0])
    await night.begin()
    assert (await night.press(night.ann, "Confirm", questions[1])).text == "That game is over."
    assert night.pad().offers("Roll")
