"""Looking at a whole database, and checking its totals against its logs."""

from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from itertools import permutations, product

import pytest
import sqlalchemy as sa

from bot.catalog import RULES
from bot.games.party import PARTY
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import database_at, open_database
from bot.storage.schema import metadata
from bot.storage.standings.periods import season_span, spans
from bot.storage.standings.ranking import TOURNAMENT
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
    _check_tournaments(rows)
    _check_opponents(rows, finished)
    _check_ratings(rows)
    _check_throws(rows, games.values())
    return games


def _owner(row):
    return row.guild_id, row.kind, row.user_id


def _check_tallies(rows):
    results = defaultdict(list)
    for row in rows["results"]:
        for span in (*spans(row.ended_at).values(), season_span(row.season)) if row.user_id and row.counted else ():
            results[*_owner(row), span].append(row)

    def record(own):
        return len(own), sum(row.place == 1 for row in own)

    assert {
        (*_owner(row), row.span): (row.games, row.wins, row.games_vs_people, row.wins_vs_people, row.reviews)
        for row in rows["tallies"]
        if row.kind != TOURNAMENT
    } == {
        key: (*record(own), *record([row for row in own if row.vs_people]), sum(row.luck is not None for row in own))
        for key, own in results.items()
    }


def _check_tournaments(rows):
    played, won = Counter(), Counter()
    for row in rows["tournament_results"]:
        played[row.guild_id, row.user_id] += 1
        won[row.guild_id, row.user_id] += row.won
    totals = (row for row in rows["tallies"] if (row.kind, row.span) == (TOURNAMENT, "all"))
    assert {(row.guild_id, row.user_id): (row.games, row.wins) for row in totals} == {
        key: (played[key], won[key]) for key in played
    }


def _check_opponents(rows, finished):
    counted = {(row.game_id, row.seat) for row in rows["results"] if row.counted}
    meetings, computers, vs_people = Counter(), Counter(), set()
    for table in finished:
        where = table.setup.guild_id, table.rules.key
        people = {seat: p for seat, p in enumerate(table.seated) if (table.id, seat) in counted and not p.level}
        user_ids = [person.user_id for person in people.values() if person.user_id]
        meetings.update((*where, *pair) for pair in permutations(user_ids, 2) if table.rules.key != PARTY)
        computers.update((*where, *pair) for pair in product(user_ids, {p.level for p in table.seated if p.level}))
        vs_people |= {(table.id, seat) for seat in people if len(people) > 1}
    assert {(*_owner(row), row.rival_id): row.games for row in rows["rivalries"]} == meetings
    assert {(*_owner(row), row.level): row.games for row in rows["computer_tallies"]} == computers
    assert {(row.game_id, row.seat) for row in rows["results"] if row.vs_people} == vs_people


def _check_ratings(rows):
    """Each rated game began from the rating that another left in that season, so no update was lost."""
    final = {(*_owner(row), row.span): row.rating for row in rows["tallies"] if row.span.startswith("season")}
    for (*owner, span), rating in final.items():
        own = [row for row in rows["results"] if _owner(row) == tuple(owner) and season_span(row.season) == span]
        befores, afters = (
            [row._mapping[f"rating_{when}"] for row in own if row.rating_after] for when in ("before", "after")
        )
        assert sorted([*befores, rating or START_RATING]) == pytest.approx(sorted([START_RATING, *afters]))
    for career in rows["careers"]:
        assert career.rating == final.get((*_owner(career), season_span(career.season)))


def _check_throws(rows, games):
    seen = Counter()
    for game in games:
        if not (game.table.live or game.table.rules.key == PARTY):
            for throw, count in summarize(game.empty, game.entries).throws.items():
                seen[game.table.setup.guild_id, game.table.rules.key, throw] += count.seen
    assert {(row.guild_id, row.kind, row.throw): row.seen for row in rows["throws"]} == dict(seen)
