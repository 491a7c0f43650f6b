"""The command line as a real process, which can reach only a stand-in for Discord."""

import asyncio
import os
import shutil
import sys
from contextlib import asynccontextmanager

from tests.support.forked import environment, fork
from tests.support.launcher import launch
from tests.support.optional import require
from tests.support.postgres import PASSWORD, free_port
from tests.support.stand_in_discord import OPAQUE_TOKEN, TOKEN, WRONG_TOKEN

PATIENCE = 90  # seconds after which a process counts as hung


class Program:
    def __init__(self, process):
        self.process = process
        self.out = self.err = ""

    @property
    def status(self):
        return self.process.returncode

    async def logs(self, text):
        """Wait for the next line of standard error that holds this text, and return it."""
        while line := (await self.process.stderr.readline()).decode():
            self.err += line
            if text in line:
                return line
        raise AssertionError(f"It ended without logging {text!r}:\n{self.err}")

    async def ends(self):
        """However it ends, it must have shown no traceback, warning or secret. Returns its exit status."""
        out, err = await self.process.communicate()
        self.out, self.err = out.decode(), self.err + err.decode()
        for unwanted in ("Traceback", "Warning:", "Unclosed", TOKEN, OPAQUE_TOKEN, WRONG_TOKEN, PASSWORD):
            assert unwanted not in self.out + self.err, self.out + self.err
        return self.status

    async def stop(self):
        self.process.terminate()
        return await self.ends()


def _without_root_powers():
    """A prefix that makes file permissions count even if the tests run as root."""
    if os.geteuid():
        return []
    return [require(shutil.which("setpriv"), "setpriv"), "--inh-caps=-all", "--bounding-set=-all"]


@asynccontextmanager
async def started(*words, discord=None, unprivileged=False, from_scratch=False, **settings):
    """`from_scratch` starts a new Python, for a test of how the program itself starts or exits."""
    arguments = [str(word) for word in (discord.port if discord else free_port(), *words)]
    prefix = _without_root_powers() if unprivileged else []
    if from_scratch or prefix:
        process = await asyncio.create_subprocess_exec(
            *(*prefix, sys.executable, "-m", "tests.support.launcher", *arguments),
            env=environment(**settings),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
    else:
        process = await fork(launch, *arguments, **settings)
    program = Program(process)
    try:
        async with asyncio.timeout(PATIENCE):
            yield program
    except TimeoutError:
        raise AssertionError(f"It hung, after logging:\n{program.err}") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def trotter(*words, **options):
    """Run a command to its end."""
    async with started(*words, **options) as program:
        await program.ends()
    return program
