"""A tournament reaches its end through crashes and Discord's failures, and nobody is put out for them."""

import asyncio
from unittest.mock import patch

import aiohttp
import discord
import pytest

from bot.services.jobs import CLAIM_SECONDS
from bot.sessions.clocks import LONGEST_OUTAGE
from bot.storage.schema import games
from bot.storage.schema.tournaments import tournaments
from bot.storage.tournaments import Tournaments
from bot.tables.formats.match import READY_SECONDS
from bot.tables.tournament import PAUSE_SECONDS, Stage
from bot.ui.features.tournament.controls import TournamentControl as Button
from bot.ui.features.tournament.handlers import SIGN_UP_SECONDS
from bot.ui.features.tournament.running import LOOK_SECONDS
from bot.ui.features.tournament.threads import RETRY_SECONDS, SLOW_SECONDS
from bot.ui.publishing.server_writer import ServerWriter
from tests.support import simulator
from tests.support.knockout import Knockout, pinged


@pytest.fixture
def cup(night):
    return Knockout(night)


async def hang(*_, **__):
    await asyncio.sleep(10**6)


async def restart(night):
    await night.restart()
    await night.wait(CLAIM_SECONDS + 5)


def after_making_a_thread(then):
    create = discord.TextChannel.create_thread

    async def create_and_then(channel, **details):
        await create(channel, **details)
        await then()

    return patch.object(discord.TextChannel, "create_thread", create_and_then)


async def test_a_crash_after_a_thread_is_made_leaves_no_second_one(night, cup):
    await cup.open(3)
    with after_making_a_thread(hang):
        await cup.press(night.ann, Button.START)
    assert (len(cup.threads), (await cup.state()).matches[3].thread) == (1, None)
    await restart(night)
    assert [thread.id for thread in cup.threads] == [(await cup.state()).matches[3].thread]


async def test_an_error_that_made_the_thread_all_the_same_leaves_no_second_one(night, cup):
    async def fail():
        raise aiohttp.ClientError

    await cup.open(3)
    with after_making_a_thread(fail):
        await cup.press(night.ann, Button.START)
        await night.wait(RETRY_SECONDS + 1)
    [thread] = cup.threads
    assert night.live_scorepads(thread)


async def test_an_earlier_tournaments_thread_is_not_taken_for_a_new_match(night, cup):
    await cup.begin(3)
    await night.confirm(night.ann, await night.command(night.ann, "tournament stop"))
    night.env.backend.delete_message(night.channel.id, cup.card.id)
    await cup.begin(3)
    assert len(cup.threads) == 2


async def test_a_crash_between_opening_and_posting_still_pings_both(night, cup):
    await cup.open(3)
    with patch.object(ServerWriter, "catch_up", hang):
        await cup.press(night.ann, Button.START)
    await restart(night)
    thread, *players = await cup.match(3)
    assert pinged(night, thread) == [sorted(player.id for player in players)]


async def test_a_crash_before_each_result_is_counted_loses_none_and_leaves_one_podium(night, cup):
    await cup.begin(3, target=50)
    for number in (3, 1):
        with patch.object(Tournaments, "change", hang):
            await cup.top_wins(number)
        await restart(night)
    await restart(night)
    champion = await cup.seed(1)
    assert (cup.card.text.mentions, len(cup.threads)) == ([champion.mention], 2)
    assert pinged(night, night.channel).count([champion.id]) == 1


async def test_one_that_starts_itself_has_its_matches_from_the_first_moment(night, cup):
    await cup.open(3)
    async with night.services.store.database.write() as connection:
        await connection.execute(tournaments.update().values(starts_itself=True))
    with patch.object(Tournaments, "opened_games", hang):  # nothing follows the start itself
        await night.skip(SIGN_UP_SECONDS)
        await cup.settle()
        assert "You play" in (await cup.press(await cup.seed(2), Button.MY_MATCH)).text


async def test_matches_wait_for_a_permission_and_the_card_names_it(night, cup):
    await cup.open(3)
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions(create_public_threads=True))
    await cup.press(night.ann, Button.START)
    await night.wait(2 * READY_SECONDS)
    assert ("Create Public Threads" in cup.card.content, cup.threads) == (True, [])
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions())
    await night.wait(RETRY_SECONDS)
    assert (cup.card.content, len(cup.threads), list((await cup.state()).undecided)) == ("", 1, [3])


