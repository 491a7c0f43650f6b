"""People withdraw, vanish and tap twice at the worst moments, and the tournament still ends properly."""

import asyncio
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.runtime.workers import no_progress
from bot.services.jobs import CLAIM_SECONDS
from bot.storage.engines.address import parse_address
from bot.storage.restoring import restore
from bot.storage.transfer import back_up, copy_database
from bot.tables.formats.match import READY_SECONDS
from bot.tables.table import Phase
from bot.tables.tournament import PAUSE_SECONDS, Decision, Stage
from bot.ui.features.tournament.controls import TournamentControl as Button
from bot.ui.features.tournament.running import LOOK_SECONDS
from bot.ui.handling.opening import open_by_itself
from bot.ui.kit.ids import Control
from tests.support.knockout import Knockout, pinged


@pytest.fixture
def cup(night):
    return Knockout(night)


async def withdraw(cup, person):
    await cup.night.confirm(person, await cup.press(person, Button.LEAVE))
    await cup.settle()


async def forget(cup, person):
    await cup.night.confirm(person, await cup.night.command(person, "forget-me"))
    await cup.settle()


@pytest.mark.parametrize("go", [withdraw, forget])
async def test_going_between_games_loses_the_match_even_when_ahead(night, cup, go):
    await cup.begin(3, target=50, best_of=3)
    thread, top, bottom = await cup.match(3)
    await cup.top_wins(3)
    await go(cup, top)
    await night.wait(PAUSE_SECONDS)
    assert ((await cup.match(1))[2], night.live_scorepads(thread)) == (bottom, [])


@pytest.mark.parametrize("go", [withdraw, forget])
async def test_going_while_waiting_for_an_opponent_gives_them_a_walkover(night, cup, go):
    await cup.begin(3, target=50)
    _thread, top, _bottom = await cup.match(3)
    await go(cup, await cup.seed(1))
    await cup.top_wins(3)
    assert (cup.card.text.mentions, len(cup.threads)) == ([top.mention], 1)


@pytest.mark.parametrize("go", [withdraw, forget])
async def test_going_from_a_ready_check_changes_no_rating_and_spares_the_other(night, cup, go):
    await cup.begin(3)
    _thread, top, bottom = await cup.match(3)
    await go(cup, top)
    assert ((await cup.match(1))[2], await night.standing(bottom)) == (bottom, None)


async def test_withdrawing_from_a_game_under_way_is_a_rated_loss_and_no_walkover(night, cup):
    await cup.begin(3, best_of=3)
    thread, top, bottom = await cup.match(3)
    await cup.ready(thread, top, bottom)
    await night.everyone_throws(thread)
    await withdraw(cup, top)
    assert (await night.last_table(thread)).rated
    assert await night.standing(bottom)
    assert (await cup.match(1))[2] is bottom
    assert "· withdrawal" in (await cup.press(bottom, Button.BRACKET)).text


async def test_the_organiser_an_entrant_and_the_champion_can_be_forgotten(night, cup):
    await cup.open(4, target=50)
    await forget(cup, night.ann)
    await forget(cup, cup.entrants[0])
    assert cup.card.text.names(night.names) == ["Pig1", "Pig2", "Pig3"]
    await cup.press(night.ann, Button.START)
    for number in (3, 1):
        await cup.top_wins(number)
    champion, name = await cup.seed(1), (await cup.state()).champion.name
    await forget(cup, champion)
    assert name not in (await cup.press(night.bob, Button.BRACKET)).text.names(night.names)
    assert "not in this tournament" in (await cup.press(champion, Button.MY_MATCH)).text
    assert name not in (await night.command(night.bob, "leaderboard", game="tournament")).text.names(night.names)


async def test_someone_who_is_forgotten_while_their_table_opens_stays_forgotten(night, cup):
    async def slowly(*arguments, **keywords):
        await asyncio.sleep(5)
        return await open_by_itself(*arguments, **keywords)

    with patch("bot.ui.features.tournament.running.open_by_itself", slowly):
        await cup.begin(3)
        thread, top, bottom = await cup.match(3)
        await forget(cup, top)
        await night.wait(11)
    assert [player.user_id for player in (await night.last_table(thread)).players] == [None, bottom.id]
    assert (await cup.match(1))[2] is bottom


