import discord
import pytest

from tests.support.simulator import deny_the_bot


async def test_a_servers_defaults_apply_until_start_says_otherwise(night):
    await night.command(night.ann, "settings chickens", target=4000, timer=30)
    await night.command(night.ann, "settings chickens", final_round=True)
    await night.restart()
    assert (
        "Target 4,000 · timer 30 s\nHot dice off · Final round on"
        in (await night.command(night.ann, "settings show")).text
    )
    lobby = await night.command(night.bob, "chickens start", timer=45)
    for expected in ("to 4,000", "45 s for each", "Final round on"):
        assert expected in lobby.text
    assert "Play to **100**" in (await night.command(night.bob, "pigs rules")).text


async def test_settings_need_manage_server_even_where_the_command_is_opened_to_all(night):
    assert "settings show" not in night.bob.available_commands(night.channel)
    [command] = [command for command in await night.env.bot.tree.fetch_commands() if command.name == "settings"]
    night.guild.set_command_permissions(command, {night.bob: True})
    assert "Manage Server" in (await night.command(night.bob, "settings server", pings=False)).text
    manager = night.member("Dev", manage_guild=True)
    assert "Turn pings on" in (await night.command(manager, "settings show")).text


@pytest.fixture
async def threads(night):
    await night.command(night.ann, "settings server", threads=True)


@pytest.mark.usefixtures("threads")
async def test_with_threads_on_one_channel_runs_several_tables(night):
    await night.command(night.ann, "pigs start", target=50)
    await night.command(night.bob, "chickens start")
    pigs, chickens = night.channel.threads
    assert (pigs.name, chickens.name) == ("🐷 Pass the Pigs · Ann", "🐔 Pigs and Chickens · Bob")
    assert not night.live_pads()
    for label in ("Join", "Start"):
        await night.press(night.bob, label, night.pad(pigs))
    assert f"Try {pigs.mention}." in (await night.command(night.ann, "pigs status")).text
    await night.press(night.bob, "Rematch", await night.finish(pigs))
    assert "Review · Pass the Pigs" in (await night.command(night.cleo, "review")).text
    assert night.pad(pigs).offers("Join")
    assert night.pad(chickens).offers("Join")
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
    assert "**Create Public Threads**" in (await night.command(night.bob, "pigs start")).text


@pytest.mark.usefixtures("threads")
async def test_a_thread_that_discord_refuses_leaves_nothing_behind(night):
    night.env.inject_error("POST", "*/threads", status=400, code=160006, message="Too many active threads")
    assert "Too many active threads" in (await night.command(night.bob, "pigs start")).text
    assert not night.messages()
