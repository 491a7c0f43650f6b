import asyncio
import shutil
import stat

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from bot.errors import Fatal
from bot.storage.engines import connections as opening
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import is_current, open_database
from bot.storage.schema import metadata
from tests.support.database_contents import all_rows, opened, run_sql, table_names, unmigrated
from tests.support.postgres import free_port
from tests.support.stored_games import ANN, BOB, FIVE, Scribe

DEFINITIONS = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND tbl_name != 'alembic_version'",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename != 'alembic_version'",
}


async def definitions(connection):
    """What Alembic's comparison leaves out: primary keys, the conditions of indexes, and WITHOUT ROWID."""
    found = await connection.scalars(sa.text(DEFINITIONS[connection.dialect.name]))
    return sorted(" ".join(sql.split()) for sql in found)


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """Turns this version into the next one."""

    def add(*lines):
        folder = shutil.copytree(opening.MIGRATIONS, tmp_path / "100% migrations")
        head = ScriptDirectory(folder).get_current_head()
        header = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = 'next', {head!r}\n"
        (folder / "versions" / "next.py").write_text(header + "\n    ".join(["def upgrade():", *lines]))
        monkeypatch.setattr(opening, "MIGRATIONS", folder)

    return add


async def with_a_game(url):
    async with opened(url) as store:
        await Scribe(store).finished(ANN, BOB, turn=[FIVE])
    return await all_rows(url)


async def test_the_migrations_give_exactly_the_schema(store):
    def differences(bound):
        return compare_metadata(MigrationContext.configure(bound, opts={"compare_server_default": True}), metadata)

    async with store.database.write() as connection:
        assert await connection.run_sync(differences) == []
        migrated = await definitions(connection)
        await connection.run_sync(metadata.drop_all)
        await connection.run_sync(metadata.create_all)
        assert await definitions(connection) == migrated


async def test_a_new_sqlite_file_is_private_and_durable_and_gets_its_folders(tmp_path):
    file = tmp_path / "new folder" / "50% pigs?.db"
    async with opened(file) as store, store.database.write() as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [await connection.scalar(sa.text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1]
        assert {stat.S_IMODE(part.stat().st_mode) for part in file.parent.iterdir()} == {0o600}


async def test_a_database_from_a_newer_version_is_refused_untouched(database_url, tmp_path):
    rows = await with_a_game(database_url)
    await run_sql(database_url, "UPDATE alembic_version SET version_num = '9999'")
    files = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(Fatal, match=r"newer version.*Upgrade Trotter"):
        await open_database(parse_address(database_url))
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files
    assert await all_rows(database_url) == rows


async def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    file = tmp_path / "notes.db"
    file.write_text("Buy more pigs. " * 100)
    with pytest.raises(Fatal, match="not a database"):
        await open_database(parse_address(str(file)))
    assert file.read_text() == "Buy more pigs. " * 100


async def test_a_failed_first_migration_leaves_no_table(database_url, add_migration):
    add_migration("op.execute('SELECT * FROM nowhere')")
    with pytest.raises(Fatal, match="nowhere"):
        await open_database(parse_address(database_url))
    assert await table_names(database_url) == set()


async def test_a_failed_upgrade_leaves_the_database_as_it_was(database_url, add_migration, monkeypatch):
    rows, names, today = await with_a_game(database_url), await table_names(database_url), opening.MIGRATIONS
    add_migration(
        "op.create_table('half', sa.Column('id', sa.Integer))",
        "op.execute('DELETE FROM moves')",
        "op.execute('SELECT * FROM nowhere')",
    )
    with pytest.raises(Fatal, match="nowhere"):
        await open_database(parse_address(database_url))
    assert (await all_rows(database_url), await table_names(database_url)) == (rows, names)
    monkeypatch.setattr(opening, "MIGRATIONS", today)
    async with unmigrated(database_url) as database:
        assert await is_current(database)


async def test_an_upgrade_that_rebuilds_a_table_keeps_its_children(database_url, add_migration):
    rows = await with_a_game(database_url)
    add_migration("with op.batch_alter_table('games') as games: games.alter_column('nudged_turn', nullable=True)")
    async with opened(database_url) as store:
        assert await is_current(store.database)
    assert await all_rows(database_url) == rows


async def test_a_read_only_postgresql_is_refused_at_the_start(postgres_url):
    await with_a_game(postgres_url)
    name = postgres_url.rpartition("/")[2]
    await run_sql(postgres_url, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with pytest.raises(Fatal, match="read-only"):
        await open_database(parse_address(postgres_url))


async def test_a_server_out_of_reach_is_tried_again_before_giving_up(caplog):
    with pytest.raises(Fatal, match="Check that the server is running"):
        await open_database(parse_address(f"postgres://ann@127.0.0.1:{free_port()}/games"), attempts=2)
    assert caplog.text.count("Waiting") == 1


async def test_a_start_waits_for_a_lock_to_pass(sqlite_url, caplog):
    async with opened(sqlite_url) as holder:
        async with holder.database.write():
            starting = asyncio.create_task(open_database(parse_address(sqlite_url)))
            while "Waiting" not in caplog.text and not starting.done():  # noqa: ASYNC110 - a log has no event
                await asyncio.sleep(0.05)
        await (await starting).close()
    assert "is locked" in caplog.text
