"""Child processes that are forks of one with the bot loaded, as importing them is most of a start."""

import asyncio
import gc
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

PROJECT = Path(__file__).parents[2]

_FORKING = multiprocessing.get_context("forkserver")
_FORKING.set_forkserver_preload([__name__, "tests.support.preloaded"])


def environment(**settings):
    """For a child. It always caches bytecode, since compiling takes longer than most tests."""
    return os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": str(PROJECT), "CACHE_DIR": "cache"} | settings


class ForkedProcess:
    """As much of asyncio's Process as the tests use."""

    def __init__(self, process, out, err):
        self._process = process
        self.pid = process.pid
        (self.stdout, self.stdin), (self.stderr, self._err) = out, err

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def communicate(self):
        output = await asyncio.gather(self.stdout.read(), self.stderr.read())
        self._process.join()  # its output has closed, so it is ending
        self.stdin.close()
        self._err.close()
        return output


async def fork(function, *arguments, **settings):
    """In a session of its own, in the current folder, with `settings` added to its environment."""
    with patch.dict(os.environ, environment()):
        forkserver.ensure_running()
    (out, their_out), (err, their_err) = socket.socketpair(), socket.socketpair()
    with their_out, their_err:
        job = partial(function, *arguments)
        process = _FORKING.Process(target=_run, args=(job, environment(**settings), Path.cwd(), their_out, their_err))
        process.start()
    return ForkedProcess(process, await asyncio.open_connection(sock=out), await asyncio.open_connection(sock=err))


def _run(job, variables, folder, in_and_out, err):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # tests run in the background of a script ignore it
    sys.stdin = os.fdopen(in_and_out.fileno(), closefd=False)
    sys.stdout = os.fdopen(os.dup2(in_and_out.fileno(), 1), "w")
    sys.stderr = os.fdopen(os.dup2(err.fileno(), 2), "w", buffering=1)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    try:
        job()
    finally:
        gc.collect()  # as Python would on its way out, so that whatever was left open is reported
