import pytest

from bot.errors import Fatal
from bot.storage.engines.address import parse_address
from bot.storage.health import examine
from tests.support.database_contents import all_rows, run_sql, table_names
from tests.support.stored_games import ANN, BOB, NOW


async def test_an_empty_database_passes_and_stays_empty(database_url):
    assert await table_names(database_url) == set()
    assert "will be set up" in await examine(parse_address(database_url))
    assert await table_names(database_url) == set()


async def test_games_are_counted_and_nothing_changes(store, scribe, database_url):
    await scribe.finished(ANN, BOB)
    lobbies = [await scribe.lobby(ANN) for _ in range(3)]
    await store.games.set_aside(lobbies[0].id, NOW)
    before = await all_rows(database_url)
    assert "(live games: 2; set aside: 1)" in await examine(store.database.address)
    assert await all_rows(database_url) == before


async def test_an_older_database_passes_with_advice_to_back_up_where_the_bot_does_not(store, database_url):
    await run_sql(database_url, "UPDATE alembic_version SET version_num = '0001'")
    finding = await examine(store.database.address)
    assert "will be upgraded" in finding
    assert ("back up first" in finding) == database_url.startswith("postgres")


async def test_a_database_from_a_newer_version_fails(store, database_url):
    await run_sql(database_url, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Fatal, match="newer version"):
        await examine(store.database.address)


async def test_a_postgresql_user_who_cannot_create_tables_fails(postgres_url):
    role = f"guest_of_{postgres_url.rpartition('/')[2]}"
    await run_sql(postgres_url, f"CREATE ROLE {role} LOGIN PASSWORD 'x'", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    url = f"postgres://{role}:x@{postgres_url.partition('@')[2]}"
    with pytest.raises(Fatal, match=r"permission denied.*create and change tables"):
        await examine(parse_address(url))
