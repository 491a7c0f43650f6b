"""A restart loses nothing. tests/processes has the same with a real kill -9."""

from dataclasses import replace

import pytest
import sqlalchemy as sa

from bot.storage.schema import moves
from bot.ui.kit.ids import Control
from bot.ui.publishing.pacer import BURST, PER_SECOND
from tests.support.night import Night


def bot_token_requests(night, since):
    return [request for request in night.env.http_requests[since:] if request.path.startswith("/channels")]


@pytest.mark.parametrize("game", ["pigs", "chickens"])
@pytest.mark.real_sqlite
async def test_old_buttons_work_after_a_restart_at_every_step(night, game):
    lobby = await night.command(night.ann, f"{game} start", target=50 if game == "pigs" else 1000)
    for person, control in [(night.bob, Control.JOIN), (night.ann, Control.START)]:
        await night.restart()
        await night.press(person, control, lobby)
    for _ in range(4):
        await night.restart()
        if night.live_scorepads():
            await night.move()
    final = await night.finish()
    await night.restart()
    assert final.id == lobby.id
    assert (await night.press(night.bob, Control.REVIEW, final)).attachments
    assert (await night.command(night.bob, "leaderboard")).text.about(await night.winner()).shows(1508, 1, 1)


async def test_a_selection_survives_a_restart(night):
    await night.begin("chickens")
    night.throws("1234445")
    await night.press(night.ann, Control.ROLL)
    await night.keep(night.ann, "15")
    await night.restart()
    assert (await night.press(night.ann, Control.STAY)).text.about("Ann").shows(150)
    assert (await night.table()).current.scores == (150, 0)


async def test_nobody_times_out_because_the_bot_was_down(night):
    await night.begin()
    other = night.guild.create_text_channel("other")
    await night.command(night.ann, "pigs start", other)
    await night.wait(85)
    await night.restart(down_for=86_400)
    await night.wait(85)
    assert night.scorepad(other).offers(Control.JOIN)
    assert night.in_turn() is night.ann
    await night.wait(10)
    assert night.in_turn() is night.bob


@pytest.mark.real_sqlite
async def test_a_computer_carries_on_after_a_restart(night):
    await night.begin(guests=[], computers=1)
    night.throws("dot+plain", "dot+plain")
    await night.press(night.ann, Control.ROLL)
    await night.restart()
    await night.wait(2)
    assert night.in_turn() is night.ann


@pytest.mark.parametrize(("throw", "expected"), [("dot+dot", (Control.STAY, 1)), ("jowler+jowler", (Control.REMATCH,))])
async def test_a_scorepad_that_fell_behind_is_redrawn(night, throw, expected):
    await night.begin(target=50)
    night.throws(throw)
    night.env.inject_error("*", "*", times=None)
    await night.click(night.ann, Control.ROLL)
    assert not night.scorepad().offers(*expected)
    night.env.backend.faults.clear()
    await night.restart()
    assert night.scorepad().offers(*expected)


async def test_a_scorepad_deleted_while_the_bot_was_down_comes_back(night):
    await night.begin()
    del night.env.backend.messages[night.channel.id][night.scorepad().id]
    await night.restart()
    assert night.scorepad().offers(Control.ROLL)


async def test_a_move_down_that_a_crash_cut_short_is_repeated_with_the_same_nonce(night):
    """Discord answers the repeat with the first post's message, so none is left behind."""
    await night.begin()
    night.env.inject_error("POST", "/channels/*")
    await night.wait(30.5)
    await night.restart()
    first, repeat = (r.json for r in night.env.http_requests if r.method == "POST" and r.path.endswith("/messages"))
    assert (repeat["nonce"], repeat["enforce_nonce"]) == (first["nonce"], True)
    assert [seen.moves for seen in night.messages()] == [{Control.ROLL}]


async def test_redrawing_many_scorepads_keeps_to_the_rate_limit_and_delays_no_click(night, monkeypatch):
    monkeypatch.setattr("bot.ui.kit.limits.TABLES_PER_PERSON", 70)
    channels = [night.guild.create_text_channel(f"table-{number}") for number in range(70)]
    for channel in channels:
        await night.command(night.ann, "pigs start", channel)
        await night.wait(0.5)
    before = len(night.env.http_requests)
    await night.restart()
    assert "Bob" in (await night.press(night.bob, Control.JOIN, night.scorepad(channels[0]))).text  # last in the queue
    await night.wait(1)
    assert PER_SECOND <= len(bot_token_requests(night, before)) <= PER_SECOND + BURST < 50
    await night.wait(3)
    assert len(night.services.sessions) == len(channels)


async def test_no_work_outlives_a_connection_that_has_closed_for_good(night):
    await night.begin()
    before = len(night.env.http_requests)
    await night.env.bot.close()  # as discord.py does, before it tells the program why
    await night.wait(120)
    assert night.env.http_requests[before:] == []
    await night.restart()
    assert night.in_turn() is night.ann


async def test_commands_are_registered_once_however_often_the_bot_starts(night):
    commands = night.ann.available_commands(night.channel)
    await night.restart()
    assert night.ann.available_commands(night.channel) == commands
    assert len(set(commands)) == len(commands) > 0


@pytest.mark.logs_an_error
async def test_an_unreadable_game_is_set_aside_while_the_others_go_on(night, caplog):
    other = night.guild.create_text_channel("other")
    await night.begin()
    await night.begin(channel=other)
    await night.move()
    damaged = await night.table()
    async with night.services.store.database.write() as connection:
        await connection.execute(moves.update().where(moves.c.game_id == damaged.id).values(outcome="sheep"))
    await night.restart()
    await night.wait(1)
    assert f"game {damaged.id} in channel {night.channel.id} cannot be read" in caplog.text
    assert damaged.setup.secret.hex() not in caplog.text
    assert (await night.press(night.ann, Control.ROLL)).refused
    assert (await night.command(night.ann, "pigs start")).offers(Control.JOIN)
    await night.finish(other)
    assert await night.winner(other)
    async with night.services.store.database.read() as connection:
        kept = await connection.scalar(sa.select(sa.func.count()).where(moves.c.game_id == damaged.id))
    assert kept == damaged.length


async def test_a_process_resumes_and_times_only_its_own_shards_games(settings, tables):
    async with Night(replace(settings, shard_count=2), tables).running() as night:
        channels = []
        for shard in (0, 1):
            guild = night.env.create_guild(shard_id=shard)
            channels.append(guild.create_text_channel("games"))
            await night.command(night.member("Dev", guild), "pigs start", channels[-1])
        await night.restart(shard_ids=(1,))
        await night.wait(601)
        assert [bool(await night.table(channel)) for channel in channels] == [True, False]
