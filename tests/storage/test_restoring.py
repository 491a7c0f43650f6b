"""Bringing a backup back, with `restore` or `copy-db`."""

import asyncio
import shutil
from pathlib import Path

import pytest

from bot.errors import Fatal
from bot.runtime.config import Settings
from bot.runtime.workers import no_progress
from bot.storage.engines import connections
from bot.storage.engines.address import parse_address
from bot.storage.engines.database import InUse
from bot.storage.hosting import hosting
from bot.storage.restoring import restore
from bot.storage.transfer import back_up, copy_database
from tests.support.database_contents import all_rows, audit, migrate, opened, run_sql, unmigrated
from tests.support.database_faults import leave_a_log, zero_a_page
from tests.support.old_databases import V1, V4, place_v4, stored_rows
from tests.support.optional import require
from tests.support.postgres import find_pooler, running_pooler
from tests.support.stored_games import ANN, BOB, FIVE, Scribe

MONDAY = Path("monday.db")


async def restored(url, file=MONDAY):
    return await restore(Path(file), parse_address(url), no_progress)


async def backed_up(url):
    await back_up(parse_address(url), MONDAY, no_progress)


async def marks(url):
    """Whether each live game is marked as restored. No other may be."""
    games = (await all_rows(url))["games"]
    assert not any(game.restored for game in games if game.ended_at)
    return {game.restored for game in games if not game.ended_at}


def contents(*names):
    return [Path(name).read_bytes() for name in names]


async def test_the_backup_comes_back_and_what_it_replaces_is_kept_and_can_come_back_too(database_url):
    async with opened(database_url) as store:
        scribe = Scribe(store)
        await scribe.finished(ANN, BOB, turn=[FIVE])
        await backed_up(database_url)
        monday = await all_rows(database_url)
        await scribe.finished(BOB, ANN, turn=[FIVE])
    tuesday, backup = await all_rows(database_url), contents(MONDAY)
    kept = await restored(database_url)
    assert (await all_rows(database_url), contents(MONDAY), kept.parent.name) == (monday, backup, "backups")
    await restored(database_url, kept)
    assert await all_rows(database_url) == tuesday


@pytest.mark.parametrize("fixture", [V1, V4], ids=["0001", "0004"])
async def test_a_backup_of_any_release_comes_back_into_a_new_database(database_url, fixture):
    shutil.copyfile(fixture, MONDAY)
    assert await restored(database_url) is None
    assert (await audit(database_url)).keys() == (await audit(shutil.copyfile(fixture, "upgraded.db"))).keys()
    assert await marks(database_url) == {True}
    assert (contents(MONDAY), list(Path().glob("monday.db?*"))) == (contents(fixture), [])  # noqa: ASYNC240


async def test_an_older_database_is_kept_in_its_own_schema_when_it_is_replaced(database_url):
    await place_v4(database_url)
    kept = await restored(database_url, shutil.copyfile(V1, MONDAY))
    assert await stored_rows(kept) == await stored_rows(shutil.copyfile(V4, "original.db"))
    assert len(await audit(database_url)) == 10


async def test_copy_db_reads_an_older_database_in_use_without_changing_it_or_its_games(database_url):
    await place_v4(database_url)
    before = await stored_rows(database_url)
    await copy_database(parse_address(database_url), parse_address("copy.db"), no_progress)
    assert await stored_rows(database_url) == await stored_rows("copy.db", like=before) == before
    assert await marks("copy.db") == {False}


@pytest.mark.parametrize("age", ["this version", "older"])
async def test_copy_db_knows_a_backup_of_either_engine(database_url, age):
    await place_v4(database_url)
    if age == "this version":
        await migrate(database_url)
    await backed_up(database_url)
    backup = contents(MONDAY)
    await copy_database(parse_address("monday.db"), parse_address("copy.db"), no_progress)
    assert (await marks("copy.db"), contents(MONDAY)) == ({True}, backup)


async def test_only_the_first_start_on_a_backup_marks_games(sqlite_url):
    async with opened(shutil.copyfile(V1, "trotter.db")):
        await run_sql(sqlite_url, "UPDATE games SET restored = 0")
    await migrate(sqlite_url)
    assert await marks(sqlite_url) == {False}


