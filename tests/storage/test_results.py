import asyncio

import pytest

from bot.storage.engines.database import Conflict, StorageError
from bot.storage.standings.totals import Marks, record_review
from bot.tables.requests import Abandon, Forget, Leave, carry_out
from tests.support.database_contents import all_rows, audit, opened, run_sql
from tests.support.stored_games import ANN, BOB, CLEO, COMPUTER, FIVE, GUILD, NOW, SIXTY, Move, Scribe

BOB_LEAVES = Leave(BOB.user_id, confirmed=True)
MARKS = [Marks(0.9, 10, 0.25), Marks(0.5, 4, -0.25)]


async def career(store, person):
    return await store.standings.career(GUILD, "pigs", person.user_id, person.user_id)


async def test_the_finishing_move_returns_the_ratings_that_a_reload_finds(store, scribe):
    table = await scribe.running(ANN, BOB)
    ratings = await store.games.append(table, carry_out(table, NOW, BOB_LEAVES))
    assert ratings == {0: (1500, 1508), 1: (1500, 1492)}
    assert (await store.games.load(table.id)).ratings == ratings


async def test_the_next_game_is_rated_from_where_the_last_left_off(store, scribe):
    await scribe.finished(ANN, BOB)
    rematch = await scribe.finished(BOB, ANN)
    gain = 16 / (1 + 10 ** (-16 / 400))
    ratings = (await store.games.load(rematch.id)).ratings
    assert ratings == {0: (1492, pytest.approx(1492 + gain)), 1: (1508, pytest.approx(1508 - gain))}


async def test_games_against_computers_or_with_a_coach_earn_wins_but_leave_a_rating_alone(store, scribe):
    await scribe.finished(ANN, BOB)
    await scribe.finished(ANN, COMPUTER, turn=[SIXTY], target=50)
    await scribe.finished(ANN, BOB, coach=True)
    standing = (await career(store, ANN)).standing
    assert (standing.games, standing.wins, standing.rating) == (3, 3, 1508)


async def test_a_stopped_game_counts_its_throws_and_has_no_result(store, scribe):
    await scribe.write(await scribe.running(ANN, BOB), Move("roll", FIVE), Abandon())
    assert await career(store, ANN) is None
    assert (await store.standings.throws(GUILD, "pigs"))["trotter"].seen == 1


async def test_a_game_finished_by_several_writers_at_once_is_counted_once(store, scribe, database_url):
    table = await scribe.write(await scribe.running(ANN, BOB), Move("roll", FIVE))
    outcomes = await asyncio.gather(*(scribe.write(table, BOB_LEAVES) for _ in range(4)), return_exceptions=True)
    assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 3
    assert (await career(store, ANN)).standing.games == 1
    await audit(database_url)


async def test_an_entry_after_the_end_does_not_count_the_result_again(store, scribe):
    await scribe.write(await scribe.finished(ANN, BOB), Forget(BOB.user_id))
    assert (await career(store, ANN)).standing.games == 1


async def test_no_update_is_lost_when_games_of_the_same_people_finish_at_once(store, scribe, database_url):
    seatings = [(ANN, BOB, CLEO), (CLEO, BOB, ANN), (BOB, ANN, CLEO), (CLEO, ANN, BOB)] * 3
    tables = [await scribe.running(*seating, target=50) for seating in seatings]

    async def finish(through, table):
        finished = await Scribe(through).write(table, Move("roll", SIXTY))
        await record_review(through.database, finished, [Marks(1.0, 1, 0.0)] * 3)

    async with opened(database_url) as another:
        await asyncio.gather(*(finish((store, another)[number % 2], table) for number, table in enumerate(tables)))
    await audit(database_url)
    standings = [(await career(store, person)).standing for person in (ANN, BOB, CLEO)]
    assert [(s.games, s.wins, s.choices) for s in standings] == [(12, 3, 12), (12, 3, 12), (12, 6, 12)]
    assert sum(standing.rating for standing in standings) == pytest.approx(3 * 1500)


async def test_if_the_result_cannot_be_written_the_finishing_move_is_not_made(scribe, database_url):
    table = await scribe.running(ANN, BOB)
    before = await all_rows(database_url)
    await run_sql(database_url, "ALTER TABLE rivalries RENAME TO away")
    with pytest.raises(StorageError):
        await scribe.write(table, BOB_LEAVES)
    await run_sql(database_url, "ALTER TABLE away RENAME TO rivalries")
    assert await all_rows(database_url) == before


async def test_a_review_is_counted_once(store, scribe):
    table = await scribe.finished(ANN, BOB)
    await asyncio.gather(*(record_review(store.database, table, MARKS) for _ in range(3)))
    ann = await career(store, ANN)
    assert (ann.standing.accuracy, ann.standing.choices, ann.luck) == (pytest.approx(0.9), 10, 0.25)


async def test_accuracy_with_a_coach_does_not_count(store, scribe):
    await record_review(store.database, await scribe.finished(ANN, BOB, coach=True), MARKS)
    ann = await career(store, ANN)
    assert (ann.standing.accuracy, ann.luck) == (None, 0.25)
