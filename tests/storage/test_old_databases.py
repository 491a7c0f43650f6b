"""Every version has to open these files whole. Never regenerate one or change what is expected of it: add another."""

import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.games.dice import fingerprint
from bot.storage.schema import metadata
from bot.storage.shards import Shards
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables.requests import Play, Start
from bot.tables.table import Options
from tests.support.database_contents import audit, opened
from tests.support.program import trotter
from tests.support.stored_games import Scribe

V1 = Path(__file__).parents[1] / "fixtures" / "databases" / "v1.db"

GUILD, REMOVED_GUILD = 1_100_000_000_000_000_001, 1_100_000_000_000_000_002
GAME, CHANNEL, MESSAGE = (first * 10**17 for first in (12, 13, 14))  # plus the game's number
ANN, BOB = 900_000_000_000_000_001, 900_000_000_000_000_002
WRITTEN = 1_773_835_200.0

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
        assert await store.placements.pad_of(GAME + 7) == MESSAGE + 7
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
        ann = await store.standings.career(GUILD, "pigs", ANN, BOB)
        assert (ann.streak, ann.best_streak, ann.rarest.outcome, ann.rivalry) == (0, 1, "razorback+snouter", (1, 1, 0))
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


async def test_version_1_upgrades_to_the_schema_of_a_new_database():
    """Fails if a migration that has been released is edited."""
    async with opened(shutil.copyfile(V1, "v1.db")) as store, store.database.read() as connection:
        assert (
            await connection.run_sync(lambda bound: compare_metadata(MigrationContext.configure(bound), metadata)) == []
        )
