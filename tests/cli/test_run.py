import asyncio
import os
import signal
from contextlib import suppress

import discord as discord_py
import pytest

from bot import __version__
from bot.ui.kit.permissions import invite_link
from tests.processes import hung_clean_up
from tests.support.database_contents import opened, run_sql
from tests.support.forked import fork
from tests.support.launcher import stay_on_loopback
from tests.support.postgres import PASSWORD
from tests.support.program import Program, started, trotter
from tests.support.stand_in_discord import APPLICATION_ID, TOKEN, WRONG_TOKEN, stand_in_discord
from tests.support.stored_games import ANN, BOB, Scribe

CONNECTED = "Resuming"
IN_A_HURRY = {"DISCORD_TOKEN": TOKEN, "TEST_SPEED_UP": "20"}


@pytest.fixture
async def discord():
    async with stand_in_discord() as stand_in:
        yield stand_in


def assert_refused(program, *phrases):
    assert program.status == 1
    last_line = program.err.splitlines()[-1]
    assert last_line.startswith("trotter: ")
    assert all(phrase in last_line for phrase in phrases), last_line


@pytest.mark.parametrize(
    ("event", "arguments"), [("socket.getaddrinfo", ("example.invalid", 443)), ("socket.connect", (None, ("::2", 443)))]
)
def test_the_launcher_of_these_tests_allows_only_loopback(event, arguments):
    with pytest.raises(RuntimeError, match="tried to reach"):
        stay_on_loopback(event, arguments)


async def test_a_first_start_needs_only_a_token_in_a_dotenv(discord, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN=Bot {TOKEN}\n")
    async with started(discord=discord, from_scratch=True) as bot:
        assert invite_link(APPLICATION_ID) in await bot.logs("Signed in")
        intents = discord_py.Intents._from_value((await discord.identified.get())["intents"])
        assert {"pigs", "chickens", "leaderboard", "help"} <= await discord.registered.get()
        assert await bot.stop() == 0
    assert not any([intents.members, intents.presences, intents.message_content])
    assert (tmp_path / "trotter.db").exists()
    assert "dyno" not in bot.err


async def test_a_missing_token_is_refused_before_anything_is_created(tmp_path):
    assert_refused(await trotter(), "DISCORD_TOKEN is not set", ".env")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("host", ["DYNO", "RAILWAY_PROJECT_ID", "RENDER", "FLY_APP_NAME"])
async def test_the_default_database_is_refused_on_a_disk_that_is_wiped(tmp_path, host):
    assert_refused(await trotter(DISCORD_TOKEN=TOKEN, **{host: "set"}), "ARE LOST", "PostgreSQL", "DATABASE_URL")
    assert list(tmp_path.iterdir()) == []


async def test_the_version_can_be_asked_for_and_opens_the_log():
    assert (await trotter("--version")).out == f"Trotter {__version__}\n"
    async with started(DISCORD_TOKEN=TOKEN) as bot:
        assert f"Trotter {__version__}" in await bot.logs("")


async def test_a_rejected_token_is_refused(discord):
    assert_refused(await trotter(discord=discord, DISCORD_TOKEN=WRONG_TOKEN), "rejected DISCORD_TOKEN", "Reset Token")


@pytest.mark.parametrize(("code", "remedy"), [(4004, "Reset Token"), (4011, "SHARD_COUNT"), (4013, "Start the bot")])
async def test_a_gateway_that_closes_for_good_ends_the_bot_with_the_remedy(discord, code, remedy):
    discord.close_code = code
    assert_refused(await trotter(discord=discord, DISCORD_TOKEN=TOKEN), remedy)


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("COMPUTER_DELAY", "soon", "such as 1.5"),
        ("LOG_LEVEL", TOKEN, "DEBUG, INFO"),
        ("DATABASE_URL", f"mysql://ann:{PASSWORD}@127.0.0.1/games", "sqlite:///trotter.db"),
    ],
    ids=["a word for a number", "a token on the wrong line", "another engine"],
)
async def test_a_bad_value_is_refused_by_name(name, value, remedy):
    assert_refused(await trotter(DISCORD_TOKEN=TOKEN, **{name: value}), name, remedy)


@pytest.mark.parametrize("existing", [False, True], ids=["its folder", "its file"])
async def test_a_database_that_cannot_be_written_is_refused(tmp_path, existing):
    file = tmp_path / "data" / "trotter.db"
    file.parent.mkdir()
    if existing:
        async with opened(file):
            pass
    (file if existing else file.parent).chmod(0o500)
    program = await trotter(DISCORD_TOKEN=TOKEN, DATABASE_URL=str(file), unprivileged=True)
    assert_refused(program, str(file), "Let this user write")


