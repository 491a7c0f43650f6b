import logging
from contextlib import closing

import pytest

from bot import catalog
from bot.games.rules import default_house
from bot.runtime.config import Settings
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.ui.connection import commands
from tests.support.night import Night


@pytest.fixture(scope="session")
def tables(solved_cache):
    """The tables of the standard rules, loaded. No others are built."""
    with closing(SolutionCache(solved_cache)) as builder, closing(SolutionCache(solved_cache, build=False)) as cache:
        for source in (builder, cache):
            for strategy in catalog.strategies(source).values():
                wait_until_ready(strategy, strategy.rules.default_target, default_house(strategy.rules.house_rules))
        yield cache


@pytest.fixture
def settings(database_url):
    return Settings(database_url=database_url, shard_count=1)


@pytest.fixture
async def night(settings, tables, caplog, request, monkeypatch):
    """A logged error fails the test, unless it is marked as expecting one."""
    if not request.node.get_closest_marker("translated_commands"):
        monkeypatch.setattr(commands, "Translator", lambda: None)
    async with Night(settings, tables).running() as night:
        yield night
    logged = [record for when in ("setup", "call", "teardown") for record in caplog.get_records(when)]
    errors = [record.getMessage() for record in logged if record.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_an_error")), errors
