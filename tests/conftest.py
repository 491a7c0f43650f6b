import asyncio
import gc
import os
import shutil
import sys
from contextlib import closing
from unittest.mock import patch

import aiosqlite
import pytest
from hypothesis import settings

from bot import catalog
from bot.runtime import config
from bot.storage import schema
from bot.storage.engines import sqlite
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import open_database
from bot.storage.store import Store
from bot.strategy import files
from tests.support.database_contents import migrate
from tests.support.optional import require
from tests.support.postgres import Copies, find_programs, run_to_end, running_cluster
from tests.support.statements import share_compiled_statements

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for children: numpy's idle threads spin, and are unsafe to fork
    sys.dont_write_bytecode = False  # or every opening of a database compiles the migrations, twice


def pytest_xdist_auto_num_workers(config):
    """One more than there are cores, since tests also wait. For a few named files, workers cost more than they save."""
    return 0 if config.args and all(".py" in path for path in config.args) else (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    if "database_url" in metafunc.fixturenames and (engines := metafunc.definition.get_closest_marker("engines")):
        metafunc.definition.add_marker(pytest.mark.parametrize("database_url", engines.args, indirect=True))


def pytest_collection_modifyitems(items):
    """Modules that need solutions go first, so that one worker builds those while the last has other tests to run."""
    needy = {item.path for item in items if "solved_cache" in item.fixturenames}
    items.sort(key=lambda item: item.path not in needy)


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Between tests nearly all that is young is garbage, so one pass does. During one it would be scanned thrice."""
    gc.set_threshold(1_000_000)
    if gc.get_count()[0] > 10_000:
        gc.collect(0)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(request, monkeypatch):
    """Spare play tests SQLite's syncs and aiosqlite's thread, unless they are marked `real_sqlite`."""

    async def execute_in_place(_connection, function, *arguments, **options):
        try:
            return function(*arguments, **options)
        finally:
            await asyncio.sleep(0)

    if "night" in request.fixturenames and not request.node.get_closest_marker("real_sqlite"):
        monkeypatch.setattr(aiosqlite.Connection, "_execute", execute_in_place)
        monkeypatch.setattr(sqlite, "PRAGMAS", (*sqlite.PRAGMAS, "synchronous=OFF"))


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """Keeps a developer's own token and database, in the environment or in `.env`, away from every test."""
    for name in (*config.NAMES, "DYNO"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def solved_cache(request):
    """A folder for solutions that outlives the run, so they are built once. Workers take turns at it.

    Each worker checks a file of it once, since the checksum takes longer than most tests.
    """
    solved, load, loaded = request.config.cache.mkdir("solved"), files.load, {}

    def load_once(recipe, folder):
        if folder != solved:
            return load(recipe, folder)
        if loaded.get(recipe.label) is None:
            loaded[recipe.label] = load(recipe, folder)
        return loaded[recipe.label]

    with patch.object(files, "load", load_once):
        yield solved


@pytest.fixture(scope="session")
def postgres():
    with running_cluster(require(find_programs(), "PostgreSQL")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("migrated") / "trotter.db"
    run_to_end(migrate(file))
    return file


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    url = postgres.new_database()
    run_to_end(migrate(url))
    with closing(Copies(postgres, url, [table.name for table in reversed(schema.metadata.sorted_tables)])) as copies:
        yield copies


def _starts_migrated(request):
    """These fixtures would migrate the database before the test begins, and a copy is quicker."""
    return not {"store", "night"}.isdisjoint(request.fixturenames)


@pytest.fixture
def sqlite_url(request, tmp_path):
    file = tmp_path / "trotter.db"
    if _starts_migrated(request):
        shutil.copy(request.getfixturevalue("migrated_sqlite"), file)
    return f"sqlite:///{file}"


@pytest.fixture
def postgres_url(request, postgres):
    if _starts_migrated(request):
        with request.getfixturevalue("migrated_postgres").lent() as url:
            yield url
    else:
        url = postgres.new_database()
        yield url
        postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """An empty database, once on each engine, or on those of the `engines` marker."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def store(database_url):
    database = await open_database(parse_address(database_url))
    share_compiled_statements(database)
    yield Store(database, catalog.RULES)
    await database.close()
