"""kill -9 during a backup, a migration or a restore loses nothing."""

import shutil
import signal
from pathlib import Path

import pytest

from bot.storage.engines.address import parse_address
from bot.storage.engines.backup_folder import BackupFolder
from tests.processes.killed import launch_and_die
from tests.support.database_contents import audit, migrate
from tests.support.database_faults import leave_a_log
from tests.support.forked import fork
from tests.support.old_databases import V1, place_v4, stored_rows
from tests.support.postgres import free_port
from tests.support.program import Program, started, trotter
from tests.support.stand_in_discord import TOKEN

IN_THE_COPY, BEFORE_THE_RENAME = ("os.fsync", 10), ("bot.storage.engines.sqlite_files.put_in_place", 1)
IN_THE_MIGRATION = ("alembic.op.add_column", 2)
AFTER_THE_MIGRATION = ("bot.storage.engines.connections.try_writing", 1)  # and before its commit


async def killed(moment, url, *words):
    program = Program(await fork(launch_and_die, *moment, free_port(), *words, DATABASE_URL=url, DISCORD_TOKEN=TOKEN))
    assert await program.ends() == -signal.SIGKILL, program.err


async def start_and_stop(url, awaited):
    async with started(DATABASE_URL=url, DISCORD_TOKEN=TOKEN) as bot:
        await bot.logs(awaited)
        assert await bot.stop() == 0


def drafts():
    return [file for file in Path().rglob("*") if "draft" in file.name or "restoring" in file.name]


@pytest.mark.parametrize("moment", [IN_THE_COPY, BEFORE_THE_RENAME], ids=str)
async def test_during_the_daily_backup(sqlite_url, moment):
    await place_v4(sqlite_url)
    await migrate(sqlite_url)
    before, folder = await stored_rows(sqlite_url), BackupFolder(parse_address(sqlite_url))
    await killed(moment, sqlite_url)
    assert (folder.copies(), bool(drafts())) == ([], True)
    await start_and_stop(sqlite_url, "Backed up")
    assert await stored_rows(sqlite_url) == await stored_rows(folder.latest().file) == before
    assert not drafts()


@pytest.mark.parametrize(
    ("database_url", "moment"),
    [("sqlite", moment) for moment in (IN_THE_COPY, IN_THE_MIGRATION, AFTER_THE_MIGRATION)]
    + [("postgres", IN_THE_MIGRATION)],
    indirect=["database_url"],
    ids=str,
)
async def test_during_a_migration(database_url, moment):
    await place_v4(database_url)
    before = await stored_rows(database_url)
    await killed(moment, database_url)
    assert await stored_rows(database_url) == before
    await start_and_stop(database_url, "Cannot reach Discord")
    assert await stored_rows(database_url, like=before) == before
    assert not any(game.table.setup.restored for game in (await audit(database_url)).values())


async def test_during_the_first_start_on_a_backup_which_is_still_known_as_one(sqlite_url):
    shutil.copyfile(V1, "trotter.db")
    await killed(AFTER_THE_MIGRATION, sqlite_url)
    assert all(game.table.setup.restored == game.table.live for game in (await audit(sqlite_url)).values())


@pytest.mark.parametrize(
    ("database_url", "moment"),
    [("sqlite", moment) for moment in (IN_THE_COPY, IN_THE_MIGRATION, BEFORE_THE_RENAME, (BEFORE_THE_RENAME[0], 2))]
    + [("postgres", ("bot.storage.restoring.copy_rows", 1))],  # its tables have just been emptied
    indirect=["database_url"],
    ids=str,
)
async def test_during_a_restore(database_url, moment):
    await place_v4(database_url)
    before = await stored_rows(database_url)
    if database_url.startswith("sqlite"):
        leave_a_log("trotter.db")
        before["servers"] = sorted([*before["servers"], {"guild_id": 77, "removed_at": None}], key=repr)
    shutil.copyfile(V1, "monday.db")
    await killed(moment, database_url, "restore", "monday.db")
    assert await stored_rows(database_url) == before
    again = await trotter("restore", "monday.db", DATABASE_URL=database_url)
    assert (again.status, len(await audit(database_url))) == (0, 10)
    kept = BackupFolder(parse_address(database_url)).copies()[-1].file
    assert kept.name in again.out
    assert await stored_rows(kept) == before
    assert not drafts()
