"""Imported by the process that the tests fork, so that no fork repeats this work."""

import gc

import aiosqlite  # noqa: F401
import pytest  # noqa: F401 - multiprocessing imports the main module again
import sqlalchemy.dialects.postgresql.asyncpg
import sqlalchemy.dialects.sqlite.aiosqlite  # noqa: F401

import bot.serving  # noqa: F401
from bot import catalog, words
from bot.storage.engines import connections
from bot.strategy.cache import SolutionCache

catalog.strategies(SolutionCache(None, build=False))  # they work out the odds of every throw
for language in words.languages():
    words.catalogue(language)
connections._revisions(connections.MIGRATIONS)
gc.freeze()  # or each fork would copy every page
