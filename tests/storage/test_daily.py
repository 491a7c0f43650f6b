import asyncio

from bot.storage.daily import BOARD_ROWS, Try
from bot.tables.players import Person
from tests.support.database_contents import all_rows, opened
from tests.support.stored_games import ANN, BOB, GUILD, NOW

DAY = 20_000


async def finish(store, person, cost=0.0, day=DAY, right=None):
    """A day of one puzzle."""
    answered = Try(day).answered(0, cost, right=not cost if right is None else right)
    await store.daily.save_answer(person.user_id, answered, last=True)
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
    await finish(store, ANN)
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
