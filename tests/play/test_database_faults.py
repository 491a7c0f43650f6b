"""The player is told that the move was not made, and play resumes by itself."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest

from bot.storage.engines.database import translated_errors
from bot.ui.handling.submitting import IN_DOUBT, NOT_SAVED
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import BROKEN, DATABASE_DOWN
from tests.support.database_faults import full, locked


@pytest.fixture(params=["locked", "full", "restarted"])
def outage(request, database_url, monkeypatch):
    monkeypatch.setattr("bot.storage.engines.sqlite.BUSY_SECONDS", 0.05)
    monkeypatch.setattr("bot.storage.engines.postgres.LOCK_SECONDS", 0.05)
    if request.param != "restarted":
        return {"locked": locked, "full": full}[request.param]
    cluster = request.getfixturevalue("postgres")

    @asynccontextmanager
    async def stopped(_database):
        cluster.stop()
        try:
            yield
        finally:
            cluster.start()

    return stopped


each_outage = pytest.mark.parametrize(
    ("database_url", "outage"),
    [(engine, fault) for engine in ("sqlite", "postgres") for fault in ("locked", "full")]
    + [("postgres", "restarted")],
    indirect=True,
)


@each_outage
@pytest.mark.parametrize(
    ("throw", "offered"), [("snouter+dot", (Control.STAY, 10)), ("jowler+jowler", (Control.REMATCH,))]
)
async def test_a_move_that_cannot_be_saved_is_not_made_and_costs_no_time(outage, night, throw, offered):
    await night.begin(target=50)
    before = await night.table()
    async with outage(night.services.store.database):
        night.throws(throw)
        refusal = await night.press(night.ann, Control.ROLL)
        assert refusal.private
        assert refusal.text == str(NOT_SAVED)
        await night.wait(200)
    await night.wait(20)
    assert await night.table() == before
    night.throws(throw)
    assert (await night.press(night.ann, Control.ROLL)).offers(*offered)


@each_outage
async def test_a_computer_plays_on_once_the_database_is_back(outage, night):
    await night.begin(guests=[], computers=1)
    night.throws("dot+plain")
    await night.press(night.ann, Control.ROLL)
    async with outage(night.services.store.database):
        await night.wait(30)
        assert night.in_turn() is None
    await night.wait(45)
    assert night.in_turn() is night.ann


@each_outage
async def test_a_start_that_cannot_be_saved_leaves_the_channel_free(outage, night):
    async with outage(night.services.store.database):
        assert (await night.command(night.ann, "pigs start")).text == str(DATABASE_DOWN)
    assert (await night.command(night.ann, "pigs start")).offers(Control.JOIN)
    await night.wait(20)
    assert (len(night.live_scorepads()), len(night.services.sessions)) == (1, 1)


async def test_a_move_that_was_saved_although_its_answer_was_lost_is_shown_and_not_doubled(night):
    await night.begin()
    database, scorepad = night.services.store.database, night.scorepad()
    execute = database.execute_bare

    async def commit_and_fail(*arguments):
        await execute(*arguments)
        with translated_errors():
            raise TimeoutError

    night.throws("snouter+dot")
    with patch.object(database, "execute_bare", commit_and_fail):
        assert (await night.press(night.ann, Control.ROLL)).text == str(IN_DOUBT)
    await night.press(night.ann, Control.ROLL, scorepad)
    assert night.scorepad().offers(Control.STAY, 10)
    assert (await night.table()).throws == 1


@pytest.mark.logs_an_error
async def test_a_handler_that_fails_still_answers(night):
    with patch.object(night.services.store.standings, "board", side_effect=ZeroDivisionError):
        answer = await night.command(night.ann, "leaderboard")
    assert answer.private
    assert answer.text == str(BROKEN)


async def test_when_the_database_is_slow_interactions_are_acknowledged_in_time_and_answered_later(night):
    def slowed(method):
        async def slow(*arguments):
            await asyncio.sleep(10)
            return await method(*arguments)

        return slow

    games = night.services.store.games
    with patch.object(games, "create", slowed(games.create)), patch.object(games, "append", slowed(games.append)):
        for interact in (
            lambda: night.ann.slash(night.channel, "pigs start"),
            lambda: night.click(night.bob, Control.JOIN),
        ):
            result = await interact()
            await night.wait(2.5)
            assert result.deferred
            await night.wait(10)
    assert night.scorepad().text.names(["Ann", "Bob"]) == await night.seated() == ["Ann", "Bob"]
