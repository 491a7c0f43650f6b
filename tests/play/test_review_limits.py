"""Reviews and records are heavy. These tests count the work that they cause, and where it is done."""

import asyncio
import threading
import time
from dataclasses import replace
from functools import cache

import pytest

from bot import catalog
from bot.services import fair_queue, jobs, reviews
from bot.services.fair_queue import FairQueue
from bot.services.reviews import Reviews
from bot.storage import games
from bot.storage.engines.database import StorageError
from bot.storage.jobs import Job
from bot.storage.shards import Shards
from bot.tables.requests import Change
from bot.tables.table import NO_SERVER, REVIEW_JOB, Table
from tests.support.program import PATIENCE
from tests.support.sitting import NAMES, PEOPLE, Sitting, refused
from tests.support.stored_games import GUILD, OTHER_GUILD

pytestmark = pytest.mark.engines("sqlite")


@pytest.fixture
async def service(store, tables):
    return Reviews(store, catalog.strategies(tables), time.time)


@pytest.fixture
def work(monkeypatch):
    """Each piece of heavy work: its name, and whether it held up the event loop."""
    done = []

    def counted(owner, name):
        real = getattr(owner, name)

        def spy(*arguments):
            done.append((name, threading.current_thread() is threading.main_thread()))
            return real(*arguments)

        monkeypatch.setattr(owner, name, spy)

    for owner, name in [(games, "replay"), (games, "summarize"), (reviews, "review"), (reviews.record, "export")]:
        counted(owner, name)
    return done


@cache
def long_game():
    sitting = Sitting("chickens", target=100_000).start().play_at_random(moves=games.LONG_LOG)
    return sitting.leave(PEOPLE[1].user_id)


def short_game():
    return Sitting(target=50).script("roll jowler+jowler")


async def listed(store, service, sitting, game_id, guild=GUILD):
    """Stores the game in a channel of its own."""
    setup = replace(sitting.setup, id=game_id, guild_id=guild, channel_id=game_id)
    *earlier, last = sitting.entries
    before = Table(setup, sitting.table.players, length=len(earlier))
    await store.games.create(Change(before, tuple(earlier), tuple(range(len(before.players)))))
    await store.games.append(before, Change(sitting.table._replace(setup=setup), (last,), ()))
    return await service.find(game_id, guild, game_id)


async def test_many_presses_on_a_long_game_work_it_out_once_and_never_on_the_loop(store, service, work):
    listing = await listed(store, service, long_game(), 1)
    answers = await asyncio.gather(*(service.study(listing) for _ in range(28)))
    assert {id(answer.review) for answer in answers} == {id((await service.study(listing)).review)}
    assert work == [("summarize", False), ("replay", False), ("review", False)]


async def test_a_long_record_is_written_off_the_loop(store, service, work):
    assert await service.record_of(await listed(store, service, long_game(), 1))
    assert work[1:] == [("replay", False), ("export", False)]


async def test_the_review_that_marks_a_result_is_the_one_that_players_get(store, service, work):
    listing = await listed(store, service, short_game(), 1)
    job = Job(REVIEW_JOB, str(listing.id), GUILD, 0, 1, 0)
    await asyncio.gather(service.mark(job), service.study(listing), service.study(listing))
    assert await store.directory.to_review(Shards([0], 1)) == []
    assert work.count(("review", False)) == 1


@pytest.mark.parametrize(("busy", "quiet"), [(GUILD, OTHER_GUILD), (NO_SERVER, NO_SERVER)])
async def test_another_server_waits_for_one_job_of_a_busy_server(store, service, busy, quiet):
    crowded, other = (
        await listed(store, service, short_game(), 1, busy),
        await listed(store, service, short_game(), 2, quiet),
    )
    order = []
    await asyncio.gather(
        *(service.run_queued(game, lambda game=game: order.append(game)) for game in [crowded] * 28 + [other])
    )
    assert order.index(other) == 1


