"""Measures whether memory stays flat while game after game is opened, played, finished and reviewed."""

import asyncio
import gc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot import catalog
from bot.benchmark.bench import Bench, open_bench
from bot.benchmark.new_process import in_new_process
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, megabytes
from bot.benchmark.resident import resident
from bot.benchmark.scripts import usual_options
from bot.runtime.workers import Progress

GAMES, CHECKPOINTS = 10_000, 5
AT_ONCE = 20  # tables
GAMES_PER_ROUND = 200  # games between waits for the reviews to catch up
WITH_A_COMPUTER = 3  # every third game has a computer player

Row = tuple[int, str, int, int, int]


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    async def on(engine: str) -> list[Row]:
        async with plan.engines[engine]() as url:
            job = partial(_play_games, url, plan.cache_folder, plan.scaled(GAMES // CHECKPOINTS))
            return await in_new_process(job, progress)

    # Nothing is timed, so the engines run side by side. If one fails, the other still gets to clean up.
    runs = {engine: asyncio.create_task(on(engine)) for engine in plan.engines}
    await asyncio.gather(*runs.values(), return_exceptions=True)
    rows = [(engine, *row) for engine, run in runs.items() for row in run.result()]
    columns = ("Engine", "Finished games", "Private memory", "Python objects", "Tables held", "Scorepads held")
    return [Report("Memory over finished games", columns, rows)]


async def _play_games(url: str, cache_folder: Path, stretch: int, progress: Progress) -> list[Row]:
    rows, games = [], stretch * CHECKPOINTS
    async with open_bench(url, cache_folder) as bench:
        bench.load_solved_tables()
        for checkpoint in range(stretch, games + 1, stretch):
            for first in range(checkpoint - stretch, checkpoint, GAMES_PER_ROUND):
                progress(first / games)
                numbers = iter(range(first, min(first + GAMES_PER_ROUND, checkpoint)))
                await asyncio.gather(*(_keep_playing(bench, numbers) for _ in range(AT_ONCE)))
                await bench.reviews_done()
            held = len(bench.services.sessions), len(bench.services.publisher)
            rows.append((checkpoint, megabytes(resident().private), len(gc.get_objects()), *held))
        bench.require_no_refusals()
    return rows


async def _keep_playing(bench: Bench, numbers: Iterator[int]) -> None:
    """Play a game for each number, with a new server, channel and people, so that any leak adds up."""
    kinds = list(catalog.RULES.values())
    for number in numbers:
        rules = kinds[number % len(kinds)]
        shortest = replace(usual_options(rules), target=rules.targets[0])
        computer = number % WITH_A_COMPUTER == 0
        await bench.play_out(await bench.start_game(rules, shortest, bench.discord.new_id(), computer=computer))
