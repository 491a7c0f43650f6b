import asyncio

import pytest

from bot.games.party import PARTY
from bot.storage.engines.database import Conflict, StorageError
from bot.storage.standings.boards import Score
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.tables.players import Level
from bot.tables.requests import carry_out
from bot.tables.seating import Abandon, Forget, Leave
from tests.support.database_contents import all_rows, audit, opened, run_sql
from tests.support.gathering import Gathering
from tests.support.stored_games import (
    ANN,
    BOB,
    CLEO,
    COMPUTER,
    FIVE,
    GUILD,
    NOW,
    OTHER_GUILD,
    SIXTY,
    TWENTY,
    Move,
    Scribe,
)

BOB_LEAVES = Leave(BOB.user_id, confirmed=True)
MARKS = [Marks(0.9, 10, 0.25), Marks(0.5, 4, -0.25)]


async def career(store, person):
    return await store.standings.career(GUILD, "pigs", person.user_id, person.user_id)


async def test_the_finishing_move_returns_the_ratings_that_a_reload_finds(store, scribe):
    table = await scribe.everyone_throws(await scribe.running(ANN, BOB))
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
    assert (standing.games_vs_people, standing.wins_vs_people) == (2, 2)


async def test_a_game_counts_once_against_each_level_of_computer_at_the_table(store, scribe, database_url):
    await scribe.finished(ANN, COMPUTER, COMPUTER, Level.BEGINNER, turn=[SIXTY], target=50)
    await scribe.finished(BOB, ANN, COMPUTER, turn=[SIXTY], target=50)
    assert (await career(store, ANN)).computers == {Level.STEADY: Score(2, 1), Level.BEGINNER: Score(1, 1)}
    assert (await career(store, BOB)).computers == {Level.STEADY: Score(1, 1)}
    await audit(database_url)


async def test_forfeits_without_a_throw_earn_and_cost_nothing(store, scribe, database_url):
    await scribe.finished(BOB, ANN)
    before = [await career(store, person) for person in (ANN, BOB)]
    for moves in ([], [Move("roll", TWENTY), Move("stay")]):
        table = await scribe.write(await scribe.running(ANN, BOB), *moves, BOB_LEAVES)
        await record_review(store.database, table, MARKS)
    assert [await career(store, person) for person in (ANN, BOB)] == before
    today = await store.standings.board(GUILD, "pigs", Period.DAY, Sort.WINS, 0, ANN.user_id, NOW)
    assert [(row.name, row.games, row.wins) for row in today.page] == [("Bob", 1, 1), ("Ann", 1, 0)]
    assert [game.counted for game in (await store.standings.history(GUILD)).page] == [False, False, True]
    await audit(database_url)


async def test_a_forfeit_counts_once_the_loser_has_thrown_even_if_the_winner_has_not(store, scribe):
    await scribe.write(await scribe.running(BOB, ANN), Move("roll", FIVE), BOB_LEAVES)
    ann = (await career(store, ANN)).standing
    assert (ann.wins_vs_people, ann.rating) == (1, 1508)


@pytest.mark.parametrize(("third", "vs_people", "rating"), [(CLEO, 1, 1508), (COMPUTER, 0, None)])
async def test_the_rest_count_as_if_someone_who_never_threw_had_not_sat_down(store, scribe, third, vs_people, rating):
    await scribe.write(await scribe.running(ANN, BOB, third, target=50), BOB_LEAVES, Move("roll", SIXTY))
    ann = await store.standings.career(GUILD, "pigs", ANN.user_id, BOB.user_id)
    assert (ann.standing.wins, ann.standing.wins_vs_people, ann.standing.rating) == (1, vs_people, rating)
    assert (ann.streak, ann.rivalry, await career(store, BOB)) == (1, None, None)


async def test_someone_forgotten_in_mid_game_rates_the_others_as_if_they_had_left(store, scribe, database_url):
    found = []
    for guild in (GUILD, OTHER_GUILD):
        await scribe.finished(BOB, ANN, guild=guild)
        table = await scribe.everyone_throws(await scribe.running(ANN, BOB, CLEO, guild=guild, target=50))
        table = await scribe.write(table, BOB_LEAVES)
        if guild == OTHER_GUILD:
            table = await scribe.write(
                table, Forget(BOB.user_id, await store.standings.rating(guild, "pigs", BOB.user_id))
            )
            await store.erasure.erase_person(BOB.user_id)
        await scribe.write((await store.games.load(table.id)).table, Move("roll", SIXTY))
        careers = [await store.standings.career(guild, "pigs", person.user_id, 0) for person in (ANN, CLEO)]
        found.append([(c.trend, c.standing.games_vs_people, c.standing.wins_vs_people) for c in careers])
    assert found[0] == found[1]
    assert str(BOB.user_id) not in str(await all_rows(database_url))
    await audit(database_url)


async def test_a_stopped_game_counts_its_throws_and_has_no_result(store, scribe):
    await scribe.write(await scribe.running(ANN, BOB), Move("roll", FIVE), Abandon())
    assert await career(store, ANN) is None
    assert (await store.standings.throws(GUILD, "pigs"))["trotter"].seen == 1


async def test_a_game_finished_by_several_writers_at_once_is_counted_once(store, scribe, database_url):
    table = await scribe.everyone_throws(await scribe.running(ANN, BOB))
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
    table = await scribe.everyone_throws(await scribe.running(ANN, BOB))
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


async def test_a_party_has_its_own_board_of_wins_and_no_ratings_or_rivalries(store, scribe, database_url):
    party = Gathering(100, target=50).script(FIVE, *range(1, 100), SIXTY)
    await scribe.party(party)
    rows = await all_rows(database_url)
    assert (len(rows["results"]), rows["rivalries"], {row.rating for row in rows["careers"]}) == (100, [], {None})
    for period in Period:
        pigs, parties = [
            await store.standings.board(GUILD, kind, period, Sort.WINS, 0, 0, NOW) for kind in ("pigs", PARTY)
        ]
        assert (pigs.people, parties.people) == (0, 100)
        assert [(row.user_id, row.rank) for row in parties.page if row.wins_vs_people] == [
            (party.table.players[0].user_id, 1)
        ]
    await audit(database_url)
