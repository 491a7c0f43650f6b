"""Runs the launcher in a fork of a process that has the libraries loaded, as importing them is most of a start."""

import asyncio
import gc
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from tests.support.launcher import launch

_FORKING = multiprocessing.get_context("forkserver")
_FORKING.set_forkserver_preload([__name__, "aiosqlite", "bot.serving", "pytest"])


class ForkedProcess:
    """As much of asyncio's Process as the tests use."""

    def __init__(self, process, out, err):
        self._process = process
        (self.stdout, self._out), (self.stderr, self._err) = out, err

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def communicate(self):
        output = await asyncio.gather(self.stdout.read(), self.stderr.read())
        self._process.join()  # its output has closed, so it is ending
        self._out.close()
        self._err.close()
        return output


async def fork_launcher(arguments, environment, server_environment):
    with patch.dict(os.environ, server_environment):
        forkserver.ensure_running()
    (out, their_out), (err, their_err) = socket.socketpair(), socket.socketpair()
    with their_out, their_err:
        process = _FORKING.Process(target=_run, args=(arguments, environment, Path.cwd(), their_out, their_err))
        process.start()
    return ForkedProcess(process, await asyncio.open_connection(sock=out), await asyncio.open_connection(sock=err))


def _run(arguments, environment, folder, out, err):
    gc.freeze()  # or it would copy every page
    sys.stdout = os.fdopen(os.dup2(out.fileno(), 1), "w")
    sys.stderr = os.fdopen(os.dup2(err.fileno(), 2), "w", buffering=1)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    try:
        launch(*arguments)
    finally:
        gc.collect()  # as Python would on its way out, so that whatever was left open is reported