async def test_the_card_says_so_while_a_rate_limit_holds_a_thread_back(night, cup):
    create, asked = discord.TextChannel.create_thread, []

    async def create_after_a_wait(channel, **details):
        asked.append(details["name"])
        await asyncio.sleep(300 if len(asked) == 1 else 0)
        return await create(channel, **details)

    await cup.open(4)
    with patch.object(discord.TextChannel, "create_thread", create_after_a_wait):
        await cup.press(night.ann, Button.START)
        assert cup.card.content == ""
        await night.wait(SLOW_SECONDS + 1)
        assert "won't make a thread" in cup.card.content
        await night.wait(300)
    assert asked == [thread.name for thread in cup.threads] == ["Semi-final 1", "Semi-final 2"]
    assert (cup.card.content, list((await cup.state()).undecided)) == ("", [2, 3])


async def test_without_attach_files_the_text_is_enough(night, cup):
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions(attach_files=True))
    await cup.begin(3)
    assert (cup.card.attachments, len(cup.card.text.names(night.names))) == ([], 3)


async def test_a_locked_thread_stops_the_clock_and_after_an_hour_is_replaced(night, cup):
    await cup.begin(3)
    thread, top, _bottom = await cup.match(3)
    await cup.ready(thread, top)
    await simulator.set_locked(night.env, thread, True)
    await night.wait(READY_SECONDS + LOOK_SECONDS)
    assert "clock waits" in cup.card.content
    await night.wait(LONGEST_OUTAGE)
    replacement, *_ = await cup.match(3)
    assert (replacement.id != thread.id, cup.card.content, (await cup.state()).bracket.results) == (True, "", {})


async def test_games_that_an_outage_ends_put_nobody_out(night, cup):
    await cup.begin(3)
    thread, *players = await cup.match(3)
    for _ in range(3):
        await cup.ready(thread, *players)
        await simulator.as_the_bot(night.env, night.services.sessions.abandon((await night.table(thread)).id))
        await night.wait(PAUSE_SECONDS)
    assert ((await cup.state()).bracket.results, len(cup.threads)) == ({}, 1)
    assert (await night.table(thread)).awaited


async def test_a_deleted_thread_and_a_deleted_card_come_back(night, cup):
    await cup.begin(3, target=50, best_of=3)
    thread, *players = await cup.match(3)
    await cup.top_wins(3)
    await night.wait(PAUSE_SECONDS)
    night.env.backend.delete_channel(thread.id)
    night.env.backend.delete_message(night.channel.id, cup.card.id)
    await night.wait(1)
    [again] = cup.threads
    assert (again.name, pinged(night, again)) == ("Semi-final 1", [sorted(p.id for p in players)])
    assert ((await cup.state()).matches[3].top_wins, cup.card.offers(Button.MY_MATCH)) == (1, True)


async def test_a_game_from_a_restored_backup_is_played_again(night, cup):
    await cup.begin(3)
    thread, *players = await cup.match(3)
    await cup.ready(thread, *players)
    async with night.services.store.database.write() as connection:
        await connection.execute(games.update().values(restored=True))
    await night.restart()
    await night.wait(LOOK_SECONDS + PAUSE_SECONDS + 5)
    table, state = await night.table(thread), await cup.state()
    assert (bool(table.awaited), table.setup.restored, state.matches[3].voids) == (True, False, 0)


async def test_deleting_the_channel_stops_it(night, cup):
    await cup.begin(3)
    night.env.backend.delete_channel(night.channel.id)
    await night.wait(1)
    assert (await cup.state()).stage is Stage.STOPPED
    assert await night.services.store.directory.live_in_guild(night.guild.id) == {}


async def test_removing_the_bot_stops_it_and_erasure_leaves_nothing(night, cup):
    await cup.begin(3)
    await simulator.as_the_bot(night.env, night.services.retention.removed(night.guild.id, 0))
    assert (await cup.state()).stage is Stage.STOPPED
    await simulator.as_the_bot(night.env, night.services.store.erasure.erase_server(night.guild.id))
    assert await cup.state() is None
    assert await night.services.store.tournaments.known_threads([thread.id for thread in cup.threads]) == set()
