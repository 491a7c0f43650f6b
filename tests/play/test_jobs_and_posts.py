"""Stored jobs run once they are due and survive restarts, and stored posts land once."""

import asyncio

import pytest

from bot.services.jobs import CLAIM_SECONDS, JobKind
from bot.storage.posts import Post
from bot.storage.shards import Shards
from bot.ui.kit.screen import Screen
from bot.ui.publishing.posts import REFUSED_RETRY_SECONDS, Drawn, PostKind
from tests.support import simulator

POSTS = ("POST", "/channels/*/messages")


async def act(night, work):
    """Run storage work as the bot would, so that the simulator follows what it sets off."""
    await simulator.as_the_bot(night.env, work)


def recording(night, runs, again=()):
    again = iter(again)

    async def run(job):
        runs.append((job.subject, job.attempts))
        if isinstance(outcome := next(again, None), Exception):
            raise outcome
        return outcome and night.env.now().timestamp() + outcome

    night.services.jobs.register("test", JobKind(run))


async def schedule(night, subject, seconds):
    await act(
        night,
        night.services.store.jobs.schedule("test", subject, night.guild.id, night.env.now().timestamp() + seconds),
    )


async def test_a_job_runs_once_when_it_is_due_even_after_a_restart(night):
    await schedule(night, "a", 500)
    await night.restart()
    recording(night, runs := [])
    await night.wait(499)
    assert runs == []
    await night.wait(300)
    assert runs == [("a", 1)]


async def test_a_job_is_retried_after_a_failure_and_can_ask_to_run_again(night):
    recording(night, runs := [], again=[OSError(), 60])
    await schedule(night, "a", 0)
    await night.wait(30)
    assert runs == [("a", 1), ("a", 2)]
    await night.wait(300)
    assert runs[2:] == [("a", 1)]


async def test_a_slow_job_keeps_its_claim_and_runs_again_if_it_is_scheduled_meanwhile(night):
    runs = []

    async def slow(job):
        runs.append(job.revision)
        await asyncio.sleep(3 * CLAIM_SECONDS)

    night.services.jobs.register("test", JobKind(slow))
    await schedule(night, "a", 0)
    await night.wait(2 * CLAIM_SECONDS)
    await schedule(night, "a", 0)
    now = night.env.now().timestamp()
    assert not await night.services.store.jobs.claim(Shards([0], 1), "test", now, now + 1, 9)
    await night.wait(9 * CLAIM_SECONDS)
    assert runs == [0, 1]


async def test_a_job_that_a_crash_cut_short_runs_again(night):
    night.services.jobs.register("test", JobKind(lambda _job: asyncio.sleep(1000)))
    await schedule(night, "a", 0)
    await night.restart()
    recording(night, runs := [])
    await night.wait(200)
    assert runs == [("a", 2)]


async def test_of_two_processes_only_one_claims_each_job_and_only_for_its_own_shards(store):
    for guild in range(20):
        await store.jobs.schedule("test", guild, guild << 22)
    claims = await asyncio.gather(*(store.jobs.claim(Shards([1], 2), "test", 5, 10, 20) for _ in range(3)))
    assert sorted(int(job.subject) for claim in claims for job in claim) == list(range(1, 20, 2))


@pytest.fixture
async def card(night):
    state = {"text": "one", "final": False}

    async def draw(_post):
        return Drawn(Screen(state["text"]), final=state["final"])

    night.services.poster.register("card", PostKind(draw))
    return state


async def add_post(night):
    async def add():
        async with night.services.store.jobs.write() as connection:
            await night.services.store.posts.add(connection, Post("card", "1", night.guild.id, night.channel.id))

    await act(night, add())


def texts(night):
    return [seen.content for seen in night.messages()]


async def test_a_post_follows_its_state_moves_down_and_comes_back(night, card):
    await add_post(night)
    [first] = night.messages()
    card["text"] = "two"
    await act(night, night.services.store.posts.refresh("card", 1))
    assert [(seen.id, seen.content) for seen in night.messages()] == [(first.id, "two")]
    await night.ann.send(night.channel, "chat")
    await act(night, night.services.store.posts.refresh("card", 1, move=True))
    assert texts(night) == ["chat", "two"]
    night.env.backend.delete_message(night.channel.id, night.messages()[-1].id)
    await night.wait(1)
    assert texts(night) == ["chat", "two"]


@pytest.mark.parametrize(("status", "wait"), [(500, 5), (403, REFUSED_RETRY_SECONDS + 1)])
async def test_an_announcement_is_tried_until_it_lands_and_then_forgotten(night, card, status, wait):
    card["final"] = True
    night.env.inject_error(*POSTS, status=status)
    await add_post(night)
    assert texts(night) == []
    await night.wait(wait)
    await night.wait(1000)
    assert (texts(night), await night.services.store.posts.find("card", 1)) == (["one"], None)
