"""Measures the bot's memory as solutions are loaded, and what each live table and each server adds."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from bot import catalog
from bot.benchmark.bench import Bench, open_bench
from bot.benchmark.new_process import in_new_process
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, kilobytes, megabytes
from bot.benchmark.resident import Resident, resident
from bot.benchmark.scripts import every_house, people, usual_options
from bot.runtime.workers import Progress
from bot.strategy.cache import wait_until_ready
from bot.strategy.protocol import Strategy
from bot.ui.features.review.handlers import review_last

TABLES, MOVES_AT_EACH = 1_000, 3
SERVERS, CHANNELS, ROLES = 1_000, 40, 25


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    scratch = next(iter(plan.engines.values()))
    async with scratch() as url:
        stages = await in_new_process(partial(_whole_bot, url, plan.cache_folder))
    progress(0.3)
    async with scratch() as url:
        costs = await in_new_process(partial(_costs, url, plan.cache_folder, plan.scaled(TABLES), plan.scaled(SERVERS)))
    return [
        Report(
            "Memory of the whole bot",
            ("After", "Resident", "Peak", "Private"),
            [(stage, *map(megabytes, size)) for stage, size in stages.items()],
        ),
        Report(
            "Memory per table and per server",
            ("For each", "Counted over", "Private"),
            [(thing, count, kilobytes(size / count)) for thing, count, size in costs],
        ),
    ]


async def _whole_bot(url: str, cache_folder: Path, _progress: Progress) -> dict[str, Resident]:
    async with open_bench(url, cache_folder) as bench:
        games = bench.services.games.values()
        stages = {"Start-up": resident()}
        for game in games:
            _page_in(game.strategy, game.rules.default_target, usual_options(game.rules).house)
        await _review_each_game(bench)
        stages["The usual solutions, and a review chart of each game"] = resident()
        for game in games:
            # A game with a whole range of targets has one solution for them all.
            targets = game.rules.targets[:1] if isinstance(game.rules.targets, range) else game.rules.targets
            for target, house in product(targets, every_house(game.rules)):
                _page_in(game.strategy, target, house)
        await _review_each_game(bench)
        stages["The solutions of every house rule and target, and two more charts"] = resident()
        bench.require_no_refusals()
    return stages


async def _costs(
    url: str, cache_folder: Path, tables: int, servers: int, _progress: Progress
) -> list[tuple[str, int, int]]:
    costs = []
    async with open_bench(url, cache_folder) as bench:
        bench.load_solved_tables()
        for kind in catalog.RULES:
            await _fill_tables(bench, kind, 1 + tables // 10)  # a warm-up, to leave one-off allocations out
            before = resident().private
            await _fill_tables(bench, kind, tables)
            costs.append((f"Live table of {kind.title()}", tables, resident().private - before))
        before = resident().private
        for _ in range(servers):
            bench.discord.add_server(CHANNELS, ROLES)
        costs.append((f"Server of {CHANNELS} channels and {ROLES} roles", servers, resident().private - before))
        bench.require_no_refusals()
    return costs


def _page_in(strategy: Strategy[Any], target: int, house: frozenset[str]) -> None:
    """Read every entry of a solution into memory, as months of play would."""
    wait_until_ready(strategy, target, house)
    solution = strategy.fetch(target, house).solution
    assert solution is not None
    solution.max()


async def _review_each_game(bench: Bench) -> None:
    for rules in catalog.RULES.values():
        setup = await bench.start_game(rules, usual_options(rules), bench.discord.new_id())
        await bench.play_out(setup)
        (asker,) = people(bench.discord.new_id())
        await bench.command(setup.guild_id, setup.channel_id, asker, partial(review_last, bench.services))


async def _fill_tables(bench: Bench, kind: str, tables: int) -> None:
    rules = catalog.RULES[kind]
    for _ in range(tables):
        setup = await bench.start_game(rules, usual_options(rules), bench.discord.new_id())
        for _ in range(MOVES_AT_EACH):
            if table := await bench.live_table(setup.id):
                await bench.move(table)
