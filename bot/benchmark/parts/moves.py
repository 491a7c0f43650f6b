"""Measures moves a second, CPU per move and latency, as the number of live tables grows."""

from itertools import product

from bot import catalog
from bot.benchmark.bench import open_bench
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, median_and_p99, milliseconds
from bot.benchmark.traffic import PACE, Traffic
from bot.runtime.workers import Progress

TABLES = (10, 100, 1_000)
MOVES, PACED_MOVES = 3_000, 600


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    cases = list(product(plan.engines, catalog.RULES, sorted({plan.scaled(tables) for tables in TABLES})))
    rows: list[list[str | int]] = []
    for engine, kind, tables in cases:
        async with plan.engines[engine]() as url, open_bench(url, plan.cache_folder) as bench:
            bench.load_solved_tables()
            traffic = await Traffic.begin(bench, [kind], tables)
            paced = await traffic.run(plan.scaled(PACED_MOVES), PACE)
            flat_out = await traffic.run(plan.scaled(MOVES))
            bench.require_no_refusals()
        speed = (flat_out.games_ended, flat_out.moves_per_second, milliseconds(flat_out.cpu_per_move))
        rows.append([engine, kind.title(), tables, *speed, *median_and_p99(paced.latencies)])
        progress(len(rows) / len(cases))
    columns = (
        "Engine",
        "Game",
        "Tables",
        "Games ended",
        "Moves/s",
        "CPU per move",
        f"Median at {PACE}/s",
        f"p99 at {PACE}/s",
    )
    return [Report("Moves", columns, rows)]
