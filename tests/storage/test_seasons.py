"""Seasons, and taking people off the boards."""

import asyncio

from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from tests.support.database_contents import all_rows, audit, opened
from tests.support.stored_games import ANN, BOB, CLEO, GUILD, NOW, OTHER_GUILD, SIXTY, Move


async def board(store, period=Period.SEASON, season=0, guild=GUILD):
    found = await store.standings.board(guild, "pigs", period, Sort.RATING, 0, ANN.user_id, NOW, season)
    assert found.people == len(found.page)
    return [(row.user_id, row.rating, row.wins_vs_people, row.games_vs_people) for row in found.page]


async def test_a_new_season_starts_ratings_afresh_and_keeps_the_old_board(store, scribe, database_url):
    for guild in (GUILD, OTHER_GUILD):
        await scribe.finished(ANN, BOB, guild=guild)
    first = await board(store)
    assert await store.standings.organising.end_season(GUILD, 1, NOW)
    assert (await board(store), await store.standings.rating(GUILD, "pigs", ANN.user_id)) == ([], 1500)
    await scribe.finished(BOB, CLEO)
    ann, bob, cleo = ANN.user_id, BOB.user_id, CLEO.user_id
    assert await board(store) == [(bob, 1508, 1, 1), (cleo, 1492, 0, 1)]
    assert await board(store, season=1) == await board(store, guild=OTHER_GUILD) == first
    for period in set(Period) - {Period.SEASON}:
        assert await board(store, period) == [(bob, 1508, 1, 2), (cleo, 1492, 0, 1), (ann, None, 1, 1)]
    lapsed, renewed = [await store.standings.career(GUILD, "pigs", user_id, cleo) for user_id in (ann, bob)]
    assert (lapsed.standing.rating, lapsed.standing.position, lapsed.trend, lapsed.standing.wins) == (None, 0, [], 1)
    assert (renewed.season, renewed.standing.position, renewed.trend) == (2, 1, [1500, 1508])
    assert await store.standings.seasons(GUILD) == [(1, None, NOW), (2, NOW, None)]
    await audit(database_url)


async def test_a_game_belongs_to_the_season_in_which_it_ends_and_so_does_its_late_review(store, scribe, database_url):
    old, running = await scribe.finished(ANN, BOB), await scribe.running(ANN, CLEO, target=50)
    await store.standings.organising.end_season(GUILD, 1, NOW)
    await scribe.write(running, Move("roll", SIXTY))
    await record_review(store.database, old, [Marks(0.5, 4, 0)] * 2)
    for season, accuracy in {1: 0.5, 2: None}.items():
        own = (await store.standings.board(GUILD, "pigs", Period.SEASON, Sort.WINS, 0, ANN.user_id, NOW, season)).own
        assert (own.games, own.rating, own.accuracy) == (1, 1508, accuracy)
    await audit(database_url)


async def test_of_several_who_end_a_season_at_once_one_does(store, scribe, database_url):
    await scribe.finished(ANN, BOB)
    async with opened(database_url) as another:
        ends = [through.standings.organising.end_season(GUILD, 1, NOW) for through in (store, another) * 2]
        assert sorted(await asyncio.gather(*ends)) == [False, False, False, True]
    assert not await store.standings.organising.end_season(GUILD, 3, NOW)
    assert len(await store.standings.seasons(GUILD)) == 2


async def test_someone_taken_off_is_on_no_board_of_that_server_and_comes_back_whole(store, scribe, database_url):
    organising = store.standings.organising
    for guild in (GUILD, OTHER_GUILD):
        await scribe.finished(ANN, BOB, guild=guild)
    before = await all_rows(database_url)
    for _ in range(2):
        await organising.unlist(GUILD, ANN.user_id)
    assert await organising.unlisted(GUILD) == [ANN]
    for period in Period:
        assert await board(store, period) == [(BOB.user_id, 1492, 0, 1)]
    assert len(await board(store, guild=OTHER_GUILD)) == 2
    ann = (await store.standings.career(GUILD, "pigs", ANN.user_id, BOB.user_id)).standing
    assert (ann.position, ann.rating) == (0, 1508)
    await organising.relist(GUILD, ANN.user_id)
    assert await all_rows(database_url) == before
