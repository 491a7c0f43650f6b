"""Every version has to open these files whole. Never regenerate one or change what is expected of it: add another."""

import shutil
from itertools import permutations

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext

from bot.games.dice import fingerprint
from bot.storage.engines.connections import MIGRATIONS
from bot.storage.schema import metadata
from bot.storage.shards import Shards
from bot.storage.standings.periods import DAY_SECONDS, Period
from bot.storage.standings.ranking import Sort
from bot.tables.options import Options
from bot.tables.players import Level, Person
from bot.tables.requests import Play, Start
from bot.tables.seating import Leave
from tests.support.database_contents import all_rows, audit, migrate, opened, run_sql, unmigrated
from tests.support.old_databases import V1, V4, place_v4, stored_rows
from tests.support.program import trotter
from tests.support.stored_games import NOW, SIXTY, Scribe

GUILD, REMOVED_GUILD = 1_100_000_000_000_000_001, 1_100_000_000_000_000_002
GAME, CHANNEL, MESSAGE = (first * 10**17 for first in (12, 13, 14))  # plus the game's number
ANN, BOB = 900_000_000_000_000_001, 900_000_000_000_000_002
WRITTEN = 1_773_835_200.0
PEOPLE = [Person(number, f"Player {number}") for number in (1, 2, 3)]

GAMES = {
    1: ("pigs", "finished", 47, ["Ann", "Bob"], (101, 43)),
    2: ("pigs", "finished", 54, ["Cleo 🐷", "Ann", "", "The Duchess"], (0, 46, 56, 40)),  # the winner was forgotten
    3: ("chickens", "finished", 44, ["Ann", "Bob", "Cleo 🐷"], (4200, 2700, 1100)),
    4: ("pigs", "stopped", 13, ["Bob", "Truffle"], (0, 15)),
    5: ("chickens", "stopped", 12, ["Ann", "Bob"], (700, 750)),
    6: ("pigs", "playing", 18, ["Ann", "Cleo 🐷"], (25, 16)),
    7: ("chickens", "playing", 20, ["Bob", "Cleo 🐷", "Barnaby"], (1200, 350, 1050)),
    8: ("pigs", "lobby", 2, ["Dev", "Barnaby"], None),
    9: ("chickens", "lobby", 4, ["Ann", "Bob"], None),
    10: ("pigs", "closed", 2, ["Dev"], None),
}
V4_GAMES = [
    ("pigs", "finished", ["Bob", "Cleo"], (60, 0)),
    ("pigs", "finished", ["Ann", "Bob"], (60, 0)),
    ("chickens", "finished", ["Ann", "Cleo", "Barnaby"], (1850, 3800, 2950)),
    ("party", "finished", ["Ann", "Bob", "Cleo", "Dev"], (85, 20, 25, 25)),
    ("pigs", "playing", ["Ann", "Bob"], (0, 0)),
    ("chickens", "lobby", ["Cleo"], None),
    ("party", "playing", ["Ann", "Bob", "Cleo"], (0, 20, 0)),
]
BOARDS = {  # name, rating, games, wins, best turn, accuracy
    "pigs": [("Ann", 1507.816, 2, 1, 41, 0.887), ("Cleo 🐷", 1492.092, 1, 0, 0, 1), ("Bob", 1492, 1, 0, 11, 0.673)],
    "chickens": [("Ann", 1508, 1, 1, 1250, None), ("Bob", 1500, 1, 0, 1000, None), ("Cleo 🐷", 1492, 1, 0, 1100, None)],
}


@pytest.fixture
async def v1_url(database_url):
    """Upgraded where it is, and for PostgreSQL then copied, as an operator would."""
    file = shutil.copyfile(V1, "v1.db")
    async with opened(file):
        pass
    if database_url.startswith("sqlite"):
        return file
    assert (await trotter("copy-db", file, database_url)).status == 0
    return database_url


async def test_the_games_of_version_1_replay_and_play_on(v1_url):
    games = {game_id - GAME: game for game_id, game in (await audit(v1_url)).items()}
    tables = {number: game.table for number, game in games.items()}
    assert {
        number: (t.rules.key, t.phase, t.length, [player.name for player in t.seated], t.state and t.state.scores)
        for number, t in tables.items()
    } == GAMES
    assert tables[3].options == Options(3000, frozenset({"hot_dice", "final_round"}), timer=90)
    assert tables[6].options == Options(100, frozenset({"piggyback"}), timer=90, coach=True)
    assert tables[7].options == Options(10_000, frozenset(), timer=86_400)
    assert (tables[6].warned, tables[7].current.roll, tables[7].picked) == ({1}, "1123334", "1")
    assert games[1].ratings == {0: (1500, 1508), 1: (1500, 1492)}
    assert fingerprint(tables[1].setup.secret).startswith("bc18fda4487fade5")

    async with opened(v1_url) as store:
        assert sorted(await store.directory.to_resume(Shards([0], 1))) == [GAME + n for n in (6, 7, 8, 9)]
        assert await store.directory.to_review(Shards([0], 1)) == [GAME + 3]
        assert await store.directory.live_in_channel(CHANNEL + 7) == GAME + 7
        assert await store.placements.scorepad_id(GAME + 7) == MESSAGE + 7
        scribe = Scribe(store)
        await scribe.write(tables[9], Start(ANN))
        await scribe.write(tables[7], Play(BOB, tables[7].version, tables[7].actions[0].verb))
    played_on = await audit(v1_url)
    assert (played_on[GAME + 9].table.phase, played_on[GAME + 7].table.length) == ("playing", 21)


