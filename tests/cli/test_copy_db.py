import sqlalchemy as sa

from bot.storage.daily import Try
from bot.storage.schema import metadata
from bot.storage.standings.organising import Organising
from tests.support.database_contents import all_rows, opened
from tests.support.postgres import PASSWORD
from tests.support.program import trotter
from tests.support.stored_games import ANN, BOB, CLEO, COMPUTER, FIVE, GUILD, NOW, Scribe

VALUES = {int: 7, float: 1 / 3, str: "🐷", bool: True, bytes: b"\0\xff"}


async def made_up_row(connection, table):
    row = {column.name: VALUES[column.type.python_type] for column in table.c}
    for key in table.foreign_key_constraints:
        parent = (await connection.execute(sa.select(*(part.column for part in key.elements)))).first()
        row |= zip(key.column_keys, parent, strict=True)
    return row


async def fill(url):
    async with opened(url) as store:
        scribe = Scribe(store)
        await scribe.finished(ANN, BOB, CLEO, turn=[FIVE], at=NOW + 1 / 3)
        await scribe.running(CLEO, COMPUTER, kind="chickens")
        await store.servers.set_preferences(GUILD, {"pings": False})
        await scribe.finished(BOB, COMPUTER, turn=["jowler+jowler"], target=50)
        organising = Organising(store.database, store.jobs, store.posts)
        await organising.unlist(GUILD, CLEO.user_id)
        await organising.end_season(GUILD, 1, NOW + 1)
        await store.daily.offer_puzzles(1, "[]")
        await store.daily.save_answer(ANN.user_id, Try(1, (0,), (True,), 0.0), last=True)
        await store.daily.enter(GUILD, 1, ANN)
        async with store.database.write() as connection:
            for table in metadata.sorted_tables:
                if not (await connection.execute(sa.select(table))).first():
                    await connection.execute(table.insert(), await made_up_row(connection, table))
    rows = await all_rows(url)
    assert [table for table, held in rows.items() if not held] == []
    return rows


async def test_sqlite_to_postgresql_and_back_is_equal_row_for_row(sqlite_url, postgres_url):
    rows = await fill(sqlite_url)
    for source, target in (("trotter.db", postgres_url), (postgres_url, "back.db")):
        copy = await trotter("copy-db", source, target)
        assert copy.status == 0
        assert f"Copied {sum(map(len, rows.values()))} rows" in copy.out
        assert copy.err.endswith("Copying: 100%\n")
        assert await all_rows(target) == rows


def test_no_key_counts_up_by_itself_since_a_copy_would_not_bring_its_counter_along():
    assert [table.name for table in metadata.sorted_tables if table.autoincrement_column is not None] == []


async def test_the_password_can_stay_off_the_command_line(postgres_url):
    rows = await fill("source.db")
    copy = await trotter("copy-db", "source.db", postgres_url.replace(f":{PASSWORD}", ""), PGPASSWORD=PASSWORD)
    assert copy.status == 0
    assert await all_rows(postgres_url) == rows


async def test_a_target_that_holds_data_is_refused_untouched(store, database_url):
    await fill("source.db")
    await store.servers.set_preferences(1, {"threads": True})
    before = await all_rows(database_url)
    copy = await trotter("copy-db", "source.db", database_url)
    assert copy.status == 1
    assert "already data" in copy.err
    assert await all_rows(database_url) == before


async def test_a_target_in_a_folder_that_cannot_be_entered_is_refused(tmp_path):
    await fill("source.db")
    (tmp_path / "data").mkdir(mode=0)
    copy = await trotter("copy-db", "source.db", "data/target.db", unprivileged=True)
    (tmp_path / "data").chmod(0o700)
    assert copy.status == 1
    assert "data/target.db: Permission denied" in copy.err
