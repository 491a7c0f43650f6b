"""Gets solutions without keeping anyone waiting: from the package, else the cache folder, else a build."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from bot.errors import Fatal
from bot.runtime.workers import Progress, no_progress
from bot.strategy import files
from bot.strategy.builder import Build, BuildFailed
from bot.strategy.fetch import Fetch
from bot.strategy.files import Recipe, Solution
from bot.strategy.protocol import Strategy

if sys.platform != "win32":
    import fcntl

RETRY_SECONDS = 300.0
_POLL_SECONDS = 0.1
_CLOSE_SECONDS = 0.5

log = logging.getLogger(__name__)


class SolutionCache:
    """`folder` None is the user's cache folder. With `build` off, only solutions that already exist are loaded."""

    def __init__(self, folder: Path | None, *, build: bool = True) -> None:
        self._folder = folder
        self._may_build = build
        self._fetches: dict[str, Fetch] = {}
        self._workers: list[threading.Thread] = []
        self._build: Build | None = None
        self._lock = threading.Lock()  # guards the three above
        self._one_build = threading.Lock()
        self._closed = threading.Event()

    @property
    def folder(self) -> Path:
        return self._folder or user_cache_path("trotter", appauthor=False)

    def fetch(self, recipe: Recipe) -> Fetch:
        """Returns at once. A solution that ships is there already; any other arrives in the background."""
        if (fetch := self._fetches.get(recipe.name)) and fetch.failed_at is None:
            return fetch
        with self._lock:
            fetch = self._fetches.get(recipe.name)
            if fetch is None or (fetch.failed_at is not None and time.monotonic() - fetch.failed_at >= RETRY_SECONDS):
                fetch = self._fetches[recipe.name] = Fetch()
                self._begin(recipe, fetch)
            return fetch

    def fetch_stored(self, recipes: Iterable[Recipe]) -> None:
        """Of these, those that were built before. Loading takes a moment, in which one seems to be still unsolved."""
        for recipe in recipes:
            if os.path.exists(recipe.path_in(self.folder)):  # noqa: PTH110 - Path.exists raises if the folder is shut
                self.fetch(recipe)

    def close(self) -> None:
        """Ends any build. Solutions that are loaded stay usable."""
        self._closed.set()
        with self._lock:
            workers = self._workers
            if self._build:
                self._build.cancel()
        deadline = time.monotonic() + _CLOSE_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))

    def _begin(self, recipe: Recipe, fetch: Fetch) -> None:
        if (solution := files.load(recipe, files.SHIPPED)) is not None:
            fetch.succeed(solution)
            return
        worker = threading.Thread(target=self._work, args=(recipe, fetch), name=f"solution {recipe.name}", daemon=True)
        self._workers = [*filter(threading.Thread.is_alive, self._workers), worker]
        worker.start()

    def _work(self, recipe: Recipe, fetch: Fetch) -> None:
        try:
            fetch.succeed(self._obtain(recipe, fetch))
        except Exception as error:  # noqa: BLE001 - whatever went wrong, those who wait must hear of it
            if self._may_build and not self._closed.is_set():
                log.warning("Could not build the %s solution, so a simpler policy stands in: %s", recipe.name, error)
            fetch.fail(f"The {recipe.name} solution is not available: {error}.")

    def _obtain(self, recipe: Recipe, fetch: Fetch) -> Solution:
        if (solution := files.load(recipe, self.folder)) is not None:
            return solution
        if not self._may_build:
            raise BuildFailed(f"it is not in {self.folder} and building is turned off")
        fetch.report(0)
        with self._one_build, self._folder_to_ourselves():
            if (solution := files.load(recipe, self.folder)) is not None:  # another process built it meanwhile
                return solution
            return self._stored(recipe, self._built(recipe, fetch.report))

    def _built(self, recipe: Recipe, progress: Progress) -> Solution:
        self._stop_if_closed()
        log.info("Building the %s solution in the background", recipe.name)
        build = Build(recipe)
        with self._lock:
            self._build = build
            if self._closed.is_set():
                build.cancel()
        return build.result(progress)

    def _stored(self, recipe: Recipe, solution: Solution) -> Solution:
        """The solution mapped from the cache, where processes share it and the system can page it out."""
        try:
            files.save(recipe, self.folder, solution)
        except OSError as error:
            log.info("Keeping the %s solution in memory, as the cache cannot be written: %s", recipe.name, error)
            return solution
        mapped = files.load(recipe, self.folder)
        return solution if mapped is None else mapped

    @contextmanager
    def _folder_to_ourselves(self) -> Iterator[None]:
        """Takes turns with other processes. Where the folder cannot be locked, each builds its own copy."""
        with ExitStack() as stack:
            if sys.platform != "win32":
                with suppress(OSError):
                    self.folder.mkdir(parents=True, exist_ok=True)
                    descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
                    stack.callback(os.close, descriptor)
                    while not _try_lock(descriptor):
                        self._stop_if_closed(within=_POLL_SECONDS)
            yield

    def _stop_if_closed(self, within: float = 0) -> None:
        if self._closed.wait(within):
            raise BuildFailed("the cache was closed")


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_until_ready(
    strategy: Strategy[Any], target: int, house: frozenset[str], progress: Progress = no_progress
) -> None:
    """Blocks, so it is for commands and tests. `progress` hears only of a build. Raises Fatal if that fails."""
    fetch = strategy.fetch(target, house)
    while not fetch.done.wait(_POLL_SECONDS):
        if fetch.progress is not None:
            progress(fetch.progress)
    if fetch.solution is None:
        raise Fatal(fetch.failure)
