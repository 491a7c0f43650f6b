import discord
import pytest

from bot.tables.options import Options
from bot.ui.kit import permissions
from bot.ui.kit.ids import Control
from tests.support.seen import Text
from tests.support.simulator import deny_the_bot


async def test_a_servers_defaults_apply_until_start_says_otherwise(night):
    await night.command(night.ann, "settings chickens", target=4000, timer=30)
    await night.command(night.ann, "settings chickens", final_round=True)
    await night.restart()
    assert (await night.command(night.ann, "settings show")).text.shows(4000, 30)
    lobby = await night.command(night.bob, "chickens start", timer=45)
    assert (await night.table()).options == Options(4000, frozenset({"final_round"}), 45)
    assert lobby.text.shows(4000, 45)
    pigs = (await night.command(night.bob, "pigs rules")).text
    assert pigs.shows(100)
    assert not pigs.shows(4000)


@pytest.mark.parametrize(("command", "switch"), [("chickens", "final_round"), ("server", "pings")])
async def test_the_settings_tell_on_from_off(night, command, switch):
    on, off = [await night.command(night.ann, f"settings {command}", **{switch: value}) for value in (True, False)]
    assert on.text != off.text


async def test_settings_need_manage_server_even_where_the_command_is_opened_to_all(night):
    assert "settings show" not in night.bob.available_commands(night.channel)
    [command] = [command for command in await night.env.bot.tree.fetch_commands() if command.name == "settings"]
    night.guild.set_command_permissions(command, {night.bob: True})
    assert (await night.command(night.bob, "settings server", pings=False)).refused
    assert (await night.services.store.servers.preferences(night.guild.id)).pings
    manager = night.member("Dev", manage_guild=True)
    assert "/settings server" in (await night.command(manager, "settings show")).text


@pytest.fixture
async def threads(night):
    await night.command(night.ann, "settings server", threads=True)


@pytest.mark.usefixtures("threads")
async def test_with_threads_on_one_channel_runs_several_tables(night):
    await night.command(night.ann, "pigs start", target=50)
    await night.command(night.bob, "chickens start")
    pigs, chickens = night.channel.threads
    titles = {key: str(game.presenter.title) for key, game in night.services.games.items()}
    assert Text(pigs.name).names([*night.names, *titles.values()]) == [titles["pigs"]]
    assert Text(chickens.name).names([*night.names, *titles.values()]) == [titles["chickens"]]
    assert not night.live_scorepads()
    for control in (Control.JOIN, Control.START):
        await night.press(night.bob, control, night.scorepad(pigs))
    assert pigs.mention in (await night.command(night.ann, "pigs status")).text
    final = await night.finish(pigs)
    await night.wait(2)  # or it would be the second tap of the winning Roll
    await night.press(night.bob, Control.REMATCH, final)
    review = await night.command(night.cleo, "review")
    assert review.attachments
    assert titles["pigs"] in review.text
    assert night.scorepad(pigs).offers(Control.JOIN)
    assert night.scorepad(chickens).offers(Control.JOIN)
    assert len(night.channel.threads) == 2


@pytest.mark.usefixtures("threads")
async def test_a_deleted_thread_ends_its_game(night):
    await night.command(night.ann, "pigs start")
    [thread] = night.channel.threads
    night.env.backend.delete_channel(thread.id)
    await night.env.settle()
    assert await night.table(thread) is None


@pytest.mark.usefixtures("threads")
async def test_start_names_the_permission_that_a_thread_needs(night):
    deny_the_bot(night.env, night.channel, discord.Permissions(create_public_threads=True))
    needed = str(permissions.TO_OPEN_A_THREAD["create_public_threads"])
    assert needed in (await night.command(night.bob, "pigs start")).text


@pytest.mark.usefixtures("threads")
async def test_a_thread_that_discord_refuses_leaves_nothing_behind(night):
    night.env.inject_error("POST", "*/threads", status=400, code=160006, message="Too many active threads")
    assert "Too many active threads" in (await night.command(night.bob, "pigs start")).text
    assert not night.messages()
