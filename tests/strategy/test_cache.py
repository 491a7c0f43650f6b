import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.errors import Fatal
from bot.strategy import cache as cache_module
from bot.strategy import files
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.pigs import PigsStrategy
from tests.strategy import recipes

PATIENCE = 60
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes and locks")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal"


@pytest.fixture
def open_cache(folder):
    with ExitStack() as stack:
        yield lambda where=folder, **options: stack.enter_context(closing(SolutionCache(where, **options)))


def finished(fetch):
    fetch.exception(PATIENCE)
    return fetch


def is_whole(fetch):
    return finished(fetch).solution.ravel().tolist() == list(range(recipes.SIZE))


def solutions_in(folder):
    return [path for path in folder.glob("*") if path.suffix != ".lock"]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def strategy_of(cache, recipe):
    return SimpleNamespace(fetch=lambda target, house: cache.fetch(recipe))


def test_solutions_that_ship_are_ready_at_once_and_leave_the_cache_alone(open_cache, folder):
    assert PigsStrategy(open_cache()).ready(100, frozenset())
    assert not folder.exists()


def test_no_folder_means_the_users_cache(open_cache):
    assert "trotter" in open_cache(None).folder.parts


def test_a_solution_is_built_once_in_another_process(open_cache, folder, journal):
    recipe = recipes.counting(journal)
    assert is_whole(open_cache().fetch(recipe))
    assert is_whole(open_cache().fetch(recipe))
    assert is_whole(open_cache(build=False).fetch(recipe))
    (builder,) = recipes.builders(journal)
    assert builder != os.getpid()
    assert solutions_in(folder) == [recipe.path_in(folder)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    ],
    ids=["empty", "truncated", "lengthened", "bit flipped"],
)
def test_a_damaged_solution_is_rebuilt(open_cache, folder, journal, damage):
    recipe = recipes.counting(journal)
    files.save(recipe, folder, recipe.make())
    path = recipe.path_in(folder)
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert is_whole(open_cache().fetch(recipe))
    assert path.read_bytes() == whole


@posix_only
def test_another_version_is_replaced_without_harm_to_those_who_use_it(open_cache, folder, journal):
    old = recipes.counting(journal, version="0")
    files.save(old, folder, old.make() * 0)
    in_use = files.load(old, folder)
    assert is_whole(open_cache().fetch(recipes.counting(journal)))
    assert not in_use.any()
    assert len(solutions_in(folder)) == 1


def test_a_solution_that_should_have_shipped_is_built(open_cache, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SHIPPED", tmp_path / "nothing")
    strategy = PigsStrategy(open_cache())
    wait_until_ready(strategy, 50, frozenset())
    assert strategy.chances(strategy.rules.start(50, frozenset(), 2, 0))[0] == pytest.approx(0.543452, abs=1e-6)


def test_an_unwritable_cache_keeps_the_solution_in_memory(open_cache, tmp_path, journal):
    (tmp_path / "file").touch()
    assert is_whole(open_cache(tmp_path / "file" / "cache").fetch(recipes.counting(journal)))


def test_a_folder_in_the_solutions_place_is_no_error(open_cache, folder, journal):
    recipe = recipes.counting(journal)
    recipe.path_in(folder).mkdir(parents=True)
    assert is_whole(open_cache().fetch(recipe))


def test_caches_that_share_a_folder_share_one_build(open_cache, journal):
    fetches = [open_cache().fetch(recipes.counting(journal)) for _ in range(3)]
    assert all(map(is_whole, fetches))
    assert len(recipes.builders(journal)) == 1


def test_one_caller_cannot_cancel_a_solution_that_others_wait_for(open_cache, journal):
    future = open_cache().fetch(recipes.counting(journal))
    assert not future.cancel()
    assert is_whole(future)


def test_with_building_off_nothing_is_built(open_cache, folder, journal):
    with pytest.raises(Fatal, match="building is turned off"):
        wait_until_ready(strategy_of(open_cache(build=False), recipes.counting(journal)), 0, frozenset())
    assert not folder.exists()


def test_a_failed_build_is_logged_and_tried_again_only_later(open_cache, journal, monkeypatch, caplog):
    cache = open_cache()
    failed = finished(cache.fetch(recipes.crashing()))
    assert "status 3" in str(failed.exception())
    assert "Could not build the toy solution" in caplog.text
    assert cache.fetch(recipes.counting(journal)) is failed
    monkeypatch.setattr(cache_module, "RETRY_SECONDS", 0)
    assert is_whole(cache.fetch(recipes.counting(journal)))


def test_one_who_waits_hears_of_progress_and_of_the_cache_closing(open_cache, journal):
    cache = open_cache()
    with pytest.raises(Fatal, match="toy solution is not available"):
        wait_until_ready(strategy_of(cache, recipes.endless(journal)), 0, frozenset(), lambda share: cache.close())


def test_a_closed_cache_starts_no_build(open_cache, journal):
    cache = open_cache()
    cache.close()
    assert "closed" in str(cache.fetch(recipes.counting(journal)).exception(PATIENCE))
    assert not recipes.builders(journal)


@posix_only
def test_closing_ends_a_low_priority_build_and_a_wait_for_it(open_cache, folder, journal):
    building, waiting = open_cache(), open_cache()
    built = building.fetch(recipes.endless(journal))
    (builder,) = eventually(lambda: recipes.builders(journal))
    assert os.getpriority(os.PRIO_PROCESS, builder) >= min(os.getpriority(os.PRIO_PROCESS, 0) + 1, 19)

    awaited = waiting.fetch(recipes.endless(journal))
    waiting.close()
    assert finished(awaited).solution is None
    building.close()
    assert finished(built).solution is None
    with pytest.raises(ProcessLookupError):
        os.getpriority(os.PRIO_PROCESS, builder)
    assert not solutions_in(folder)


def test_the_build_does_not_outlive_a_killed_bot(folder, journal):
    script = (
        "import sys; from pathlib import Path; from bot.strategy.cache import SolutionCache;"
        "from tests.strategy.recipes import endless;"
        "SolutionCache(Path(sys.argv[1])).fetch(endless(Path(sys.argv[2]))).result()"
    )
    command = [sys.executable, "-c", script, folder, journal]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE) as bot:
        try:
            eventually(lambda: recipes.builders(journal))
        finally:
            bot.kill()
        # The build shares the bot's standard error, which therefore closes only once both have gone.
        assert bot.communicate(timeout=PATIENCE) == (None, b"")
    assert not solutions_in(folder)