async def test_an_ordinary_review_does_not_wait_for_a_marathon(store, service, monkeypatch):
    monkeypatch.setattr(reviews, "MARATHON", long_game().table.length - 1)
    marathon, ordinary = await listed(store, service, long_game(), 1), await listed(store, service, short_game(), 2)
    answered = threading.Event()
    endless = asyncio.create_task(service.run_queued(marathon, lambda: answered.wait(30)))
    await asyncio.sleep(0)
    await service.study(ordinary)
    answered.set()
    assert await endless


async def test_a_full_queue_refuses_at_once_and_only_for_its_own_key():
    queue, go = FairQueue(), asyncio.Event()

    async def wait_in_line(key):
        async with queue.turn(key):
            await go.wait()

    waiting = [asyncio.create_task(wait_in_line(key)) for key in [1] * fair_queue.WAITING_PER_KEY + [2]]
    await asyncio.sleep(0)
    with refused():
        await wait_in_line(1)
    waiting.pop(0).cancel()
    go.set()
    await asyncio.gather(*waiting, wait_in_line(1))


@pytest.mark.parametrize(("limit", "room"), [("KEPT_REVIEWS", 2), ("KEPT_STEPS", 4)])
async def test_the_review_longest_unread_makes_room(store, tables, work, monkeypatch, limit, room):
    monkeypatch.setattr(reviews, limit, room)
    service = Reviews(store, catalog.strategies(tables), time.time)
    first, second, third = [await listed(store, service, short_game(), game_id) for game_id in (1, 2, 3)]
    counts = []
    for listing in (first, second, first, third, first, second):
        await service.study(listing)
        counts.append(work.count(("review", False)))
    assert counts == [1, 2, 2, 3, 3, 4]


async def test_a_kept_review_has_no_name_to_forget(store, service, work):
    await service.study(await listed(store, service, short_game(), 1))
    kept = repr(service._cache.get(1))
    assert not [person for person in PEOPLE if repr(person.name) in kept or str(person.user_id) in kept]
    await store.erasure.erase_person(PEOPLE[0].user_id)
    studied = await service.study(await service.find(1, GUILD, 1))
    assert [player.name for player in studied.table.seated] == ["", NAMES[1]]
    assert work.count(("review", False)) == 1


async def test_a_conversation_finds_only_its_own_games_and_a_server_all_of_its_own(store, service):
    in_a_dm, in_a_server = (
        await listed(store, service, short_game(), 1, NO_SERVER),
        await listed(store, service, short_game(), 2),
    )
    assert await service.find(2, GUILD, 99) == in_a_server
    assert await service.find(1, GUILD, 1) == in_a_dm  # its server has since added the bot
    for game_id, guild in [(1, NO_SERVER), (1, GUILD), (2, NO_SERVER), (2, OTHER_GUILD), (3, GUILD)]:
        with refused():
            await service.find(game_id, guild, 99)


async def test_a_review_that_cannot_be_stored_is_retried_and_holds_up_no_other(store, service, monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_RETRY_SECONDS", 0.2)
    record_review, attempts, done = reviews.record_review, [], asyncio.Event()

    async def fail_once(database, table, *judged):
        attempts.append(table.id)
        if len(attempts) == 1:
            raise StorageError("the writer is busy")
        await record_review(database, table, *judged)
        if table.id == 1:
            done.set()

    monkeypatch.setattr(reviews, "record_review", fail_once)
    for game_id in (1, 2):
        await listed(store, service, short_game(), game_id)
    runner = jobs.JobRunner(store.jobs, time.time, str)
    runner.register(REVIEW_JOB, jobs.JobKind(service.mark, at_once=1))
    runner.serve(0, 1)
    await asyncio.wait_for(done.wait(), PATIENCE)
    await runner.close()
    assert attempts == [1, 2, 1]
    assert await store.directory.to_review(Shards([0], 1)) == []