async def test_double_taps_on_start_ready_and_withdraw_count_once(night, cup):
    async def twice(person, control, on):
        for result in await asyncio.gather(*(night.click(person, control, on) for _ in range(2))):
            await cup.settle()
            answer = night.answer(result)
        return answer

    await cup.open(4)
    await twice(night.ann, Button.START, cup.card)
    thread, top, bottom = await cup.match(2)
    for person in (top, bottom):
        await twice(person, Control.JOIN, night.scorepad(thread))
    assert (len(cup.threads), (await night.table(thread)).phase) == (2, Phase.PLAYING)
    question = await twice(top, Button.LEAVE, cup.card)
    assert (await cup.state()).is_in(top.id)
    await twice(top, Button.CONFIRM_WITHDRAW, question)
    assert (await cup.state()).bracket.results == {2: 4}


async def test_a_player_can_leave_a_matchs_game_but_not_stop_or_replace_it(night, cup):
    await cup.begin(3)
    thread, top, bottom = await cup.match(3)
    await cup.ready(thread, top)
    for command in ("pigs start", "pigs party", "pigs stop", "pigs leave"):
        assert (await night.command(top, command, thread)).refused, command
        await night.wait(5)
    await cup.ready(thread, bottom)
    for person in (top, bottom):
        assert (await night.command(person, "pigs stop", thread)).refused
    await night.confirm(top, await night.command(top, "pigs leave", thread))
    await cup.settle()
    assert ((await cup.match(1))[2], await night.standing(bottom)) == (bottom, None)


async def test_a_rematch_after_the_match_changes_nothing_in_the_bracket(night, cup):
    await cup.begin(4, target=50)
    thread, top, bottom = await cup.match(2)
    await cup.top_wins(2)
    before = await cup.state()
    await night.press(bottom, Control.REMATCH, night.scorepad(thread))
    await cup.ready(thread, top)
    await cup.win(thread, bottom)
    assert await cup.state() == before


async def test_a_thread_that_is_deleted_between_games_comes_back(night, cup):
    await cup.begin(3, target=50, best_of=3)
    thread, *players = await cup.match(3)
    await cup.top_wins(3)
    night.env.backend.delete_channel(thread.id)
    await night.wait(PAUSE_SECONDS + 2)
    [again] = cup.threads
    assert pinged(night, again) == [sorted(player.id for player in players)]
    assert (await cup.state()).matches[3].top_wins == 1


async def test_a_second_tournament_after_a_podium_has_its_own_threads(night, cup):
    await cup.begin(3)
    await night.wait(READY_SECONDS + 2)
    night.env.backend.delete_message(night.channel.id, cup.card.id)
    await cup.begin(3)
    old, new = cup.threads
    assert (old.name, (await cup.match(3))[0].id, night.live_scorepads(old)) == (new.name, new.id, [])


async def test_a_voice_channels_chat_is_refused(night):
    voice = night.guild.create_voice_channel("lounge")
    answer = await night.command(night.ann, "tournament start", voice, game="pigs")
    assert (answer.refused, "text channel" in answer.text) == (True, True)


@pytest.mark.parametrize("way", ["restore", "copy-db"])
async def test_a_copy_of_the_database_carries_on_to_the_podium(night, cup, database_url, way):
    await cup.begin(4, target=50)
    await cup.top_wins(2)
    thread, top, bottom = await cup.match(3)
    await cup.ready(thread, top, bottom)
    running, source, copy = await night.table(thread), parse_address(database_url), parse_address("copy.db")
    if way == "restore":
        await back_up(source, Path("monday.db"), no_progress)
        await cup.win(thread, bottom)  # the backup lacks this result, and the final's thread
        await restore(Path("monday.db"), copy, no_progress)
    else:
        await copy_database(source, copy, no_progress)
    await night.restart(database_url="copy.db")
    await night.wait(CLAIM_SECONDS + LOOK_SECONDS + PAUSE_SECONDS)
    assert ((await night.table(thread)).id == running.id) == (way == "copy-db")
    if way == "restore":
        final = cup.threads[-1]
        unknown = night.scorepad(final)
        assert (await night.press(bottom, Control.JOIN, unknown)).private
        night.env.backend.delete_message(final.id, unknown.id)
        await cup.ready(thread, top, bottom)
    await cup.win(thread, top)
    state = await cup.state()
    assert (state.bracket.results, state.matches[3].decision) == ({2: 1, 3: 2}, Decision.PLAYED)
    await cup.top_wins(1)
    assert ((await cup.state()).stage, len(cup.threads)) == (Stage.FINISHED, 3)
    assert cup.cards()[-1].text.mentions == [(await cup.seed(1)).mention]
