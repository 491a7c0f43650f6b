"""Runs a job in a new process, which reports its progress, can be ended at once and never outlives its parent.

multiprocessing would import the parent's main module again, and leaves a child running when the parent is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]  # a callback that takes the fraction of the work that is done

_IMPORT_ROOT = Path(__file__).parents[2]
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_NICENESS = 10
_WINDOWS_LOW_PRIORITY: int = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
_PROTOCOL = 5  # sends a large array without copying it


def no_progress(share: float) -> None:
    """Ignore a progress report."""


class WorkerFailed(Exception):
    """The process ended without a result."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the worker process ended with status {status}")
        self.status = status


class Worker(Generic[T]):
    """Runs one job in a child process. The job and its result must be picklable.

    With `low_priority` the process uses one core at most, and gives way to others.
    """

    def __init__(self, job: Callable[[Progress], T], *, low_priority: bool = False) -> None:
        self._pickled_job = pickle.dumps((job, low_priority))
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=_IMPORT_ROOT,
            env=os.environ | _ONE_THREAD if low_priority else None,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends the worker
            creationflags=_WINDOWS_LOW_PRIORITY if low_priority else 0,
        )

    def result(self, progress: Progress) -> T:
        """Run the job and return its result. Raises WorkerFailed, or OSError if the process cannot be reached."""
        with self._process as process:
            assert process.stdin is not None
            assert process.stdout is not None
            process.stdin.write(self._pickled_job)
            process.stdin.flush()
            while line := process.stdout.readline().strip():
                progress(float(line))
            try:
                result: T = pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError):
                raise WorkerFailed(process.wait()) from None
            return result

    def cancel(self) -> None:
        self._process.kill()


def _exit_with_parent() -> None:
    """Exit when standard input closes, which happens however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _report(share: float) -> None:
    os.write(sys.stdout.fileno(), f"{share}\n".encode())


def _work() -> None:
    """Run the job pickled on standard input, and write lines of progress, an empty line and the pickled result."""
    with suppress(BrokenPipeError, EOFError):  # the parent has gone
        job, low_priority = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        if low_priority and sys.platform != "win32":
            os.nice(_NICENESS)
        result = job(_report)
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(b"\n")
            pickle.dump(result, output, _PROTOCOL)


if __name__ == "__main__":
    _work()
