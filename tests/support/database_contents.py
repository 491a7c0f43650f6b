"""Looking at a whole database, and checking its totals against its logs."""

from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from itertools import permutations

import pytest
import sqlalchemy as sa

from bot.catalog import RULES
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import database_at, open_database
from bot.storage.schema import metadata
from bot.storage.store import Store
from bot.tables.results import START_RATING, places, summarize
from bot.tables.table import Phase


@asynccontextmanager
async def opened(url):
    database = await open_database(parse_address(str(url)))
    try:
        yield Store(database, RULES)
    finally:
        await database.close()


async def migrate(url):
    async with opened(url):
        pass


@asynccontextmanager
async def unmigrated(url):
    database = database_at(parse_address(str(url)))
    try:
        yield database
    finally:
        await database.close()


async def run_sql(url, *statements):
    async with unmigrated(url) as database, database.write() as connection:
        for statement in statements:
            await connection.exec_driver_sql(statement)


async def table_names(url):
    async with unmigrated(url) as database, database.read() as connection:
        return set(await connection.run_sync(lambda bound: sa.inspect(bound).get_table_names()))


async def all_rows(url):
    """By table. Both engines give them in the same order."""
    found = {}
    async with unmigrated(url) as database, database.snapshot() as connection:
        for table in metadata.sorted_tables:
            found[table.name] = sorted(await connection.execute(sa.select(table)), key=repr)
    return found


async def audit(url):
    """Replay every game and check that each result was counted exactly once. Returns the games by id."""
    async with opened(url) as store:
        rows = await all_rows(url)
        games = {row.id: await store.games.load(row.id) for row in rows["games"]}
    assert {row.id: row.ending for row in rows["games"]} == {
        game_id: None if game.table.live else game.table.phase for game_id, game in games.items()
    }
    finished = [game.table for game in games.values() if game.table.phase is Phase.FINISHED]
    assert {(row.game_id, row.seat): row.place for row in rows["results"]} == {
        (table.id, seat): place for table in finished for seat, place in enumerate(places(table.current))
    }
    _check_tallies(rows)
    _check_rivalries(rows, finished)
    _check_ratings(rows)
    _check_throws(rows, games.values())
    return games


def _owner(row):
    return row.guild_id, row.kind, row.user_id


def _check_tallies(rows):
    results = defaultdict(list)
    for row in rows["results"]:
        if row.user_id:
            results[_owner(row)].append(row)
    assert {_owner(row): (row.games, row.wins, row.reviews) for row in rows["tallies"] if row.span == "all"} == {
        owner: (len(own), sum(row.place == 1 for row in own), sum(row.luck is not None for row in own))
        for owner, own in results.items()
    }


def _check_rivalries(rows, finished):
    assert {(*_owner(row), row.rival_id): row.games for row in rows["rivalries"]} == Counter(
        (table.setup.guild_id, table.rules.key, *pair)
        for table in finished
        for pair in permutations([player.user_id for player in table.seated if player.user_id], 2)
    )


def _check_ratings(rows):
    """Each rated game began from the rating that another left, so no update was lost."""
    for career in rows["careers"]:
        rated = [row for row in rows["results"] if _owner(row) == _owner(career) and row.rating_after is not None]
        befores, afters = [row.rating_before for row in rated], [row.rating_after for row in rated]
        assert sorted([*befores, career.rating or START_RATING]) == pytest.approx(sorted([START_RATING, *afters]))


def _check_throws(rows, games):
    seen = Counter()
    for game in games:
        if not game.table.live:
            for throw, count in summarize(game.empty, game.entries).throws.items():
                seen[game.table.setup.guild_id, game.table.rules.key, throw] += count.seen
    assert {(row.guild_id, row.kind, row.throw): row.seen for row in rows["throws"]} == dict(seen)
