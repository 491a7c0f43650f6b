"""Solve the games from scratch and rewrite the solutions that ship, or fill the cache with --cache."""

import argparse
from contextlib import closing
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from bot import catalog
from bot.cli.console import progress_line
from bot.errors import Fatal
from bot.games.rules import Rules
from bot.runtime import config
from bot.strategy import files
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.protocol import Strategy


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", choices=list(catalog.RULES), help="only this game")
    goal = parser.add_mutually_exclusive_group()
    goal.add_argument("--into", type=Path, metavar="FOLDER", help="write the solutions here, not into the package")
    goal.add_argument("--cache", action="store_true", help="build the large solutions now, not when a game needs them")


def run(args: argparse.Namespace) -> int:
    with closing(SolutionCache(config.cache_folder())) as cache:
        strategies = [strategy for key, strategy in catalog.strategies(cache).items() if args.game in (None, key)]
        folder = cache.folder if args.cache else args.into or files.SHIPPED
        try:
            check_writable(folder)
            for strategy in strategies:
                if args.cache:
                    _fill_cache(strategy)
                else:
                    _rewrite_shipped(strategy, folder)
        except OSError as error:
            remedy = "Set CACHE_DIR to another folder" if args.cache else "Name another folder with --into"
            raise Fatal(f"Cannot write to {folder}: {error.strerror}. {remedy}.") from None
    return 0


def check_writable(folder: Path) -> None:
    """Create the folder and raise OSError if it cannot be written, so that a command fails before its long work."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


def every_house(rules: Rules[Any]) -> list[frozenset[str]]:
    """List every combination of a game's house rules."""
    keys = [rule.key for rule in rules.house_rules]
    return [frozenset(house) for size in range(len(keys) + 1) for house in combinations(keys, size)]


def _rewrite_shipped(strategy: Strategy[Any], folder: Path) -> None:
    for recipe in strategy.shipped:
        with progress_line(f"Solving {recipe.name}") as progress:
            solution = recipe.make(progress)
        files.save(recipe, folder, solution)
        print(f"Wrote {recipe.path_in(folder)}", flush=True)


def _fill_cache(strategy: Strategy[Any]) -> None:
    rules = strategy.rules
    for house in every_house(rules):
        with progress_line(f"Solving {' with '.join((rules.key, *sorted(house)))}") as progress:
            wait_until_ready(strategy, rules.default_target, house, progress)
    print(f"The solutions of {rules.key} are ready", flush=True)
