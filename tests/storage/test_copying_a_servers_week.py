"""A home, its schedule and the trophies survive a backup, `copy-db` and an upgrade."""

from datetime import date, time
from pathlib import Path

from bot.runtime.workers import no_progress
from bot.storage.engines.address import parse_address
from bot.storage.restoring import restore
from bot.storage.standings.ranking import Sort
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.storage.transfer import back_up, copy_database
from bot.tables.schedule import Event, Home
from tests.support.calendar import ZONE
from tests.support.database_contents import all_rows, opened
from tests.support.old_databases import place_v4
from tests.support.stored_games import ANN, BOB, GUILD, NOW, Scribe

TABLES = ("homes", "events", "occurrences", "sign_ups", "titles", "feats", "tournament_results", "jobs", "posts")
CHANNEL, ROLE, EVENT, OCCURRENCE = range(1_300_000_000_000_000_001, 1_300_000_000_000_000_005)
HOME = Home(GUILD, CHANNEL, ZONE, "de", date(2026, 3, 18), ROLE, morning=False, monthly_seasons=True)


async def fill(url):
    """Put something in each of TABLES, and return every row."""
    async with opened(url) as store:
        won = await Scribe(store).finished(ANN, BOB)
        await record_review(store.database, won, [Marks(0.5, 4, 0, 0.03), Marks(0.5, 4, 0)], {0: ["comeback"]})
        async with store.database.write() as connection:
            await store.standings.record_tournament(connection, GUILD, 1, [ANN, BOB], ANN.user_id, NOW)
        await store.standings.organising.end_season(GUILD, 1, NOW, CHANNEL)
        await store.homes.save(HOME, NOW)
        planned = await store.schedule.add(Event(EVENT, GUILD, "party", None, time(20)), NOW, lambda _at: OCCURRENCE)
        await store.schedule.announce(planned, CHANNEL)
        await store.schedule.sign_up(await store.schedule.occurrence(OCCURRENCE), BOB, NOW, 100)
    rows = await all_rows(url)
    assert all(rows[table] for table in TABLES)
    return rows


async def test_a_backup_holds_them_and_a_restore_brings_them_back(database_url):
    rows, address = await fill(database_url), parse_address(database_url)
    await back_up(address, Path("monday.db"), no_progress)
    assert await all_rows("monday.db") == rows
    async with opened(database_url) as store:
        await store.homes.remove(GUILD)
        await store.erasure.erase_person(ANN.user_id)
    await restore(Path("monday.db"), address, no_progress)
    assert await all_rows(database_url) == rows


async def test_a_copy_to_either_engine_and_back_is_whole(database_url):
    rows = await fill("first.db")
    for source, target in (("first.db", database_url), (database_url, "last.db")):
        await copy_database(parse_address(source), parse_address(target), no_progress)
        assert await all_rows(target) == rows
    async with opened(database_url) as store:
        [(_event, occurrence)] = await store.schedule.events(GUILD)
        assert (await store.homes.find(GUILD), await store.schedule.coming(occurrence)) == (HOME, [BOB])


async def test_the_season_that_release_1_0_ended_gets_its_titles_and_the_running_one_none(database_url):
    await place_v4(database_url)
    async with opened(database_url) as store:
        awarded = (await all_rows(database_url))["titles"]
        shelf = await store.standings.trophies.shelf(awarded[0].guild_id, awarded[0].user_id)
    assert (len(awarded), shelf.name) == (2, "Bob")
    assert [title[:4] for title in shelf.titles] == [(1, "pigs", Sort.RATING, 1508), (1, "pigs", Sort.WINS, 1)]
