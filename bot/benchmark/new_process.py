"""Running a measurement in a new process, whose memory and start-up owe nothing to the rest of the benchmark.

The job goes in on standard input. Out come lines of progress, an empty line, and the result or the Fatal error.
"""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from bot.errors import Fatal
from bot.logs import start_logging
from bot.strategy.files import Progress, no_progress

T = TypeVar("T")

_IMPORT_ROOT = Path(__file__).parents[2]


async def apart(job: Callable[[Progress], Coroutine[Any, Any, T]], progress: Progress = no_progress) -> T:
    """`job` and its result have to pickle. Raises Fatal."""
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *("-m", __name__),
        stdin=PIPE,
        stdout=PIPE,
        cwd=_IMPORT_ROOT,
        start_new_session=True,  # Ctrl-C is for the parent, which then ends this process
    )
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(pickle.dumps(job))
        while line := (await process.stdout.readline()).strip():
            progress(float(line))
        output = await process.stdout.read()
    except BaseException:
        with suppress(ProcessLookupError):
            process.kill()
        raise
    finally:
        process.stdin.close()
        await process.wait()
    if process.returncode:
        raise Fatal(f"A measuring process ended with status {process.returncode}.")
    result: T | Fatal = pickle.loads(output)
    if isinstance(result, Fatal):
        raise result
    return result


def _serve() -> None:
    start_logging("WARNING")
    job = pickle.load(sys.stdin.buffer)
    try:
        result = asyncio.run(job(lambda share: print(share, flush=True)))
    except Fatal as error:
        result = error
    sys.stdout.buffer.write(b"\n" + pickle.dumps(result))


if __name__ == "__main__":
    _serve()
