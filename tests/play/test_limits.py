"""Nobody can crowd out the rest."""

import pytest

from bot.ui.features.play.threads import READING_SECONDS
from bot.ui.kit.ids import Control
from bot.ui.kit.limits import COMMANDS, TABLES_PER_PERSON, WINDOW_SECONDS
from tests.support.simulator import at_once, new_thread


async def test_too_many_commands_are_refused_but_moves_and_other_people_are_not(night):
    await night.begin()
    await night.wait(WINDOW_SECONDS)
    answers = [await night.command(night.ann, "help") for _ in range(COMMANDS + 1)]
    assert [answer.refused for answer in answers] == [False] * COMMANDS + [True]
    assert not (await night.press(night.ann, Control.ROLL)).private
    assert (await night.command(night.bob, "help")).embeds
    await night.wait(WINDOW_SECONDS)
    assert (await night.command(night.ann, "help")).embeds


async def test_a_server_at_its_limit_of_tables_is_refused_another(night, monkeypatch):
    monkeypatch.setattr("bot.ui.kit.limits.TABLES_PER_SERVER", 2)
    channels = [night.guild.create_text_channel(f"table-{number}") for number in range(3)]
    answers = [await night.command(night.ann, "pigs start", channel) for channel in channels]
    assert answers[2].refused
    assert answers[2].text.shows(2)
    await night.command(night.ann, "pigs stop", channels[0])
    assert (await night.command(night.ann, "pigs start", channels[2])).offers(Control.JOIN)


@pytest.mark.engines("sqlite")
async def test_one_person_opens_only_so_many_tables_and_a_moderator_stops_them_from_the_channel(night):
    await night.command(night.ann, "settings server", threads=True)
    async with at_once(night.env):
        for _ in range(TABLES_PER_PERSON + 3):
            await night.bob.slash(night.channel, "pigs start")
    assert len(night.channel.threads) == TABLES_PER_PERSON
    assert (await night.command(night.bob, "pigs start")).text.shows(TABLES_PER_PERSON)
    await night.command(night.cleo, "pigs start", opponent=night.bob)
    assert (await night.command(night.cleo, "pigs stop")).refused

    question = await night.choose(
        night.ann, Control.STOP_THREADS, str(night.bob.id), await night.command(night.ann, "pigs stop")
    )
    assert question.text.about("Bob").shows(TABLES_PER_PERSON)
    await night.wait(READING_SECONDS)
    await night.confirm(night.ann, question)
    live = await night.services.store.directory.live_in_threads_of(night.channel.id)
    assert [opener.name for opener in live.values()] == ["Cleo"]
    assert not (await night.command(night.bob, "pigs start")).private


async def test_a_moderator_also_stops_a_table_in_a_thread_that_a_member_made(night):
    thread = await new_thread(night.env, night.channel, night.bob)
    await night.command(night.bob, "pigs start", thread)
    menu = await night.command(night.ann, "pigs stop")
    question = await night.choose(night.ann, Control.STOP_THREADS, str(night.bob.id), menu)
    await night.wait(READING_SECONDS)
    await night.confirm(night.ann, question)
    assert await night.table(thread) is None
