import asyncio
import os
import random
import signal
from collections import defaultdict
from itertools import accumulate

from bot.storage.engines.connections import MIGRATIONS
from bot.tables.entries import Cause
from bot.tables.log import apply
from bot.tables.table import Phase
from tests.support.busy_games import CHANNELS, ENDLESS, busy_players, outline
from tests.support.database_contents import audit

KILLS = 30


def assert_all_that_was_shown_is_stored(players, games):
    stored = {
        (table.id, table.length): table
        for game in games.values()
        for table in accumulate(game.entries, apply, initial=game.empty)
    }
    for shown in players.reported("shown"):
        table = stored[shown["game"], shown["length"]]
        assert outline(table) == shown["outline"]


def assert_every_channel_played_out(games, count):
    assert {game_id: game.table.phase for game_id, game in games.items()} == {
        channel * ENDLESS + number: Phase.FINISHED for channel in CHANNELS for number in range(count)
    }


async def test_kill_9_at_any_moment_loses_nothing_that_was_shown_and_blocks_no_channel(database_url):
    chance = random.Random(9)
    async with busy_players() as players:
        for life in range(KILLS):
            players.start(database_url, seeds=[life])
            pid = (await players.next("started"))["pid"]
            starting_up = life < 5 or life % 8 == 0  # the first few fall around the migration
            for _ in range(0 if starting_up else chance.randrange(1, 60)):
                await players.next("shown")
            await asyncio.sleep(chance.uniform(0, 0.15 if starting_up else 0.01))
            os.kill(pid, signal.SIGKILL)
            assert await players.statuses() == [-signal.SIGKILL]

        games = await audit(database_url)
        assert_all_that_was_shown_is_stored(players, games)
        assert {game.table.rules.key for game in games.values() if game.ratings} == {"pigs", "chickens"}

        one_more_each = max(game_id % ENDLESS for game_id in games) + 2
        players.start(database_url, seeds=[KILLS], games=one_more_each)
        assert await players.statuses() == [0]
    assert_every_channel_played_out(await audit(database_url), one_more_each)


async def test_two_processes_playing_the_same_games_never_double_a_move_or_a_result(database_url):
    async with busy_players() as players:
        players.start(database_url, seeds=[10, 20], games=4)
        assert await players.statuses() == [0, 0]
    games = await audit(database_url)
    assert_every_channel_played_out(games, 4)
    assert_all_that_was_shown_is_stored(players, games)

    made = players.reported("made")
    assert len({(move["game"], move["length"]) for move in made}) == len(made)
    movers = defaultdict(set)
    for move in made:
        movers[move["game"]].add(move["pid"])
        assert games[move["game"]].entries[move["length"] - 1].cause is Cause.PLAYER
    assert all(len(movers[channel * ENDLESS]) == 2 for channel in CHANNELS)


async def test_processes_that_start_together_migrate_once(database_url):
    async with busy_players() as players:
        players.start(database_url, seeds=range(6), games=0)
        assert await players.statuses() == [0] * 6
    assert len(players.reported("migrated")) == len(list(MIGRATIONS.glob("versions/*.py")))
    assert await audit(database_url) == {}
