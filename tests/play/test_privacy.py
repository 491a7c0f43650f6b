import pytest

from bot.services.retention import KEEP_DAYS
from bot.storage.schema import games, metadata
from bot.ui.kit.ids import Control
from bot.ui.kit.text import FORMER_PLAYER
from tests.support.simulator import gateway_event

DAY = 86_400


async def everything_stored(night):
    async with night.services.store.database.read() as connection:
        return repr([(await connection.execute(table.select())).all() for table in metadata.sorted_tables])


async def forget(night, person):
    question = await night.command(person, "forget-me")
    assert question.private
    assert str(person.id) in await everything_stored(night)
    assert not (await night.confirm(person, question)).controls


async def test_forget_me_erases_a_person_and_leaves_the_others_results_whole(night):
    final = await night.quick_win(night.bob, night.ann)
    await forget(night, night.bob)
    stored = await everything_stored(night)
    assert str(night.bob.id) not in stored
    assert "Bob" not in stored
    assert (await night.command(night.ann, "leaderboard")).text.about("Ann").shows(1492, 0, 1)
    history = (await night.command(night.ann, "history")).text
    assert history.names([*night.names, FORMER_PLAYER]) == [FORMER_PLAYER, "Ann"]
    assert history.shows(60)
    assert (await night.press(night.ann, Control.REVIEW, final)).text.about(FORMER_PLAYER).shows(60)


@pytest.mark.parametrize("guests", [1, 2])
async def test_forget_me_in_the_middle_of_a_game(night, guests):
    await night.begin(guests=[night.bob, night.cleo][:guests], target=50)
    await forget(night, night.bob)
    assert "Bob" not in night.scorepad().text
    await night.restart()
    assert str(FORMER_PLAYER) in (await night.finish()).text
    assert str(night.bob.id) not in await everything_stored(night)


async def test_a_server_is_erased_thirty_days_after_it_removes_the_bot(night):
    await night.quick_win(night.ann, night.bob)
    await night.begin()
    night.env.backend.remove_guild(night.guild.id)
    await night.wait(DAY)
    await night.skip((KEEP_DAYS - 2) * DAY)
    assert await night.table() is None
    assert "Bob" in await everything_stored(night)
    await night.wait(2 * DAY)
    assert await everything_stored(night) == repr([[]] * len(metadata.tables))


async def test_a_server_that_keeps_the_bot_keeps_its_data(night):
    await night.quick_win(night.ann, night.bob)
    await night.restart()
    await night.wait(DAY)
    await night.skip(KEEP_DAYS * DAY)
    assert (await night.command(night.ann, "leaderboard")).text.about("Ann").shows(1508, 1, 1)


async def test_forget_me_takes_a_name_out_of_a_title_from_the_first_release(night):
    await night.command(night.ann, "settings server", threads=True)
    await night.command(night.bob, "pigs start")
    [thread] = night.channel.threads
    title = thread.name
    night.env.backend.get_channel(thread.id).name += " · Bob"
    async with night.services.store.database.write() as connection:
        await connection.execute(games.update().values(thread_may_have_name=True))
    await forget(night, night.bob)
    assert thread.name == title


async def test_a_stored_name_follows_a_command_or_a_click_and_a_stranger_is_not_stored(night):
    final = await night.quick_win(night.bob, night.ann)
    members = night.env.backend.get_guild(night.guild.id).members
    members[night.bob.id].nick, members[night.ann.id].nick = "Robert", "Annie"
    await night.press(night.ann, Control.RECORD, final)
    assert (await night.command(night.bob, "leaderboard")).text.names(["Robert", "Annie"]) == ["Robert", "Annie"]
    await night.command(night.cleo, "help")
    assert "Cleo" not in await everything_stored(night)


async def test_a_removal_that_is_stored_late_does_not_outlast_a_new_invitation(night):
    await night.begin()
    await gateway_event(night.env, "guild_remove", night.env.bot.get_guild(night.guild.id))  # it is back already
    assert (await night.table()).live
