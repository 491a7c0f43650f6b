import asyncio

import pytest

from bot.storage.daily import BOARD_ROWS, STREAK_SECONDS, Try
from bot.storage.downtime import HEARTBEAT_SECONDS
from bot.storage.schema import daily_tries
from bot.storage.standings.periods import DAY_SECONDS
from bot.tables.players import Person
from tests.support.database_contents import all_rows, opened
from tests.support.stored_games import ANN, BOB, GUILD, NOW

DAY = 20_000
HOUR, NOON = 3600, (DAY + 0.5) * DAY_SECONDS


async def finish(store, person, cost=0.0, day=DAY, right=None, now=None):
    """A day of one puzzle."""
    answered = Try(day).answered(0, cost, right=not cost if right is None else right)
    await store.daily.save_answer(person.user_id, answered, last=True, now=now or (day + 0.5) * DAY_SECONDS)
    await store.daily.enter(GUILD, day, person)


async def test_of_two_processes_one_sets_the_puzzles_each_answer_and_the_share(store, database_url):
    async with opened(database_url) as other:
        both = list(enumerate((store.daily, other.daily)))
        await asyncio.gather(*(daily.offer_puzzles(DAY, str(n)) for n, daily in both))
        first = await store.daily.puzzles(DAY)
        await other.daily.offer_puzzles(DAY, "later")
        assert await other.daily.puzzles(DAY) == first
        attempt = Try(DAY)
        for last in (False, True):
            rivals = [attempt.answered(n, n / 4, right=not n) for n, _ in both]
            await asyncio.gather(*(daily.save_answer(ANN.user_id, rivals[n], last=last) for n, daily in both))
            attempt = await store.daily.try_on(ANN.user_id, DAY)
            for rival in rivals:
                await other.daily.save_answer(ANN.user_id, rival, last=last)
            assert attempt == await store.daily.try_on(ANN.user_id, DAY)
            assert attempt in [rival._replace(streak=int(last)) for rival in rivals]
        assert sum(await asyncio.gather(*(daily.claim_share(ANN.user_id, DAY, NOW) for _, daily in both))) == 1


async def test_a_board_ranks_by_right_answers_then_cost_and_always_has_the_asker(store):
    crowd = [Person(2**62 + n, f"Player {n}") for n in range(BOARD_ROWS + 1)]
    for n, person in enumerate(crowd):
        await finish(store, person, cost=max(n - 1, 0) / 100)
    await finish(store, ANN, cost=0.9)
    await finish(store, BOB, cost=0.5, right=True)
    await store.daily.enter(GUILD, DAY, ANN._replace(name="Annie"))
    board = await store.daily.board(GUILD, DAY, ANN.user_id)
    assert [entrant.place for entrant in board.entrants] == [1, 1, *range(3, BOARD_ROWS + 1), board.people]
    assert board.entrants[2].person == BOB
    assert (board.own.person.name, board.people) == ("Annie", len(crowd) + 2)


async def test_an_unfinished_try_counts_for_no_streak_record_or_board(store):
    await finish(store, ANN, day=DAY - 3)
    await finish(store, ANN, cost=0.1, day=DAY - 2)
    await store.daily.save_answer(ANN.user_id, Try(DAY - 1).answered(0, 0, right=True), last=False)
    await store.daily.enter(GUILD, DAY - 1, ANN)
    await finish(store, ANN, now=NOON + HOUR)
    assert (await store.daily.latest_try(ANN.user_id)).streak == 1
    assert await store.daily.record(ANN.user_id) == (3, 2, 2)
    assert await store.daily.board(GUILD, DAY - 1, ANN.user_id) == ([], None, 0)


async def test_an_erased_server_takes_its_board_and_an_erased_person_their_tries(store, database_url):
    await store.servers.set_preferences(GUILD, {"pings": False})
    for person in (ANN, BOB):
        await finish(store, person)
    await store.erasure.erase_person(ANN.user_id)
    assert (await store.daily.board(GUILD, DAY, ANN.user_id)).people == 1
    await store.servers.set_removed([GUILD], NOW)
    await store.erasure.erase_server(GUILD)
    rows = await all_rows(database_url)
    assert ([row.user_id for row in rows["daily_tries"]], rows["daily_entrants"]) == ([BOB.user_id], [])


@pytest.mark.parametrize(
    ("days_on", "hours_on", "hours_down", "streak"),
    [(1, 13, 0, 2), (2, 48, 0, 2), (2, 48.01, 0, 1), (1, 59, 0, 2), (5, 120, 72, 2), (5, 120, 71, 1)],
)
async def test_a_streak_allows_48_hours_of_uptime_and_always_the_next_day(store, days_on, hours_on, hours_down, streak):
    await finish(store, ANN)
    await store.daily.downtime.beat(NOON + HOUR, NOON + (1 + hours_down) * HOUR, connected=True)
    await finish(store, ANN, day=DAY + days_on, now=NOON + hours_on * HOUR)
    assert (await store.daily.latest_try(ANN.user_id)).streak == streak


async def test_downtime_is_a_late_heartbeat_or_one_without_discord_and_counts_once(store):
    downtime = store.daily.downtime
    await downtime.beat(1000, 1001, connected=True)
    for now in (5000, 6000):  # a crash repeats a job
        assert await downtime.beat(2000, now, connected=True) == now + HEARTBEAT_SECONDS
    await downtime.beat(8000, 8000, connected=False)
    async with store.database.read() as connection:
        assert await downtime.seconds_up(connection, 0, 10_000) == 6000 - 2 * HEARTBEAT_SECONDS
        assert await downtime.seconds_up(connection, 3000, 7000) == 1000


async def test_a_try_from_before_finishing_times_were_stored_counts_from_the_end_of_its_day(store):
    for person in (ANN, BOB):
        await finish(store, person)
    async with store.database.write() as connection:
        await connection.execute(daily_tries.update().values(finished_at=None))
    for person, late, streak in ((ANN, 0, 2), (BOB, 1, 1)):
        await finish(store, person, day=DAY + 3, now=(DAY + 1) * DAY_SECONDS + STREAK_SECONDS + late)
        assert (await store.daily.latest_try(person.user_id)).streak == streak


async def test_a_servers_streak_counts_days_with_a_finisher_and_outlasts_their_boards(store):
    for person, day in ((ANN, DAY - 5), (ANN, DAY - 3), (BOB, DAY - 1), (ANN, DAY - 2), (ANN, DAY - 1)):
        await finish(store, person, day=day)
    await store.daily.enter(GUILD, DAY, ANN)  # she has not played
    await store.daily.expire(NOON)
    assert [await store.daily.server_streak(GUILD, DAY - ago) for ago in range(6)] == [0, 3, 2, 1, 0, 1]
    assert [(await store.daily.board(GUILD, DAY - ago)).people for ago in range(4)] == [0, 2, 1, 0]


async def test_share_works_after_the_clock_is_set_back(store):
    await finish(store, ANN)
    claims = [await store.daily.claim_share(ANN.user_id, DAY, now) for now in (NOON, NOON - HOUR, NOON - HOUR + 1)]
    assert claims == [True, True, False]
