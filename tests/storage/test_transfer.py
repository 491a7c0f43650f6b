import pytest

from bot.errors import Fatal
from bot.runtime.workers import no_progress
from bot.storage import transfer
from bot.storage.engines.address import parse_address
from bot.storage.transfer import back_up, copy_database
from tests.support.database_contents import all_rows, opened, run_sql, table_names
from tests.support.stored_games import ANN, BOB, FIVE


async def copy(source, target, progress=no_progress):
    return await copy_database(parse_address(source), parse_address(target), progress)


async def test_a_copy_in_many_batches_is_whole_and_its_progress_only_rises(scribe, database_url, monkeypatch):
    monkeypatch.setattr(transfer, "ROWS_PER_BATCH", 3)
    await scribe.finished(ANN, BOB, turn=[FIVE])
    shares = []
    await copy(database_url, "copy.db", shares.append)
    assert await all_rows("copy.db") == await all_rows(database_url)
    assert shares == sorted(set(shares))
    assert shares[-1] == 1


async def test_a_snapshot_does_not_see_what_is_written_after_it_began(store, scribe):
    async with store.database.snapshot() as connection:
        before = (await connection.exec_driver_sql("SELECT count(*) FROM games")).scalar()
        await scribe.lobby(ANN)
        assert (await connection.exec_driver_sql("SELECT count(*) FROM moves")).scalar() == before == 0


async def test_a_copy_that_fails_keeps_no_rows_and_can_be_run_again(scribe, database_url):
    await scribe.finished(ANN, BOB, turn=[FIVE])
    async with opened("copy.db"):
        refuse = "CREATE TRIGGER refuse BEFORE INSERT ON results BEGIN SELECT RAISE(ABORT, 'no room'); END"
        await run_sql("copy.db", refuse)
    with pytest.raises(Fatal, match="no rows were kept: no room"):
        await copy(database_url, "copy.db")
    assert not any((await all_rows("copy.db")).values())
    await run_sql("copy.db", "DROP TRIGGER refuse")
    await copy(database_url, "copy.db")
    assert await all_rows("copy.db") == await all_rows(database_url)


async def test_another_programs_data_is_refused_as_a_target_and_as_a_source(database_url):
    await run_sql(database_url, "CREATE TABLE recipes (name TEXT)", "INSERT INTO recipes VALUES ('soup')")
    async with opened("ours.db"):
        with pytest.raises(Fatal, match="already data"):
            await copy("ours.db", database_url)
    with pytest.raises(Fatal, match="no data of Trotter's"):
        await copy(database_url, "copy.db")
    assert await table_names(database_url) == {"recipes"}


async def test_a_backup_never_overwrites(store, tmp_path):
    file = tmp_path / "monday.db"
    file.write_text("precious")
    with pytest.raises(Fatal, match="never overwrites"):
        await back_up(store.database.address, file, no_progress)
    assert file.read_text() == "precious"


async def test_a_backup_into_a_missing_folder_is_refused(store, tmp_path):
    with pytest.raises(Fatal, match="Choose a folder"):
        await back_up(store.database.address, tmp_path / "missing" / "monday.db", no_progress)
