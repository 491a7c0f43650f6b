"""A first start in a real terminal."""

import asyncio
import os
import signal
import termios
from contextlib import asynccontextmanager, suppress

import pytest

from bot.runtime.config import load_settings
from tests.support.forked import fork
from tests.support.launcher import launch_in_terminal
from tests.support.program import PATIENCE
from tests.support.stand_in_discord import TOKEN, WRONG_TOKEN, stand_in_discord

CTRL_C, CTRL_D = "\x03", "\x04"


class Terminal:
    def __init__(self):
        self.keyboard, self.device = os.openpty()
        self.screen = ""
        self._output = asyncio.StreamReader()
        asyncio.get_running_loop().add_reader(self.keyboard, self._read)

    async def shows(self, text):
        self.screen += (await self._output.readuntil(text.encode())).decode()

    async def answer(self, keys):
        await self.shows("Token: ")
        os.write(self.keyboard, keys.encode())

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.device)[3] & termios.ECHO)

    def close(self):
        asyncio.get_running_loop().remove_reader(self.keyboard)
        os.close(self.keyboard)
        os.close(self.device)

    def _read(self):
        with suppress(OSError):
            self._output.feed_data(os.read(self.keyboard, 4096))


@asynccontextmanager
async def first_start(*, online=True):
    terminal = Terminal()
    async with asyncio.timeout(PATIENCE), stand_in_discord(listening=online) as discord:
        process = await fork(launch_in_terminal, os.ttyname(terminal.device), discord.port)
        try:
            yield terminal, process
        finally:
            process.kill()
            await process.communicate()
            terminal.close()


async def status(process):
    await process.communicate()
    return process.returncode


@pytest.mark.parametrize("pasted", [' "{}" ', "DISCORD_TOKEN = {}"], ids=["quoted", "a line of .env"])
async def test_it_asks_without_echo_until_discord_accepts_then_saves_privately_and_runs(tmp_path, pasted):
    async with first_start() as (terminal, process):
        for typed in ("my token", WRONG_TOKEN, pasted.format(TOKEN)):
            assert not (tmp_path / ".env").exists()
            await terminal.answer(f"{typed}\n")
        await terminal.shows("Resuming")
        process.send_signal(signal.SIGTERM)
        assert await status(process) == 0
    assert "Reset Token" in terminal.screen
    assert not any(typed in terminal.screen for typed in ("my token", WRONG_TOKEN, TOKEN))
    assert load_settings().token == TOKEN
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600


async def test_with_no_network_and_nowhere_to_save_it_says_so_and_carries_on(tmp_path):
    (tmp_path / ".env").mkdir()
    async with first_start(online=False) as (terminal, process):
        await terminal.answer(f"{TOKEN}\n")
        for text in ("could not be checked", "Cannot save", "Trying again"):
            await terminal.shows(text)
        assert process.returncode is None


@pytest.mark.parametrize(
    ("keys", "expected"), [("\n", 1), (CTRL_D, 1), (CTRL_C, 130)], ids=["Enter", "Ctrl-D", "Ctrl-C"]
)
async def test_backing_out_leaves_no_file_and_a_working_terminal(tmp_path, keys, expected):
    async with first_start() as (terminal, process):
        await terminal.answer(keys)
        assert await status(process) == expected
        assert terminal.echoes
    assert list(tmp_path.iterdir()) == []
