from dataclasses import replace

import pytest

from bot.games.rules import MAX_SEATS
from bot.tables.options import Options
from bot.tables.players import COMPUTER_NAMES, Level, Person
from bot.tables.requests import Start
from bot.tables.seating import Join
from bot.tables.table import LOBBY_SECONDS, Phase
from bot.ui.kit.ids import Control
from tests.support.night import refusal_of
from tests.support.seen import Text
from tests.support.simulator import at_once, send_click


@pytest.fixture
async def lobby(night):
    return await night.command(night.ann, "pigs start")


def menu(night, change):
    return {
        line.value: line for line in night.scorepad().select(Control.CHANGE).options if line.value.startswith(change)
    }


async def assert_seated(night, *names):
    assert await night.seated() == list(names)
    assert night.scorepad().text.names([*night.names, *COMPUTER_NAMES.values()]) == list(names)


async def assert_closed(night):
    assert (await night.last_table()).phase is Phase.CLOSED
    assert night.scorepad().offered == {Control.REOPEN}


async def test_the_starter_is_seated_and_cannot_start_alone(night, lobby):
    await assert_seated(night, "Ann")
    assert lobby.text.shows(1, MAX_SEATS)
    assert lobby.offered >= {Control.JOIN, Control.LEAVE, Control.ADD}
    assert not lobby.offers(Control.START)
    assert (await night.press(night.ann, Control.START)).text == refusal_of(await night.table(), Start(night.ann.id))


async def test_anyone_seated_may_start_but_nobody_else(night, lobby):
    await night.press(night.bob, Control.JOIN)
    refusal = await night.press(night.cleo, Control.START)
    assert refusal.private
    assert refusal.text == refusal_of(await night.table(), Start(night.cleo.id))
    await night.press(night.bob, Control.START)
    assert night.scorepad().id == lobby.id
    assert night.scorepad().moves == {Control.ROLL}


async def test_people_who_join_together_all_get_a_seat_until_the_table_is_full(night, lobby):
    crowd = [night.member(f"Guest {number}") for number in range(9)]
    async with at_once(night.env):
        clicks = [await night.click(guest, Control.JOIN, lobby) for guest in crowd]
    refusals = [answer.text for answer in map(night.answer, clicks) if answer and answer.private]
    assert refusals == [refusal_of(await night.table(), Join(Person(night.bob.id, "Bob")))] * 2
    assert refusals[0].shows(MAX_SEATS)
    await assert_seated(night, "Ann", *(f"Guest {number}" for number in range(MAX_SEATS - 1)))


async def test_computers_come_in_one_tap_or_by_level_and_go_again(night, lobby):
    await night.press(night.ann, Control.ADD)
    await night.add_computer(night.ann, "perfect")
    await night.add_computer(night.ann, "beginner")
    levels = [Level.STEADY, Level.PERFECT, Level.BEGINNER]
    assert [player.level for player in (await night.table()).seated] == [None, *levels]
    steady, *others = (COMPUTER_NAMES[level] for level in levels)
    await assert_seated(night, "Ann", steady, *others)
    await night.choose(night.ann, Control.CHANGE, next(iter(menu(night, "remove"))))
    await assert_seated(night, "Ann", *others)


async def test_the_menus_of_the_first_release_still_work(night, lobby):
    table = await night.table()
    await send_click(night.ann, lobby.stored, f"t1:level:{table.id}:{table.version}", ["perfect"])
    await assert_seated(night, "Ann", COMPUTER_NAMES[Level.PERFECT])
    await send_click(night.ann, lobby.stored, f"t1:remove:{table.id}", ["1"])
    await assert_seated(night, "Ann")


async def test_only_the_host_removes_a_person_who_then_stays_out(night, lobby):
    for guest in (night.bob, night.cleo):
        await night.press(guest, Control.JOIN)
    bob, cleo = menu(night, "remove")
    assert (await night.choose(night.bob, Control.CHANGE, cleo)).refused
    await night.choose(night.ann, Control.CHANGE, bob)
    assert (await night.press(night.bob, Control.JOIN)).refused
    await assert_seated(night, "Ann", "Cleo")


async def test_only_the_host_changes_the_target_and_each_has_its_length(night):
    await night.command(night.ann, "chickens start")
    for guest in [night.bob, *(night.member(f"Guest {letter}") for letter in "abcd")]:
        await night.press(guest, Control.JOIN)
    minutes = {value: Text(line.description).numbers[0] for value, line in menu(night, "target").items()}
    assert minutes["target:10000"] == pytest.approx(19, abs=3)
    assert minutes["target:3000"] == pytest.approx(5, abs=1)
    assert (await night.choose(night.bob, Control.CHANGE, "target:3000")).refused
    assert (await night.choose(night.ann, Control.CHANGE, "target:7")).refused
    assert (await night.choose(night.ann, Control.CHANGE, "target:3000")).text.shows(3000)
    await night.restart()
    await night.press(night.bob, Control.START)
    assert (await night.table()).current.target == 3000


