"""Measures how long moves take while the bot makes its daily backup of a SQLite file with a year of games."""

import asyncio
import gc
import time
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice

from bot import catalog
from bot.benchmark.bench import Bench, open_bench
from bot.benchmark.fixtures import FIRST_ID, year_of_games
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, median_and_p99, megabytes, milliseconds
from bot.benchmark.scratch import size_on_disk, sqlite_file
from bot.benchmark.scripts import people, usual_options
from bot.benchmark.seeding import seed_games, seed_logs
from bot.benchmark.traffic import Traffic
from bot.errors import Fatal
from bot.runtime.workers import Progress
from bot.storage.backups import Backups
from bot.storage.engines.address import SqliteAddress
from bot.storage.standings.periods import DAY_SECONDS

GAMES, MEMBERS, TABLES = 100_000, 5_000, 1_000
PACE = 100  # moves a second


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    games, members = plan.scaled(GAMES, least=10), people(*range(FIRST_ID, FIRST_ID + plan.scaled(MEMBERS, least=10)))
    async with sqlite_file() as url, open_bench(url, plan.cache_folder) as bench:
        bench.load_solved_tables()
        database = bench.services.store.database
        assert isinstance(database.address, SqliteAddress)
        fixtures = year_of_games(list(bench.strategies.values()), games, FIRST_ID, members, bench.services.now())
        await seed_games(database, bench.strategies, fixtures, lambda done: progress(done / 2))
        await seed_logs(database, fixtures)
        del fixtures
        tables = plan.scaled(TABLES, least=2)
        traffic = await _new_games(bench, tables)
        rows, moves = [], 0
        for day, title in enumerate(("The first backup", "The next, which also deletes the first")):
            progress((3 + day) / 6)
            backups = Backups(database.address, days=1, now=partial(_days_ahead, day))
            gc.collect()  # now, or a full collection's pause would fall into one row by chance
            seconds, latencies = await _moves_during(backups, traffic, tables)
            rows.append(_row(title, seconds, latencies))
            moves = max(moves, len(latencies))
        gc.collect()
        alone = await traffic.run(moves, PACE)  # as many, since the slowest of fewer moves would be quicker
        rows.append(_row("No backup", alone.seconds, alone.latencies))
        bench.require_no_refusals()
        size = megabytes(await size_on_disk(database))
    title = f"Moves at {PACE}/s during a backup of {games:,} finished games ({size} of SQLite)"
    return [Report(title, ("During", "Seconds", "Moves", "Median", "p99", "Slowest"), rows)]


async def _new_games(bench: Bench, tables: int) -> Traffic:
    """Start games that are far from their end, since the delays of ending one would hide those of a backup."""
    games = islice(cycle(catalog.RULES.values()), tables)
    setups = [await bench.start_game(rules, usual_options(rules), bench.discord.new_id()) for rules in games]
    traffic = Traffic(bench, setups)
    await traffic.run(tables)
    return traffic


async def _moves_during(backups: Backups, traffic: Traffic, tables: int) -> tuple[float, list[float]]:
    """Make a move at every table, again and again, until a backup is done. Return its seconds, and the latencies."""

    async def back_up() -> float:
        began = time.perf_counter()
        if not await backups.catch_up():
            raise Fatal("The backup failed. The log above says why.")
        return time.perf_counter() - began

    backup = asyncio.create_task(back_up())
    latencies: list[float] = []
    while not backup.done():
        latencies += (await traffic.run(tables, PACE)).latencies
    return backup.result(), latencies


def _days_ahead(days: int) -> float:
    return time.time() + days * DAY_SECONDS


def _row(title: str, seconds: float, latencies: Sequence[float]) -> Sequence[str | int]:
    return title, f"{seconds:.1f}", len(latencies), *median_and_p99(latencies), milliseconds(max(latencies))
