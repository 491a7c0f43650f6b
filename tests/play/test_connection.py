"""What the bot does about a wall clock that is set, another process's tables, and odd events from Discord."""

import logging
from functools import partial
from unittest.mock import patch

import discord
import pytest

from bot import app
from bot.runtime.config import Settings
from bot.sessions.clocks import LONGEST_OUTAGE
from bot.sessions.outages import shard_of
from bot.tables.seating import Leave
from bot.ui.connection.sign_ins import RESERVE, seconds_to_wait
from bot.ui.kit.ids import Control
from bot.ui.kit.limits import COMMANDS, WINDOW_SECONDS
from tests.support import night as night_module
from tests.support.simulator import as_the_bot, rewriting_interactions

pytestmark = pytest.mark.engines("sqlite")


@pytest.mark.parametrize("shift", [-600, 600])
async def test_setting_the_wall_clock_disturbs_no_ping_timeout_or_limit(night, shift):
    offset = [0]
    with patch.object(night_module, "open_bot", partial(app.open_bot, now=lambda: app.now() + offset[0])):
        await night.restart()
    await night.begin(timer=30)
    await night.wait(11)  # the first ping uses the bot token
    offset[0] = shift
    await night.wait(18)
    assert not (await night.table()).warned
    await night.wait(2)
    assert night.in_turn() is night.bob
    unpinged = night.scorepad().id
    await night.wait(11)
    assert night.scorepad().id != unpinged
    for _ in range(2):
        for _ in range(COMMANDS // 2 + 1):
            assert (await night.command(night.cleo, "help")).buttons
        await night.wait(WINDOW_SECONDS)


async def test_another_process_changes_a_table_but_neither_draws_nor_times_it(night, database_url, tables):
    await night.begin(guests=[night.bob, night.cleo], timer=86_400)
    game_id, others = (await night.table()).id, 1 - shard_of(night.guild.id, 2)
    async with app.open_bot(Settings(database_url=database_url, shard_count=2, shard_ids=(others,)), tables) as other:
        sessions = other.services.sessions
        await as_the_bot(night.env, sessions.submit(game_id, Leave(night.ann.id, confirmed=True)))
        assert (len(sessions), len(other.services.publisher)) == (0, 0)
        await night.wait(LONGEST_OUTAGE + 200)
    assert night.in_turn() is night.bob
    assert (await night.press(night.bob, Control.ROLL)).live


@pytest.mark.logs_an_error
async def test_an_event_that_discord_py_cannot_parse_is_logged_and_skipped(night, caplog):
    night.env.bot._connection.parsers["CHANNEL_CREATE"]({"id": "5", "type": 2, "guild_id": str(night.guild.id)})
    assert "CHANNEL_CREATE" in caplog.text
    assert (await night.command(night.ann, "pigs start")).offers(Control.JOIN)


async def test_a_leftover_command_with_the_name_of_ours_works_and_is_logged(night, caplog):
    with rewriting_interactions(lambda payload: payload["data"].update(guild_id=str(night.guild.id))):
        assert (await night.command(night.ann, "help")).buttons
    [warning] = (record.getMessage() for record in caplog.records if record.levelno == logging.WARNING)
    assert warning.startswith("/help") and warning.endswith(f"--clear-commands {night.guild.id}")  # noqa: PT018


@pytest.mark.parametrize("shards", [1, 16])
def test_a_bot_that_crashes_at_every_start_never_spends_the_days_sign_ins(shards):
    clock, remaining, waits = 0, 1000, []
    while True:
        limits = discord.SessionStartLimits(
            total=1000, remaining=remaining, reset_after=(86_400 - clock) * 1000, max_concurrency=1
        )
        waits.append(seconds_to_wait(limits, shards, ration=True))
        if (clock := clock + waits[-1] + 5) >= 86_400:
            break
        remaining -= shards
    assert remaining >= RESERVE
    assert waits[0] == 0
    assert max(waits) < 300 * shards
