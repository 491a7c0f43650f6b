"""After a restart, nobody is told that a game is still being solved if its solution is in the cache."""

import threading
from contextlib import closing
from unittest.mock import patch

import pytest

from bot import catalog
from bot.app import open_bot
from bot.cli.solve import every_house
from bot.runtime.config import Settings
from bot.strategy.cache import SolutionCache, wait_until_ready

PATIENCE = 60


def loaders():
    return {thread for thread in threading.enumerate() if thread.name.startswith("solution ")}


@pytest.mark.parametrize("game", catalog.RULES)
async def test_stored_solutions_are_ready_when_first_asked_for(game, solved_cache, sqlite_url):
    rules = catalog.RULES[game]
    with closing(SolutionCache(solved_cache)) as earlier:
        for house in every_house(rules):
            wait_until_ready(catalog.strategies(earlier)[game], rules.default_target, house)
    others = loaders()
    with closing(SolutionCache(solved_cache)) as cache:
        async with open_bot(Settings(database_url=sqlite_url), cache) as client:
            for loader in loaders() - others:
                loader.join(PATIENCE)
            strategy = client.services.games[game].strategy
            with patch.object(threading.Thread, "start"):  # so that a late load cannot win the race
                assert all(strategy.ready(rules.default_target, house) for house in every_house(rules))


async def test_a_start_with_an_empty_cache_builds_nothing(tmp_path, sqlite_url):
    others = loaders()
    with closing(SolutionCache(tmp_path / "empty")) as cache:
        async with open_bot(Settings(database_url=sqlite_url), cache):
            assert loaders() <= others
