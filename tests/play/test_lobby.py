import pytest

from bot.tables.table import LOBBY_SECONDS
from tests.support.simulator import at_once


@pytest.fixture
async def lobby(night):
    return await night.command(night.ann, "pigs start")


async def test_the_starter_is_seated_and_cannot_start_alone(night, lobby):
    assert "Players · 1 of 8\n**Ann**" in lobby.text
    assert [button.label for button in lobby.buttons] == ["Join", "Leave", "Add computer", "Start"]
    assert not lobby.offers("Start")
    assert "It takes two" in (await night.press(night.ann, "Start")).text


async def test_anyone_seated_may_start_but_nobody_else(night, lobby):
    await night.press(night.bob, "Join")
    refusal = await night.press(night.cleo, "Start")
    assert refusal.private
    assert "Press Join" in refusal.text
    await night.press(night.bob, "Start")
    assert night.pad().id == lobby.id
    assert night.pad().labels == ["Roll"]


async def test_people_who_join_together_all_get_a_seat_until_the_table_is_full(night, lobby):
    crowd = [night.member(f"Guest {number}") for number in range(9)]
    async with at_once(night.env):
        clicks = [await night.click(guest, "Join", lobby) for guest in crowd]
    refusals = [answer.text for answer in map(night.answer, clicks) if answer and answer.private]
    assert refusals == ["All 8 seats are taken."] * 2
    assert "Players · 8 of 8" in night.pad().text


async def test_computers_come_in_one_tap_or_by_level_and_go_again(night, lobby):
    await night.press(night.ann, "Add computer")
    await night.choose(night.ann, "Add a computer", "perfect")
    await night.choose(night.ann, "Add a computer", "beginner")
    assert "Barnaby** · steady\n**🤖 The Duchess** · perfect\n**🤖 Truffle** · beginner" in night.pad().text
    barnaby = night.pad().select("Remove").options[0]
    await night.choose(night.ann, "Remove", barnaby.value)
    assert "Barnaby" not in night.pad().text
    assert "Players · 3 of 8" in night.pad().text


async def test_a_double_tap_adds_one_computer(night, lobby):
    async with at_once(night.env):
        for _ in range(2):
            await night.click(night.ann, "Add computer", lobby)
    assert "Players · 2 of 8" in night.pad().text


async def test_the_lobby_closes_when_its_last_person_leaves(night, lobby):
    await night.press(night.ann, "Add computer")
    await night.press(night.ann, "Leave")
    assert "This lobby has closed" in night.pad().text
    assert not night.pad().controls
    assert (await night.command(night.bob, "chickens start")).offers("Join")


async def test_a_lobby_closes_after_ten_idle_minutes(night, lobby):
    await night.wait(LOBBY_SECONDS - 1)
    await night.press(night.bob, "Join")
    await night.wait(LOBBY_SECONDS - 1)
    assert night.pad().offers("Start")
    await night.wait(2)
    assert "This lobby has closed" in night.pad().text


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_second_start_points_to_the_running_game(night, lobby, game):
    refusal = await night.command(night.bob, f"{game} start")
    assert refusal.private
    assert f"Pass the Pigs: https://discord.com/channels/{night.guild.id}/{night.channel.id}/{lobby.id}" in refusal.text


async def test_two_starts_at_once_open_one_table(night):
    async with at_once(night.env):
        results = [await person.slash(night.channel, "pigs start") for person in (night.ann, night.bob)]
    assert sorted(night.answer(result).private for result in results) == [False, True]
    assert len(night.live_pads()) == 1


async def test_each_channel_has_its_own_game(night, lobby):
    other = await night.command(night.ann, "chickens start", night.guild.create_text_channel("other"))
    assert other.offers("Join")
    assert night.pad().id == lobby.id


async def test_options_show_in_the_lobby_and_on_the_scorepad(night):
    await night.command(night.ann, "chickens start", target=2500, timer=300, hot_dice=True, coach=True)
    assert "5 min for each decision" in night.pad().text
    await night.press(night.bob, "Join")
    lobby = night.pad()
    await night.press(night.bob, "Start")
    for screen in (lobby, night.pad()):
        assert "Pigs and Chickens to 2,500" in screen.text
        assert "Hot dice on · Final round off · Coached, unrated" in screen.text
