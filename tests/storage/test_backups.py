"""The copies that the bot makes by itself."""

import asyncio
import os
import shutil
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.errors import Fatal
from bot.runtime.config import Settings
from bot.storage import backups as module
from bot.storage.backups import Backups
from bot.storage.engines import sqlite_files
from bot.storage.engines.address import SqliteAddress, parse_address
from bot.storage.engines.backup_folder import DAILY, REPLACED, BackupFolder
from bot.storage.engines.database import StorageError
from bot.storage.health import examine, examine_backups
from bot.storage.hosting import hosting
from bot.storage.standings.periods import DAY_SECONDS
from tests.support.database_contents import all_rows, migrate, table_names
from tests.support.database_faults import leave_a_log, zero_a_page
from tests.support.old_databases import V1, V4, stored_rows
from tests.support.stored_games import ANN, BOB, FIVE, NOW

DATABASE = SqliteAddress(Path("trotter.db"))
FOLDER = BackupFolder(DATABASE)
on_sqlite = pytest.mark.engines("sqlite")


async def on_day(day, keep=7):
    return await Backups(DATABASE, keep, lambda: NOW + day * DAY_SECONDS).catch_up()


def days_kept():
    return [(copy.made_at - NOW) / DAY_SECONDS for copy in FOLDER.copies()]


@pytest.fixture
def fill_the_disk(monkeypatch):
    return lambda: monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=2**20))


@on_sqlite
async def test_a_copy_is_dated_private_and_whole(scribe):
    await scribe.finished(ANN, BOB, turn=[FIVE])
    await scribe.running(ANN, BOB)
    assert await on_day(0)
    file = Path("backups/trotter-2026-03-18-120000-daily.db")
    assert await all_rows(file) == await all_rows("trotter.db")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
    assert examine_backups(DATABASE, 7, NOW) == ("ok", f"the latest is {file}")
    assert examine_backups(DATABASE, 7, NOW + 2 * DAY_SECONDS)[0] == "warn"


@on_sqlite
@pytest.mark.parametrize(("keep", "kept"), [(7, [2, 3, 4, 5, 6, 7, 8]), (1, [8])])
async def test_there_is_one_a_day_and_each_is_deleted_in_time(store, keep, kept):
    for half_days in range(18):
        await asyncio.gather(on_day(half_days / 2, keep), on_day(half_days / 2, keep))  # as in an overlapping deploy
    assert days_kept() == kept


@on_sqlite
async def test_a_clock_set_back_or_a_restore_does_not_put_off_the_next_copy(store):
    await on_day(100)
    await on_day(0)
    FOLDER.new_file(REPLACED, NOW + DAY_SECONDS / 4).touch()
    await on_day(0.5)
    assert days_kept() == [0, 0.25, 0.5, 100]


@on_sqlite
async def test_files_that_the_bot_did_not_name_are_never_deleted(store):
    FOLDER.create()
    names = ("monday.db", "trotter-2020-01-01-000000-mine.db", "other-2020-01-01-000000-daily.db")
    for name in names:
        (FOLDER.path / name).touch()
    await on_day(0)
    assert all((FOLDER.path / name).exists() for name in names)


@on_sqlite
@pytest.mark.parametrize("link", [shutil.copy, os.link, os.symlink])
async def test_a_large_copy_is_deleted_and_the_hosts_link_to_it_stays_whole(store, tmp_path, link):
    FOLDER.create()
    mine, content = tmp_path / "mine.db", b"x" * (3 * sqlite_files.BYTES_FREED_AT_ONCE + 1)
    mine.write_bytes(content)
    link(mine, FOLDER.new_file(DAILY, NOW))
    await on_day(8)
    assert (days_kept(), FOLDER.expired.exists(), mine.read_bytes() == content) == ([8], False, True)


@on_sqlite
async def test_a_copy_that_was_half_deleted_is_gone_at_the_next_look(store):
    await on_day(0)
    FOLDER.expired.write_bytes(b"names")
    await on_day(0.1)
    assert (days_kept(), FOLDER.expired.exists()) == ([0], False)


@on_sqlite
async def test_a_full_disk_costs_the_copy_and_the_log_and_the_doctor_say_so(scribe, fill_the_disk, caplog):
    await on_day(0)
    fill_the_disk()
    assert not await on_day(1)
    assert "the disk is too full" in caplog.text
    verdict, finding = examine_backups(DATABASE, 7, NOW)
    assert (verdict, "the disk is too full" in finding, days_kept()) == ("FAIL", True, [0])
    await scribe.finished(ANN, BOB)


