import pytest
from hypothesis import settings

from bot import catalog, config
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import open_database
from bot.storage.store import Store
from tests.support.optional import require
from tests.support.postgres import find_programs, running_cluster

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """Keeps a developer's own token and database, in the environment or in `.env`, away from every test."""
    for name in (*config.NAMES, "DYNO"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def solved_cache(request):
    """A folder for solved tables that outlives the run, so they are built once."""
    return request.config.cache.mkdir("solved")


@pytest.fixture(scope="session")
def postgres():
    with running_cluster(require(find_programs(), "PostgreSQL")) as cluster:
        yield cluster


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'trotter.db'}"


@pytest.fixture
def postgres_url(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """An empty database, once on each engine."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def store(database_url):
    database = await open_database(parse_address(database_url))
    yield Store(database, catalog.RULES)
    await database.close()
