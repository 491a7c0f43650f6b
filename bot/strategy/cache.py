"""Provides solutions without blocking: from the package, else from the cache folder, else by building them."""

import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from bot.errors import Fatal
from bot.runtime.workers import Progress, no_progress
from bot.strategy import files
from bot.strategy.builder import Build, BuildFailed
from bot.strategy.files import Recipe, Solution
from bot.strategy.future import SolutionFuture
from bot.strategy.protocol import Strategy

RETRY_SECONDS = 300.0
_LOCK_FILE = "build.lock"
_POLL_SECONDS = 0.1
_CLOSE_SECONDS = 0.5

log = logging.getLogger(__name__)


class SolutionCache:
    """Loads and builds solutions in the background, and holds each one once it is loaded.

    With `folder` None, it uses the user's cache folder. With `build` off, it only loads solutions that exist.
    """

    def __init__(self, folder: Path | None, *, build: bool = True) -> None:
        self._folder = folder
        self._may_build = build
        self._futures: dict[str, SolutionFuture] = {}  # by the recipe's name
        self._failed_at: dict[str, float] = {}
        self._workers: list[threading.Thread] = []
        self._build: Build | None = None
        self._lock = threading.Lock()  # guards the four above
        self._one_build = threading.Lock()
        self._closed = threading.Event()

    @property
    def folder(self) -> Path:
        return self._folder or user_cache_path("trotter", appauthor=False)

    def fetch(self, recipe: Recipe) -> SolutionFuture:
        """Return the future of a solution, without waiting.

        It is already done if the solution ships with the package. One that failed is tried again after RETRY_SECONDS.
        """
        with self._lock:
            failed_at = self._failed_at.get(recipe.name)
            if failed_at is not None and time.monotonic() - failed_at >= RETRY_SECONDS:
                del self._futures[recipe.name], self._failed_at[recipe.name]
            if recipe.name not in self._futures:
                self._futures[recipe.name] = self._begin(recipe)
            return self._futures[recipe.name]

    def fetch_stored(self, recipes: Iterable[Recipe]) -> None:
        """Start loading those solutions that are already in the cache folder.

        Call this at start-up: a solution counts as not ready for the moment that it takes to load.
        """
        for recipe in recipes:
            if os.path.exists(recipe.path_in(self.folder)):  # noqa: PTH110 - Path.exists raises if access is denied
                self.fetch(recipe)

    def close(self) -> None:
        """Stop any build. Solutions that are loaded stay usable."""
        self._closed.set()
        with self._lock:
            workers = self._workers
            if self._build:
                self._build.cancel()
        deadline = time.monotonic() + _CLOSE_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))

    def _begin(self, recipe: Recipe) -> SolutionFuture:
        """Load a solution that ships with the package, or start a thread to get any other."""
        future = SolutionFuture()
        if (solution := files.load(recipe, files.SHIPPED)) is not None:
            future.set_result(solution)
            return future
        worker = threading.Thread(target=self._work, args=(recipe, future), name=f"solution {recipe.name}", daemon=True)
        self._workers = [*filter(threading.Thread.is_alive, self._workers), worker]
        worker.start()
        return future

    def _work(self, recipe: Recipe, future: SolutionFuture) -> None:
        """Complete the future with the solution, or with the reason why there is none."""
        try:
            future.set_result(self._obtain(recipe, future))
        except Exception as error:  # noqa: BLE001 - whatever went wrong, those who wait must hear of it
            if self._may_build and not self._closed.is_set():
                log.warning("Could not build the %s solution, so a simpler policy stands in: %s", recipe.name, error)
            with self._lock:
                self._failed_at[recipe.name] = time.monotonic()
            future.set_exception(BuildFailed(f"The {recipe.name} solution is not available: {error}."))

    def _obtain(self, recipe: Recipe, future: SolutionFuture) -> Solution:
        """Load a solution from the cache folder, or else build and store it."""
        if (solution := files.load(recipe, self.folder)) is not None:
            return solution
        if not self._may_build:
            raise BuildFailed(f"it is not in {self.folder} and building is turned off")
        future.set_progress(0)
        with self._one_build, self._lock_folder():
            if (solution := files.load(recipe, self.folder)) is not None:  # another process built it meanwhile
                return solution
            return self._store(recipe, self._run_build(recipe, future.set_progress))

    def _run_build(self, recipe: Recipe, progress: Progress) -> Solution:
        self._stop_if_closed()
        log.info("Building the %s solution in the background", recipe.name)
        build = Build(recipe)
        with self._lock:
            self._build = build
            if self._closed.is_set():
                build.cancel()
        return build.result(progress)

    def _store(self, recipe: Recipe, solution: Solution) -> Solution:
        """Save a solution and return it memory-mapped, so that processes share it and the system can page it out."""
        try:
            files.save(recipe, self.folder, solution)
        except OSError as error:
            log.info("Keeping the %s solution in memory, as the cache cannot be written: %s", recipe.name, error)
            return solution
        mapped = files.load(recipe, self.folder)
        return solution if mapped is None else mapped

    @contextmanager
    def _lock_folder(self) -> Iterator[None]:
        """Hold the lock that lets one process build at a time. If it cannot be used, go on without it."""
        lock = FileLock(self.folder / _LOCK_FILE, timeout=_POLL_SECONDS)
        with suppress(OSError, NotImplementedError):
            self.folder.mkdir(parents=True, exist_ok=True)
            while not lock.is_locked:
                self._stop_if_closed()
                with suppress(Timeout):
                    lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _stop_if_closed(self) -> None:
        if self._closed.is_set():
            raise BuildFailed("the cache was closed")


def wait_until_ready(
    strategy: Strategy[Any], target: int, house: frozenset[str], progress: Progress = no_progress
) -> None:
    """Block until the solution for these options is loaded. Raise Fatal if that fails.

    `progress` is called only while a solution is being built. Do not call this on the event loop.
    """
    future = strategy.fetch(target, house)
    while wait([future], _POLL_SECONDS).not_done:
        if future.progress is not None:
            progress(future.progress)
    if error := future.exception():
        raise Fatal(str(error))
