import random

from bot.storage.shards import Shards
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.tables.seating import Abandon
from tests.support.stored_games import ANN, BOB, CLEO, FIVE, GUILD, NOW, OTHER_GUILD, Move

EVERY_SHARD = Shards([0], 1)


async def test_live_games_are_found_by_channel_server_and_player(store, scribe):
    await scribe.finished(ANN, BOB, channel=1)
    here, there = await scribe.running(ANN, BOB, channel=2), await scribe.lobby(ANN, guild=OTHER_GUILD)
    assert [await store.directory.live_in_channel(channel) for channel in (1, 2)] == [None, here.id]
    assert await store.directory.live_in_guild(GUILD) == {2: here.id}
    assert sorted(await store.directory.live_with_player(ANN.user_id)) == [here.id, there.id]
    assert await store.directory.live_with_player(CLEO.user_id) == []


async def test_the_last_finished_game_of_a_channel_skips_those_without_a_result(store, scribe):
    assert await store.directory.last_finished(7) is None
    await scribe.finished(ANN, BOB, channel=7)
    last = await scribe.finished(ANN, BOB, channel=7, at=NOW + 1)
    await scribe.write(await scribe.running(ANN, BOB, channel=7), Abandon(), at=NOW + 2)
    await scribe.lobby(ANN, channel=7)
    assert await store.directory.last_finished(7) == last.id


async def test_games_resume_latest_first_until_their_final_scorepad_is_drawn(store, scribe):
    active, idle = await scribe.running(ANN, BOB), await scribe.lobby(ANN, at=NOW + 1)
    ended = await scribe.finished(ANN, BOB, at=NOW + 2)
    await scribe.write(active, Move("roll", FIVE), at=NOW + 3)
    await store.placements.save_scorepad(ended.id, 2**62, final=False)
    assert await store.directory.to_resume(EVERY_SHARD) == [active.id, ended.id, idle.id]
    assert await store.placements.scorepad_id(ended.id) == 2**62
    await store.placements.save_scorepad(ended.id, 2**62, final=True)
    assert await store.directory.to_resume(EVERY_SHARD) == [active.id, idle.id]


async def test_a_finished_game_awaits_its_review_until_it_has_one(store, scribe):
    reviewed, waiting = await scribe.finished(ANN, BOB), await scribe.finished(ANN, BOB)
    await scribe.write(await scribe.running(ANN, BOB), Abandon())
    await record_review(store.database, reviewed, [Marks(None, 0, 0)] * 2)
    assert await store.directory.to_review(EVERY_SHARD) == [waiting.id]


async def test_shards_own_exactly_the_servers_that_discord_gives_them(store, scribe):
    chance = random.Random(22)
    edges = [2**22 - 1, 2**22, 2**62 - 1, 2**62, 2**63 - 1]  # floating point would round the large ones
    guilds = edges + [chance.randrange(2**63) for _ in range(10)]
    game_of = {guild: (await scribe.finished(ANN, BOB, guild=guild)).id for guild in guilds}
    for shards in (Shards([0], 2), Shards([1], 2), Shards((0, 2), 3), Shards(range(3, 7), 7)):
        own = {guild for guild in guilds if (guild >> 22) % shards.total in shards.ids}
        assert set(await store.servers.removals(shards)) == own
        assert set(await store.directory.to_resume(shards)) == {game_of[guild] for guild in own}
        assert set(await store.directory.to_review(shards)) == {game_of[guild] for guild in own}