async def test_a_database_from_a_newer_version_is_refused(sqlite_url):
    await run_sql(
        sqlite_url, "CREATE TABLE alembic_version (version_num TEXT)", "INSERT INTO alembic_version VALUES ('9999')"
    )
    assert_refused(await trotter(DISCORD_TOKEN=TOKEN), "newer version", "Upgrade")


async def test_without_a_network_it_backs_off_and_then_connects():
    async with stand_in_discord(listening=False) as discord, started(discord=discord, **IN_A_HURRY) as bot:
        assert "in 1 s" in await bot.logs("Cannot reach Discord")
        assert "in 2 s" in await bot.logs("Cannot reach Discord")
        await discord.listen()
        await bot.logs(CONNECTED)
        assert await bot.stop() == 0


async def test_it_backs_off_and_then_connects_when_only_the_gateway_fails(discord):
    discord.failures.update(bot=1, socket=2)  # first the request for its address, then the gateway itself
    async with started(discord=discord, **IN_A_HURRY) as bot:
        assert "not found" in await bot.logs("Cannot reach Discord")
        assert "in 1 s" in await bot.logs("Cannot reach Discord")
        assert "in 2 s" in await bot.logs("Cannot reach Discord")
        await bot.logs(CONNECTED)
        assert await bot.stop() == 0
    assert (discord.identified.qsize(), discord.registered.qsize()) == (1, 1)


async def test_it_comes_back_after_the_gateway_drops_it(discord):
    async with started(discord=discord, **IN_A_HURRY) as bot:
        await bot.logs(CONNECTED)
        discord.failures.update(socket=1)
        await discord.hang_up()
        await discord.identified.get()
        await discord.identified.get()
        assert await bot.stop() == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
async def test_a_signal_ends_it_cleanly_however_often_it_comes(discord, tmp_path, number):
    async with started(discord=discord, from_scratch=True, DISCORD_TOKEN=TOKEN) as bot:
        await bot.logs(CONNECTED)
        with suppress(ProcessLookupError):
            while bot.status is None:
                os.kill(bot.process.pid, number)  # send_signal could reap it, and asyncio would lose its status
                await asyncio.sleep(0.005)
        assert await bot.ends() == 0
        assert await discord.goodbyes.get() == 1000
    assert bot.err.endswith("Stopped\n")
    assert not (tmp_path / "trotter.db-wal").exists()  # the database was closed


async def test_a_signal_ends_it_cleanly_while_it_waits_for_a_network_and_a_dyno_is_warned_about_sqlite():
    async with started(DISCORD_TOKEN=TOKEN, DYNO="worker.1", DATABASE_URL="sqlite:///trotter.db") as bot:
        assert "WARNING" in await bot.logs("ALL GAMES AND RATINGS ARE LOST")
        await bot.logs("Cannot reach Discord")
        assert await bot.stop() == 0


async def test_a_signal_ends_it_cleanly_while_it_waits_for_the_database():
    async with stand_in_discord(listening=False) as nobody:
        url = f"postgres://ann:{PASSWORD}@127.0.0.1:{nobody.port}/games"
        async with started(DISCORD_TOKEN=TOKEN, DATABASE_URL=url) as bot:
            await bot.logs("Waiting")
            assert await bot.stop() == 0


async def test_a_signal_ends_it_cleanly_while_the_database_is_frozen(discord, postgres, postgres_url):
    async with started(discord=discord, DISCORD_TOKEN=TOKEN, DATABASE_URL=postgres_url) as bot:
        await bot.logs(CONNECTED)
        with postgres.frozen():
            assert await bot.stop() == 0
    assert bot.err.endswith("Stopped\n")


async def test_a_clean_up_that_hangs_is_cut_short():
    program = Program(await fork(hung_clean_up.run))
    await program.logs("ready")
    assert await program.stop() == 0
    assert "without waiting any longer" in program.err


async def test_a_shard_resumes_only_its_own_games_and_logs_no_secret_at_debug(discord, store, database_url):
    scribe = Scribe(store)
    own = await scribe.running(ANN, BOB, guild=1 << 22)
    for guild in (2 << 22, 3 << 22):
        await scribe.running(ANN, BOB, guild=guild)
    settings = {"DATABASE_URL": database_url, "LOG_LEVEL": "DEBUG", "SHARD_COUNT": "3", "SHARD_IDS": "1"}
    async with started(discord=discord, DISCORD_TOKEN=TOKEN, **settings) as bot:
        await bot.logs("Resuming 1 game")
        await bot.logs(f"Game {own.id} in channel {own.setup.channel_id}")  # the stand-in has no channel to draw in
        assert await bot.stop() == 0
    assert discord.identified.get_nowait()["shard"] == [1, 3]
    for secret in (own.setup.secret.hex(), repr(own.setup.secret), ANN.name, str(ANN.user_id), "[hidden]"):
        assert secret not in bot.err
