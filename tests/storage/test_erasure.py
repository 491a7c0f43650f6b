import random
from pathlib import Path

from bot.storage.erasure import GAMES_PER_BATCH, SCRUB_JOB
from bot.storage.schema import members, metadata
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.tables.players import FORGOTTEN, Person
from bot.tables.seating import Abandon, Leave
from tests.support.database_contents import all_rows, audit, opened
from tests.support.stored_games import ANN, BOB, CLEO, COMPUTER, FIVE, GUILD, NOW, OTHER_GUILD, Scribe

ZED = Person(987_654_321_987_654_321, "Zedekiah Quux")
MARKS = [Marks(0.5, 2, 0.1)] * 3


def tables_that_hold(rows, *values):
    return {name for name, found in rows.items() if any(str(value) in str(found) for value in values)}


def file_holds(folder, value):
    needle = value.encode() if isinstance(value, str) else value.to_bytes(8)
    return any(needle in file.read_bytes() for file in folder.glob("trotter.db*"))


async def play_everywhere(store, scribe):
    for guild in (GUILD, OTHER_GUILD):
        await record_review(store.database, await scribe.finished(ZED, ANN, BOB, turn=[FIVE], guild=guild), MARKS)
        await scribe.finished(ANN, ZED, kind="chickens", guild=guild)
        await scribe.write(await scribe.running(ZED, ANN, guild=guild), Abandon())
        await scribe.write(await scribe.lobby(ANN, ZED, guild=guild), Leave(ZED.user_id))
        await store.servers.set_preferences(guild, {"pings": False})
        await scribe.finished(ZED, COMPUTER, kind="chickens", turn=["1112266"], target=500, guild=guild)
    await store.standings.organising.unlist(GUILD + 7, ZED.user_id)  # where they never played


async def test_a_person_is_erased_from_every_table_in_every_server(store, scribe, database_url):
    await play_everywhere(store, scribe)
    personal = {"players", "results", "members", "careers", "tallies", "rivalries", "computer_tallies", "unlisted"}
    assert tables_that_hold(await all_rows(database_url), *ZED) == personal
    await store.erasure.erase_person(ZED.user_id)
    assert tables_that_hold(await all_rows(database_url), *ZED) == set()


async def test_other_peoples_results_stay_whole(store, scribe, database_url):
    async def careers():
        found = [await store.standings.career(GUILD, "pigs", person.user_id, BOB.user_id) for person in (ANN, BOB)]
        return [
            career._replace(standing=career.standing._replace(position=None, rank=None), people=None)
            for career in found
        ]

    await play_everywhere(store, scribe)
    before = await careers()
    await store.erasure.erase_person(ZED.user_id)
    assert await careers() == before
    for period in Period:
        board = await store.standings.board(GUILD, "pigs", period, Sort.RATING, 0, ZED.user_id, NOW)
        assert ([row.name for row in board.page], board.own) == (["Ann", "Bob"], None)
    [game] = (await store.standings.history(GUILD, kind="pigs")).page
    assert game.finishers == [(FORGOTTEN, 5, False), ((*ANN, None), 0, True), ((*BOB, None), 0, True)]
    await audit(database_url)


async def test_a_review_that_arrives_after_the_erasure_does_not_bring_them_back(store, scribe, database_url):
    table = await scribe.finished(ZED, ANN, BOB)
    await store.erasure.erase_person(ZED.user_id)
    await record_review(store.database, table, MARKS)
    assert tables_that_hold(await all_rows(database_url), *ZED) == set()


async def test_someone_who_plays_again_starts_with_a_clean_slate(store, scribe):
    await scribe.finished(ZED, ANN)
    await store.erasure.erase_person(ZED.user_id)
    await scribe.finished(ZED, CLEO)
    career = await store.standings.career(GUILD, "pigs", ZED.user_id, ANN.user_id)
    assert (career.standing.games, career.trend, career.rivalry) == (1, [1500, 1508], None)


async def test_no_trace_of_a_person_is_left_in_the_bytes_of_a_sqlite_file(sqlite_url, tmp_path):
    async with opened(sqlite_url) as store:
        await play_everywhere(store, Scribe(store))
        assert all(file_holds(tmp_path, value) for value in ZED)
        await store.erasure.erase_person(ZED.user_id)
        await store.database.scrub()
        assert not any(file_holds(tmp_path, value) for value in ZED)