async def test_it_is_refused_while_any_bot_has_the_database_open(database_url):
    shutil.copyfile(V1, MONDAY)
    settings = Settings(database_url=database_url, backup_days=0)
    async with hosting(settings):
        async with hosting(settings):  # two bots may overlap
            await migrate(database_url)
        with pytest.raises(Fatal, match="Stop it, and run this again"):
            await restored(database_url)
    assert not await audit(database_url)
    await restored(database_url)


async def test_behind_a_pooler_too(postgres, postgres_url):
    shutil.copyfile(V1, MONDAY)
    async with running_pooler(require(find_pooler(), "PgBouncer"), postgres) as port:
        url = postgres_url.replace(f":{postgres.port}/", f":{port}/")
        async with hosting(Settings(database_url=url)):
            await migrate(url)
            with pytest.raises(Fatal, match="Stop it"):
                await restored(url)
        assert await restored(url)
        assert len(await audit(url)) == 10


@pytest.mark.engines("sqlite")
async def test_or_a_program_that_makes_no_claim_such_as_the_first_release(store, database_url):
    with pytest.raises(Fatal, match="Stop it"):
        await restored(database_url, shutil.copyfile(V1, MONDAY))


async def test_a_bot_does_not_start_during_a_restore(database_url, monkeypatch):
    monkeypatch.setattr(connections, "LONGEST_RETRY_SECONDS", 0)
    async with unmigrated(database_url) as database, database.claim(alone=True):
        with pytest.raises(Fatal, match="being restored"):
            async with hosting(Settings(database_url=database_url)):
                pass


async def test_a_bot_claims_postgresql_again_after_losing_its_connection(postgres_url, monkeypatch):
    monkeypatch.setattr("bot.storage.engines.postgres.RENEW_CLAIM_SECONDS", 0.01)
    holders = "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"

    async def claim_until_refused(database):
        while True:
            async with database.claim(alone=True):
                pass
            await asyncio.sleep(0.05)

    async with hosting(Settings(database_url=postgres_url)), unmigrated(postgres_url) as database, asyncio.timeout(30):
        await run_sql(postgres_url, holders)
        with pytest.raises(InUse):
            await claim_until_refused(database)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (zero_a_page, "monday.db is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "monday.db is damaged"),
        (lambda file: file.write_text("Buy more pigs. " * 100), "is no backup"),
        (lambda file: file.write_text(""), "no data of Trotter's in the SQLite file monday.db"),
        (lambda file: file.write_bytes(file.read_bytes().replace(b"0001", b"9999")), "wrote the SQLite file monday.db"),
        (Path.unlink, "no file monday.db"),
        (lambda file: file.unlink() or file.mkdir(), "monday.db is a folder"),
    ],
    ids=["damaged", "cut short", "text", "empty", "newer", "missing", "folder"],
)
async def test_a_bad_backup_is_refused_and_nothing_changes(database_url, spoil, complaint):
    await place_v4(database_url)
    before = await stored_rows(database_url)
    spoil(shutil.copyfile(V1, MONDAY))
    with pytest.raises(Fatal, match=complaint):
        await restored(database_url)
    assert await stored_rows(database_url) == before


async def test_the_database_cannot_be_its_own_backup(sqlite_url):
    with pytest.raises(Fatal, match="the database itself"):
        await restored(sqlite_url, shutil.copyfile(V4, "trotter.db"))


async def test_what_a_killed_bot_left_in_the_log_is_kept_and_not_mixed_in(sqlite_url):
    await migrate(shutil.copyfile(V4, "trotter.db"))
    await backed_up(sqlite_url)
    leave_a_log("trotter.db")
    kept = await restored(sqlite_url)
    assert [len((await all_rows(file))["servers"]) for file in (kept, "trotter.db")] == [2, 1]


@pytest.mark.parametrize("fault", ["a page", "the header", "a backup beside an old log"])
async def test_a_database_that_cannot_be_read_is_kept_byte_for_byte(sqlite_url, fault):
    file, parts = shutil.copyfile(V4, Path("trotter.db")), [""]
    if fault == "a page":
        zero_a_page(file)
    elif fault == "the header":
        file.write_bytes(bytes(4096) + file.read_bytes()[4096:])
    else:
        leave_a_log(file)
        shutil.copyfile(V1, file)
        parts.append("-wal")
    before = contents(*(f"{file}{part}" for part in parts))
    kept = await restored(sqlite_url, shutil.copyfile(V1, MONDAY))
    assert contents(*(f"{kept}{part}" for part in parts)) == before
    assert len(await audit(sqlite_url)) == 10