@on_sqlite
async def test_a_copy_that_fails_half_way_leaves_nothing_behind(store, monkeypatch):
    def no_space(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(sqlite_files.os, "fsync", no_space)
    assert not await on_day(0)
    assert {file.name for file in FOLDER.path.iterdir()} <= {FOLDER.lock.name}


@pytest.mark.parametrize("page", ["moves", "games_by_guild"])
async def test_damage_is_named_with_the_last_good_copy_which_is_kept(page, caplog):
    await migrate(shutil.copyfile(V4, "trotter.db"))
    await on_day(0)
    await on_day(1)
    zero_a_page("trotter.db", page)
    assert not await on_day(30)
    assert days_kept() == [1]
    with pytest.raises(Fatal) as refusal:
        await examine(DATABASE)
    for said in (caplog.text, str(refusal.value)):
        assert "it is damaged" in said
        assert f'restore "{FOLDER.latest().file}"' in said


@on_sqlite
async def test_moves_go_on_during_a_copy_which_puts_off_a_scrub_and_can_be_cancelled(store, scribe, monkeypatch):
    table = await scribe.running(ANN, BOB)
    begun, go_on = threading.Event(), threading.Event()

    def stall(_descriptor):
        if FOLDER.draft.stat().st_size or sqlite_files.companion(FOLDER.draft, "-journal").exists():
            begun.set()
            go_on.wait(30)

    monkeypatch.setattr(sqlite_files, "STEPS_BETWEEN_PAUSES", 10)
    monkeypatch.setattr(sqlite_files.os, "fsync", stall)
    copying = asyncio.create_task(on_day(0))
    assert await asyncio.to_thread(begun.wait, 30)
    await scribe.everyone_throws(table)
    with pytest.raises(StorageError, match="being read"):
        await store.database.scrub()
    copying.cancel()
    await asyncio.sleep(0)
    go_on.set()
    await asyncio.wait([copying])
    await store.database.scrub()
    assert {file.name for file in FOLDER.path.iterdir()} <= {FOLDER.lock.name}


async def test_a_hosted_bot_keeps_making_copies(monkeypatch):
    monkeypatch.setattr(module, "CHECK_SECONDS", 0.01)
    async with hosting(Settings()), asyncio.timeout(30):
        for _ in range(2):
            while not FOLDER.copies():  # noqa: ASYNC110 - a folder has no event
                await asyncio.sleep(0.01)
            FOLDER.latest().file.unlink()


@pytest.mark.parametrize(("fixture", "revision"), [(V1, "0001"), (V4, "0004")])
async def test_an_older_database_is_copied_as_it_is_before_its_migration(fixture, revision):
    before = await stored_rows(shutil.copyfile(fixture, "trotter.db"))
    async with hosting(Settings()):
        assert "jobs" in await table_names("trotter.db")
    [copy] = FOLDER.copies()
    assert (copy.reason, await stored_rows(copy.file)) == (f"before-upgrade-from-{revision}", before)


async def test_without_that_copy_the_migration_does_not_start(fill_the_disk):
    before = await stored_rows(shutil.copyfile(V4, "trotter.db"))
    fill_the_disk()
    with pytest.raises(Fatal, match=r"disk is too full.*Nothing was changed"):
        async with hosting(Settings()):
            pass
    assert await stored_rows("trotter.db") == before


async def test_a_migration_that_fails_at_every_start_keeps_one_copy():
    with closing(sqlite3.connect(shutil.copyfile(V4, "trotter.db"))) as connection:
        connection.execute("CREATE TABLE jobs (in_the_way)")
    for _ in range(3):
        with pytest.raises(Fatal, match="already exists"):
            async with hosting(Settings()):
                pass
    assert len(FOLDER.copies()) == 1


async def test_upgrading_another_database_in_its_place_keeps_the_copy_of_the_first():
    for table in ("first", "second"):
        with closing(sqlite3.connect(shutil.copyfile(V4, "trotter.db"))) as connection:
            connection.execute(f"CREATE TABLE {table} (mine)")
        async with hosting(Settings()):
            pass
    assert len(FOLDER.copies()) == 2


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")], ids=["deleted", "emptied"])
async def test_a_lost_database_is_not_replaced_by_a_new_one_whose_copies_would_push_out_the_last(lose):
    await migrate(shutil.copyfile(V4, "trotter.db"))
    await on_day(0)
    [copy] = FOLDER.copies()
    lose(DATABASE.file)
    remedies = f'move the folder backups away.*restore "{copy.file}"'
    with pytest.raises(Fatal, match=remedies):
        await examine(DATABASE, 7)
    for _ in range(2):
        with pytest.raises(Fatal, match=remedies):
            async with hosting(Settings()):
                pass
    assert FOLDER.copies() == [copy]
    FOLDER.path.rename("earlier")
    async with hosting(Settings()):
        assert not (await all_rows("trotter.db"))["games"]


async def test_zero_days_turns_them_off():
    shutil.copyfile(V4, "trotter.db")
    async with hosting(Settings(backup_days=0)):
        await migrate("trotter.db")
    assert not FOLDER.path.exists()
    assert "BACKUP_DAYS is 0" in examine_backups(DATABASE, 0, NOW)[1]


async def test_with_postgresql_they_are_the_hosts_job(postgres_url):
    async with hosting(Settings(database_url=postgres_url)):
        await migrate(postgres_url)
    assert not FOLDER.path.exists()
    assert "your job" in examine_backups(parse_address(postgres_url), 7, NOW)[1]


async def test_a_backup_copied_beside_an_old_log_is_refused_and_the_cure_works():
    await migrate(shutil.copyfile(V4, "trotter.db"))
    await on_day(0)
    leave_a_log("trotter.db")
    async with hosting(Settings(backup_days=0)):  # its own log is welcome
        pass
    shutil.copyfile(backup := FOLDER.latest().file, "trotter.db")
    with pytest.raises(Fatal, match=r"move trotter\.db-wal to another folder"):
        async with hosting(Settings()):
            pass
    with pytest.raises(Fatal, match="would mix the two"):
        await examine(DATABASE)
    assert DATABASE.file.read_bytes() == backup.read_bytes()
    Path("trotter.db-wal").unlink()  # noqa: ASYNC240
    async with hosting(Settings()):
        rows = await all_rows("trotter.db")
    assert [game.restored for game in rows["games"]] == [game.ended_at is None for game in rows["games"]]
    assert len(rows["servers"]) == 1
