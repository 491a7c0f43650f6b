from contextlib import closing

import numpy as np
import pytest

from bot.__main__ import main
from bot.games.pigs import Pigs
from bot.strategy import files
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.pigs.solver import recipe


def test_solving_makes_the_solutions_that_ship(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Pigs, "targets", (50,))  # the larger ones take seconds each
    assert main(["solve", "pigs", "--into", str(tmp_path / "new")]) == 0
    for solution in (recipe(50, True), recipe(50, False)):
        assert np.abs(files.load(solution, tmp_path / "new") - files.load(solution, files.SHIPPED)).max() < 1e-7
    out, err = capsys.readouterr()
    assert out.count("Wrote") == 2
    assert "Solving pigs-50-plain: 50%" in err


def test_a_filled_cache_needs_no_build(solved_cache, monkeypatch):
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))
    assert main(["solve", "--cache"]) == 0
    with closing(SolutionCache(solved_cache, build=False)) as cache:
        strategy = ChickensStrategy(cache)
        for house in (frozenset(), frozenset({"hot_dice"})):
            wait_until_ready(strategy, 10_000, house)
            assert strategy.ready(10_000, house)


@pytest.mark.parametrize("cure", ["--into", "CACHE_DIR"])
def test_a_folder_that_cannot_be_written_is_refused_before_any_work(tmp_path, monkeypatch, capsys, cure):
    (tmp_path / "file").touch()
    folder = str(tmp_path / "file" / "solutions")
    monkeypatch.setenv("CACHE_DIR", folder)
    assert main(["solve", "--into", folder] if cure == "--into" else ["solve", "--cache"]) == 1
    err = capsys.readouterr().err
    assert err.startswith(f"trotter: Cannot write to {folder}")
    assert cure in err
