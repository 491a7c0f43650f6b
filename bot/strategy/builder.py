"""Makes a table in a process of its own, at low priority, so that solving never holds the bot's GIL.

The recipe goes in on standard input. Out come lines of progress, an empty line and the table's bytes.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

import numpy as np

from bot.strategy.files import Progress, Recipe, Solution

_IMPORT_ROOT = Path(__file__).parents[2]
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_NICENESS = 10
_WINDOWS_LOW_PRIORITY: int = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


class BuildFailed(Exception):
    """The build process ended without a table."""


class Build:
    """A running build process."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=_IMPORT_ROOT,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl+C is for the bot, which then ends the build
            creationflags=_WINDOWS_LOW_PRIORITY,
        )

    def result(self, progress: Progress) -> Solution:
        """Waits for the table. Raises BuildFailed, or OSError if the process cannot be reached."""
        with self._process as process:
            assert process.stdin is not None
            process.stdin.write(pickle.dumps(self._recipe))
            process.stdin.flush()
            output = cast(BufferedReader, process.stdout)
            while line := output.readline().strip():
                progress(float(line))
            table = np.empty(self._recipe.shape, self._recipe.dtype)
            if output.readinto(table.data) == table.nbytes:
                return table
            raise BuildFailed(f"the build process ended with status {process.wait()}")

    def cancel(self) -> None:
        self._process.kill()


def _exit_with_parent() -> None:
    """However the parent ends, the system closes its end of the pipe."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _report(share: float) -> None:
    os.write(sys.stdout.fileno(), f"{share}\n".encode())


def _serve() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(BrokenPipeError, EOFError):  # the parent has gone
        recipe: Recipe = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        table = recipe.make(_report)
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(b"\n")
            output.write(table.data)


if __name__ == "__main__":
    _serve()