async def test_the_standings_and_settings_of_version_1_are_kept(v1_url):
    async with opened(v1_url) as store:
        for kind, expected in BOARDS.items():
            for period in Period:
                board = await store.standings.board(GUILD, kind, period, Sort.RATING, 0, ANN, WRITTEN)
                found = [(s.name, s.rating, s.games, s.wins, s.best_turn, s.accuracy) for s in board.page]
                assert found == [pytest.approx(row, abs=1e-3) for row in expected]
                assert all((s.games_vs_people, s.wins_vs_people) == (s.games, s.wins) for s in board.page)
        ann = await store.standings.career(GUILD, "pigs", ANN, BOB)
        assert (ann.streak, ann.best_streak, ann.rarest.outcome, ann.rivalry) == (0, 1, "razorback+snouter", (1, 1, 0))
        assert ann.computers == {Level.PERFECT: (1, 0)}
        assert [*ann.trend, ann.luck] == pytest.approx([1500, 1508, 1507.816, 0.338], abs=1e-3)
        assert [game.id - GAME for game in (await store.standings.history(GUILD)).page] == [3, 2, 1]
        assert sum(count.seen for count in (await store.standings.throws(GUILD, "pigs")).values()) == 89
        assert await store.servers.removals(Shards([0], 1)) == {GUILD: None, REMOVED_GUILD: WRITTEN}
        assert (await store.servers.preferences(GUILD)).values == {
            "pings": False,
            "threads": True,
            "pigs.target": 50,
            "chickens.hot_dice": True,
            "chickens.timer": 300,
        }


async def test_wins_against_people_are_worked_out_on_each_engine_as_play_would_have_left_them(database_url):
    """The fixture has no game against computers alone, and reaches PostgreSQL only after its upgrade."""
    async with opened("played.db") as store:
        scribe = Scribe(store)
        for at in (NOW - 78 * DAY_SECONDS, NOW - 6 * DAY_SECONDS, NOW):  # the first is in week 1 of the next year
            for seated in permutations(PEOPLE, 2):
                await scribe.finished(*seated, at=at)
            await scribe.finished(PEOPLE[0], Level.STEADY, Level.STEADY, Level.BEGINNER, turn=[SIXTY], target=50, at=at)
            await scribe.finished(*PEOPLE[1:], Level.PERFECT, turn=[SIXTY], target=50, at=at)
        await store.erasure.erase_person(PEOPLE[2].user_id)
    await run_sql("played.db", "DELETE FROM jobs WHERE kind = 'scrub'")  # version 1 did that at once
    played = await all_rows("played.db")
    async with unmigrated(database_url) as database, database.migration() as connection:
        await connection.run_sync(_store_as_version_1, played)
    await migrate(database_url)
    assert await all_rows(database_url) == played


def _store_as_version_1(connection, rows):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(config, "0001")
    old = sa.MetaData()
    old.reflect(connection)
    for table in old.sorted_tables:
        for row in rows.get(table.name, ()):
            if row._mapping.get("span") != "season 1":
                connection.execute(table.insert(), {name: row._mapping[name] for name in table.c.keys()})  # noqa: SIM118


async def test_release_1_0_keeps_every_value_of_its_parties_seasons_dailies_and_live_games(database_url):
    await place_v4(database_url)
    before = await stored_rows(database_url)
    assert all(before.values())
    tables = [game.table for _id, game in sorted((await audit(database_url)).items())]
    assert await stored_rows(database_url, like=before) == before
    assert [(t.rules.key, t.phase, [p.name for p in t.seated], t.state and t.state.scores) for t in tables] == V4_GAMES
    guild, (ann, bob) = tables[0].setup.guild_id, (player.user_id for player in tables[4].seated)
    async with opened(database_url) as store:
        assert [(await store.daily.latest_try(person)).streak for person in (ann, bob)] == [2, 0]
        assert (await store.servers.preferences(guild)).values == {"chickens.target": 3000}
        await Scribe(store).write(tables[4], Leave(ann, confirmed=True))
        assert (await store.games.load(tables[4].id)).ratings.keys() == {0, 1}  # an upgrade leaves a live game rated
    await audit(database_url)


@pytest.mark.parametrize("fixture", [V1, V4], ids=["0001", "0004"])
async def test_each_version_upgrades_to_the_schema_of_a_new_database(fixture):
    """Fails if a migration that has been released is edited."""
    async with opened(shutil.copyfile(fixture, "old.db")) as store, store.database.read() as connection:
        assert (
            await connection.run_sync(lambda bound: compare_metadata(MigrationContext.configure(bound), metadata)) == []
        )
