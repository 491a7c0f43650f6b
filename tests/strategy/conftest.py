from contextlib import closing

import pytest

from bot import catalog
from bot.strategy.cache import SolutionCache, wait_until_ready


@pytest.fixture(scope="session")
def solved(solved_cache):
    """Gives a game's strategy with the solution for these options loaded."""
    with closing(SolutionCache(solved_cache)) as cache:
        strategies = catalog.strategies(cache)

        def ready_strategy(game, house=(), target=None):
            strategy = strategies[game]
            wait_until_ready(strategy, target or strategy.rules.default_target, frozenset(house))
            return strategy

        yield ready_strategy


@pytest.fixture
def unsolved(tmp_path):
    """The strategies with only the solutions that ship."""
    with closing(SolutionCache(tmp_path, build=False)) as cache:
        yield catalog.strategies(cache)