async def test_a_double_tap_in_the_lobby_says_nothing(night, lobby):
    for control in (Control.JOIN, Control.LEAVE, Control.JOIN, Control.ADD, Control.START):
        async with at_once(night.env):
            clicks = [await night.click(night.bob, control, lobby) for _ in range(2)]
        assert not any(answer and answer.private for answer in map(night.answer, clicks))
    assert (await night.press(night.bob, Control.ROLL)).refused  # out of turn, and no repeat of Start
    await night.wait(3)
    assert (await night.press(night.bob, Control.START, lobby)).refused


async def test_a_double_tap_adds_one_computer(night, lobby):
    async with at_once(night.env):
        for _ in range(2):
            await night.click(night.ann, Control.ADD, lobby)
    await assert_seated(night, "Ann", COMPUTER_NAMES[Level.STEADY])


async def test_the_lobby_closes_when_its_last_person_leaves(night, lobby):
    await night.press(night.ann, Control.ADD)
    await night.press(night.ann, Control.LEAVE)
    await assert_closed(night)
    assert (await night.command(night.bob, "chickens start")).offers(Control.JOIN)


async def test_a_lobby_closes_after_ten_idle_minutes(night, lobby):
    await night.wait(LOBBY_SECONDS - 1)
    await night.press(night.bob, Control.JOIN)
    await night.wait(LOBBY_SECONDS - 1)
    assert night.scorepad().offers(Control.START)
    await night.wait(2)
    await assert_closed(night)


async def test_a_lobby_waits_for_one_timer_if_that_is_longer(night):
    await night.command(night.ann, "pigs start", timer=7200)
    await night.wait(7199)
    assert night.scorepad().offers(Control.JOIN)
    await night.wait(2)
    await assert_closed(night)
    assert (await night.press(night.bob, Control.REOPEN)).offers(Control.JOIN)


async def test_a_second_start_shows_the_open_lobby(night, lobby):
    again = await night.command(night.bob, "pigs start")
    assert [seen.id for seen in night.messages()] == [again.id]
    assert again.text == lobby.text


async def test_a_challenge_replaces_ones_own_empty_lobby_but_nobody_elses(night, lobby):
    assert (await night.command(night.bob, "pigs start", computer="steady")).refused
    assert (await night.command(night.ann, "pigs start", opponent=night.bob)).offers(Control.ACCEPT)
    assert len(night.live_scorepads()) == 1


@pytest.mark.parametrize("game", ["pigs", "chickens"])
async def test_a_second_start_points_to_the_running_game(night, lobby, game):
    if game == "pigs":
        for control in (Control.JOIN, Control.START):
            await night.press(night.bob, control)
    refusal = await night.command(night.bob, f"{game} start")
    assert refusal.private
    assert str(night.services.games["pigs"].presenter.title) in refusal.text
    assert f"https://discord.com/channels/{night.guild.id}/{night.channel.id}/{lobby.id}" in refusal.text


async def test_two_starts_at_once_open_one_table(night):
    async with at_once(night.env):
        results = [await person.slash(night.channel, "pigs start") for person in (night.ann, night.bob)]
    assert all(result.acknowledged for result in results)
    assert len(night.live_scorepads()) == 1


async def test_each_channel_has_its_own_game(night, lobby):
    other = await night.command(night.ann, "chickens start", night.guild.create_text_channel("other"))
    assert other.offers(Control.JOIN)
    assert night.scorepad().id == lobby.id


async def test_options_show_in_the_lobby_and_on_the_scorepad(night):
    await night.command(night.ann, "chickens start", target=2500, timer=300, hot_dice=True, coach=True)
    table = await night.table()
    assert table.options == Options(2500, frozenset({"hot_dice"}), 300, coach=True)
    assert night.scorepad().text.shows(5)  # minutes
    [hot_dice] = (rule for rule in table.rules.house_rules if rule.key == "hot_dice")
    for person, control in [(night.bob, Control.JOIN), (night.bob, Control.START)]:
        text = (await night.press(person, control)).text
        assert text.about(night.services.games["chickens"].presenter.title).shows(2500)
        assert str(hot_dice.title) in text
        for other in ({"house": frozenset()}, {"house": frozenset({"hot_dice", "final_round"})}, {"coach": False}):
            assert await night.scorepad_tells_it_from(
                setup=replace(table.setup, options=replace(table.options, **other))
            )
