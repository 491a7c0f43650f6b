"""Measure speed and memory on throwaway databases, with no token and no Discord."""

import argparse
import importlib
import math
import os
import platform
from contextlib import closing
from functools import partial
from pathlib import Path

from bot import catalog
from bot.cli.console import progress_line
from bot.errors import Fatal
from bot.runtime import config
from bot.runtime.lifetime import run_until_signalled
from bot.runtime.logs import start_logging
from bot.runtime.tuning import new_event_loop

PARTS = ("moves", "party", "tournament", "mornings", "history", "backup", "startup", "memory", "endurance")
NEED_LINUX = ("memory", "endurance")
INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", type=_part, metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)"
    )
    parser.add_argument(
        "--postgres", metavar="URL", help="measure on this database too, in schemas that are then dropped"
    )
    parser.add_argument(
        "--scale", type=_share, default=1.0, metavar="SHARE", help="scale the sizes down, such as 0.05 for a quick run"
    )


def run(args: argparse.Namespace) -> int:
    from bot.benchmark import scratch
    from bot.benchmark.plan import Plan
    from bot.benchmark.resident import STATUS
    from bot.storage.engines.address import PostgresAddress, parse_address

    postgres = None if args.postgres is None else parse_address(args.postgres, "--postgres")
    if not isinstance(postgres, PostgresAddress | None):
        raise Fatal("--postgres takes a PostgreSQL URL. SQLite is always measured, in a temporary folder.")
    engines: dict[str, scratch.Scratch] = {"SQLite": scratch.sqlite_file}
    if postgres:
        engines["PostgreSQL"] = partial(scratch.postgres_schema, postgres)
    finished = False

    async def measure() -> None:
        nonlocal finished
        versions = [f"Python {platform.python_version()}", scratch.describe_sqlite()]
        if postgres:
            versions.append(await scratch.describe_postgres(postgres))
        print(f"{platform.system()}, {os.cpu_count()} cores, {', '.join(versions)}, scale {args.scale:g}.", flush=True)
        for part in dict.fromkeys(args.parts or PARTS):
            if part in NEED_LINUX and not STATUS.exists():
                print(f"\nSkipped {part}, which needs Linux.")
                continue
            with progress_line(f"Measuring {part}") as progress:
                reports = await importlib.import_module(f"bot.benchmark.parts.{part}").measure(plan, progress)
            for report in reports:
                print(f"\n{report}", flush=True)
        finished = True

    start_logging("WARNING")
    plan = Plan(engines, _solve_games(house_rules="memory" in (args.parts or PARTS)), args.scale)
    run_until_signalled(measure(), new_event_loop)
    return 0 if finished else INTERRUPTED


def _solve_games(*, house_rules: bool) -> Path:
    """Solve the games in advance, so that no solver runs during a measurement. Return the cache's folder."""
    from bot.benchmark.scripts import every_house, usual_options
    from bot.strategy.cache import SolutionCache, wait_until_ready

    with closing(SolutionCache(config.cache_folder())) as cache:
        for key, strategy in catalog.strategies(cache).items():
            rules = strategy.rules
            for house in every_house(rules) if house_rules else [usual_options(rules).house]:
                with progress_line(f"Solving {' with '.join((key, *sorted(house)))}") as progress:
                    wait_until_ready(strategy, rules.default_target, house, progress)
        return cache.folder.absolute()


def _part(text: str) -> str:
    # Not `choices`: before Python 3.12, argparse would refuse an empty list of parts.
    if text not in PARTS:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(PARTS)}")
    return text


def _share(text: str) -> float:
    try:
        share = float(text)
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise argparse.ArgumentTypeError(f"must be a number above 0 and at most 1, not {text!r}")
    return share
