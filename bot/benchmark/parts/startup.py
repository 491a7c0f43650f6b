"""Measures how a new process starts on a database full of live games."""

import asyncio
import random
import time
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.benchmark.bench import EVERY_SERVER, Bench, open_bench
from bot.benchmark.fixtures import FIRST_ID, live_games
from bot.benchmark.new_process import in_new_process
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, median_and_p99
from bot.benchmark.seeding import seed
from bot.runtime.workers import Progress

GAMES = 10_000
CLICKS, CLICKS_PER_SECOND = 100, 20  # while the scorepads are being redrawn


class Restart(NamedTuple):
    first_answer: float  # seconds since 1970, the one clock that processes share
    latencies: Sequence[float]
    token_requests: Sequence[float]
    loading_seconds: float
    loaded: int  # fewer than were stored if a click has ended a game


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    games, rows = plan.scaled(GAMES, least=2), []
    for engine, scratch in plan.engines.items():
        async with scratch() as url:
            game_ids = await _store_games(url, plan.cache_folder, games)
            launched = time.time()
            restart = await in_new_process(partial(_restart, url, plan.cache_folder, game_ids, plan.scaled(CLICKS)))
        rows.append(
            (
                engine,
                restart.loaded,
                f"{restart.first_answer - launched:.2f} s",
                *median_and_p99(restart.latencies),
                _busiest_second(restart.token_requests),
                f"{restart.loading_seconds:.1f} s",
            )
        )
        progress(len(rows) / len(plan.engines))
    columns = (
        "Engine", "Games loaded", "Launch to first answer", "Cold click: median", "Cold click: p99",
        "Most redraws in a second", "Loading all, unpaced",
    )  # fmt: skip
    return [Report(f"Start-up with {games:,} live games", columns, rows)]


async def _store_games(url: str, cache_folder: Path, count: int) -> list[int]:
    async with open_bench(url, cache_folder) as bench:
        fixtures = live_games(list(bench.strategies.values()), count, bench.services.now(), FIRST_ID)
        await seed(bench.services.store.database, bench.strategies, fixtures)
    return [fixture.id for fixture in fixtures]


async def _restart(url: str, cache_folder: Path, game_ids: Sequence[int], clicks: int, _progress: Progress) -> Restart:
    first, *later = random.Random(0).sample(game_ids, 1 + clicks)
    async with open_bench(url, cache_folder) as bench:
        for guild_id in await bench.services.store.servers.removals(EVERY_SERVER):
            bench.discord.add_server(0, 0, guild_id)  # or the sweep would end its games
        await bench.client.on_shard_connect(0)
        await _cold_click(bench, first)
        first_answer, latencies = time.time(), []
        for game_id in later:
            await asyncio.sleep(1 / CLICKS_PER_SECOND)
            latencies.append(await _cold_click(bench, game_id))
        bench.require_no_refusals()
    token_requests = bench.discord.token_requests
    async with open_bench(url, cache_folder) as bench:
        began = time.perf_counter()
        for game_id in await bench.services.store.directory.to_resume(EVERY_SERVER):
            await bench.services.sessions.wake(game_id)
        return Restart(
            first_answer, latencies, token_requests, time.perf_counter() - began, len(bench.services.sessions)
        )


async def _cold_click(bench: Bench, game_id: int) -> float:
    """Return the seconds taken to load a game, make its next move and answer."""
    began = time.perf_counter()
    return await bench.move(await bench.table(game_id)) - began


def _busiest_second(moments: Sequence[float]) -> int:
    return max((bisect_left(moments, moment + 1) - index for index, moment in enumerate(moments)), default=0)