async def test_nor_are_the_copies_that_a_row_left_as_sqlite_moved_it_between_pages(sqlite_url, tmp_path):
    chance = random.Random(4)
    people = [Person(chance.randrange(2**59, 2**60), f"Player {chance.random()}") for _ in range(2000)]
    async with opened(sqlite_url) as store, store.database.write() as connection:
        await connection.execute(members.insert(), [{"guild_id": GUILD, **person._asdict()} for person in people])
    content = (tmp_path / "trotter.db").read_bytes()
    most_copied = sorted(people, key=lambda person: content.count(person.user_id.to_bytes(8)))[-5:]
    async with opened(sqlite_url) as store:
        for person in most_copied:
            await store.erasure.erase_person(person.user_id)
            await store.database.scrub()
            assert not any(file_holds(tmp_path, value) for value in person)


async def test_a_removed_server_is_erased_whole_and_others_are_untouched(store, scribe, database_url):
    await scribe.finished(ANN, BOB, turn=[FIVE], guild=OTHER_GUILD)
    await store.servers.set_preferences(OTHER_GUILD, {"pings": False})
    before = await all_rows(database_url)
    for _ in range(GAMES_PER_BATCH + 1):
        await scribe.finished(ANN, ZED, turn=[FIVE])
    await store.servers.set_preferences(GUILD, {"threads": True})
    await store.standings.organising.unlist(GUILD, ZED.user_id)
    await store.standings.organising.end_season(GUILD, 1, NOW)
    await store.servers.set_removed([GUILD], NOW)
    await store.erasure.erase_server(GUILD)
    after = await all_rows(database_url)
    assert [job.kind for job in after["jobs"] if job not in before["jobs"]] == [SCRUB_JOB]
    assert after | {"jobs": [job for job in after["jobs"] if job.kind != SCRUB_JOB]} == before


async def test_an_erased_server_is_gone_from_the_bytes_of_a_sqlite_file(sqlite_url, tmp_path):
    async with opened(sqlite_url) as store:
        await Scribe(store).finished(ZED, ANN)
        await store.servers.set_removed([GUILD], NOW)
        await store.erasure.erase_server(GUILD)
        await store.database.scrub()
        assert not any(file_holds(tmp_path, value) for value in (GUILD, *ZED))


async def test_a_server_that_invited_the_bot_back_is_not_erased(store, scribe, database_url):
    await scribe.finished(ANN, BOB)
    before = await all_rows(database_url)
    await store.servers.set_removed([GUILD], NOW)
    await store.servers.set_removed([GUILD], None)
    await store.erasure.erase_server(GUILD)
    assert await all_rows(database_url) == before


async def test_a_removal_outlasts_an_erasure_as_a_hash_that_differs_by_server(store, scribe, database_url):
    organising = store.standings.organising
    for guild in (GUILD, OTHER_GUILD):
        await organising.unlist(guild, ZED.user_id)
    await store.erasure.erase_person(ZED.user_id)
    assert len({row.digest for row in (await all_rows(database_url))["forgotten_removals"]}) == 2
    await scribe.finished(ANN, BOB)
    assert not await organising.unlisted(GUILD)
    await scribe.finished(ZED, ANN)
    assert await organising.unlisted(GUILD) == [ZED]
    await organising.unlist(OTHER_GUILD, ZED.user_id)
    assert not (await all_rows(database_url))["forgotten_removals"]


async def test_the_hash_of_a_seat_lasts_as_long_as_its_game(store, scribe):
    table, forgotten = await scribe.running(ANN, BOB), store.erasure.forgotten
    await forgotten.keep_seat(table.id, ZED.user_id)
    await forgotten.expire()
    assert [await forgotten.had_seat(table.id, person.user_id) for person in (ZED, ANN)] == [True, False]
    await scribe.write(table, Abandon())
    await forgotten.expire()
    assert not await forgotten.had_seat(table.id, ZED.user_id)


def test_the_privacy_page_names_every_table():
    page = (Path(__file__).parents[2] / "docs" / "privacy.md").read_text(encoding="utf-8")
    assert not [name for name in metadata.tables if f"`{name}`" not in page]
