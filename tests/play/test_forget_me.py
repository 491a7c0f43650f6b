"""`/forget-me` erases, and does nothing else: it undoes no decision, and nothing drawn after it has the name."""

from unittest.mock import AsyncMock

import pytest

from bot.services.retention import SCRUB_MINUTES, Cleanup
from bot.sessions.manager import RELOAD_JOB
from bot.storage.engines.database import StorageError
from bot.storage.engines.sqlite import Sqlite
from bot.storage.jobs import JobStore
from bot.ui.kit import limits
from bot.ui.kit.ids import Control
from bot.ui.kit.text import FORMER_PLAYER
from tests.play.test_anywhere import PLACES, answers_said_to_be_private, challenge
from tests.support import simulator

pytestmark = pytest.mark.engines("sqlite")


async def forget(night, person):
    return await night.confirm(person, await night.command(person, "forget-me"))


def sent_after_done(night):
    bodies = [str(request.json) for request in night.env.http_requests]
    [done] = (number for number, body in enumerate(bodies) if "Done: I have erased" in body)
    return " ".join(bodies[done + 1 :])


def assert_not_named(person, name, text):
    assert name not in text
    assert str(person.id) not in text


@pytest.mark.parametrize(("days", "shown"), [(7, [SCRUB_MINUTES, 7]), (30, [SCRUB_MINUTES, 30]), (0, [SCRUB_MINUTES])])
async def test_the_question_says_how_long_traces_and_backups_last(night, days, shown):
    await night.restart(backup_days=days)
    assert (await night.command(night.bob, "forget-me")).text.numbers == shown


async def test_erasures_share_one_rewrite_of_the_file_even_across_a_restart(night, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", 100)
    monkeypatch.setattr(Sqlite, "scrub", scrub := AsyncMock())
    period = SCRUB_MINUTES * 60
    await night.wait(period - night.env.now().timestamp() % period + 1)
    for _ in range(4):
        await night.command(night.bob, "pigs start")
        await forget(night, night.bob)
        await night.wait(period / 5)
    await night.restart()
    assert scrub.await_count == 0
    await night.wait(period / 5)
    assert scrub.await_count == 1
    await night.wait(2 * period)
    assert scrub.await_count == 1


async def test_a_rewrite_that_a_backup_holds_up_is_tried_again(night, monkeypatch):
    monkeypatch.setattr(Sqlite, "scrub", scrub := AsyncMock(side_effect=[StorageError("it is being read"), None]))
    await forget(night, night.bob)
    for _ in range(3):
        await night.wait(SCRUB_MINUTES * 60)
    assert scrub.await_count == 2


async def test_nobody_gets_a_second_seat_at_a_party(night):
    await night.command(night.ann, "pigs party")
    for guest in (night.bob, night.cleo):
        await night.press(guest, Control.JOIN)
    await night.press(night.ann, Control.START)
    await forget(night, night.bob)
    assert (await night.press(night.bob, Control.JOIN)).refused
    assert (await night.command(night.bob, "pigs party")).refused
    await night.press(night.member("Dev"), Control.JOIN)
    assert await night.seated() == ["Ann", "", "Cleo", "Dev"]


async def test_a_hosts_removal_stands_but_someone_who_only_left_a_lobby_may_come_back(night):
    await night.command(night.ann, "pigs start")
    for guest in (night.bob, night.cleo):
        await night.press(guest, Control.JOIN)
    await night.choose(night.ann, Control.CHANGE, "remove:1")
    for guest in (night.bob, night.cleo):
        await forget(night, guest)
        await night.press(guest, Control.JOIN)
    assert await night.seated() == ["Ann", "Cleo"]


@pytest.mark.parametrize("throw", ["dot+dot", "jowler+jowler"], ids=["live", "ended"])
async def test_a_scorepad_that_is_still_being_retried_loses_the_name(night, throw):
    await night.begin(guests=[night.bob, night.cleo], target=50)
    question = await night.command(night.bob, "forget-me")
    night.env.inject_error("POST", "/interactions/*", status=503, times=1)
    night.env.inject_error("PATCH", "*", status=503, times=3)
    night.throws(throw)
    await night.click(night.ann, Control.ROLL)
    await night.confirm(night.bob, question)
    await night.wait(60)
    assert_not_named(night.bob, "Bob", later := sent_after_done(night))
    assert str(FORMER_PLAYER) in later
    assert "Bob" not in night.scorepad().text


async def test_done_waits_for_a_slow_request_that_has_the_name(night):
    await night.begin(guests=[night.bob, night.cleo])
    question = await night.command(night.bob, "forget-me")
    night.env.inject_error("POST", "/interactions/*", status=503, times=1)  # so that an edit has to draw it
    with simulator.sluggish_discord(night.env, 20, only="PATCH"):
        await night.click(night.ann, Control.ROLL)
        await night.wait(5)
    await night.click(night.bob, Control.CONFIRM_FORGET, question)
    await night.wait(60)
    assert "Erasing" in str([request.json for request in night.env.http_requests])
    assert_not_named(night.bob, "Bob", sent_after_done(night))
    assert "Bob" not in night.scorepad().text


async def test_done_waits_until_another_process_has_read_its_table_again(night):
    await night.begin(guests=[night.bob, night.cleo])
    database, table = night.services.store.database, await night.table()
    others = JobStore(database)
    await others.schedule(RELOAD_JOB, table.id, night.guild.id, due_at=night.env.now().timestamp() + 3600)
    await night.click(night.bob, Control.CONFIRM_FORGET, await night.command(night.bob, "forget-me"))
    await night.wait(5)
    assert "Done" not in str([request.json for request in night.env.http_requests])
    async with others.write() as connection:
        await others.cancel(connection, RELOAD_JOB, table.id)
    await night.wait(1)
    assert_not_named(night.bob, "Bob", sent_after_done(night))


async def test_a_features_cleanup_runs_while_the_game_is_still_live(night):
    heard = []

    async def hear(subject):
        heard.append((subject, len(await night.services.store.directory.live_in_guild(night.guild.id))))

    night.services.retention.register(Cleanup(hear, hear, hear))
    await night.begin()
    await forget(night, night.bob)
    await night.begin(channel=(other := night.guild.create_text_channel("other")))
    night.env.backend.delete_channel(other.id)
    await night.wait(1)
    await night.begin()
    night.env.backend.remove_guild(night.guild.id)
    await night.wait(1)
    assert heard == [(night.bob.id, 1), (other.id, 1), (night.guild.id, 1)]


@pytest.mark.parametrize("throw", ["dot+dot", "jowler+jowler"], ids=["live", "ended"])
async def test_the_earlier_scorepads_of_a_direct_table_lose_the_name(night, throw):
    with simulator.rewriting_interactions(PLACES["group DM"]):
        await challenge(night, target=50)
        with answers_said_to_be_private():
            own = await night.command(night.ann, "pigs status")
        question = await night.command(night.bob, "forget-me")
        night.throws("dot+dot", throw)
        with simulator.sluggish_discord(night.env, 20, only="PATCH"):
            for _ in range(2):  # the second redraw of the earlier scorepad waits behind the first
                own = await night.press(night.ann, Control.ROLL, own)
            await night.click(night.bob, Control.CONFIRM_FORGET, question)
            await night.wait(200)
    assert_not_named(night.bob, "Bob", sent_after_done(night))
    assert len(night.messages()) == 2
