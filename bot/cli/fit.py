"""Fit the model of a full table's chances to self-play, and rewrite the numbers that ship."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from bot import catalog
from bot.cli.console import progress_line, whole_number
from bot.cli.solve import check_writable, every_house
from bot.errors import Fatal
from bot.runtime import config
from bot.strategy import files, model
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.fitting import fit
from bot.strategy.protocol import Strategy
from bot.strategy.self_play import Simulator


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", choices=list(catalog.RULES), help="only this game")
    parser.add_argument("--games", type=whole_number(1), default=240, metavar="N", help="per table size (%(default)s)")
    parser.add_argument("--seed", type=whole_number(0), default=1, metavar="N", help="of the dice (%(default)s)")
    parser.add_argument(
        "--into",
        type=Path,
        default=files.SHIPPED,
        metavar="FOLDER",
        help="write the numbers here, not into the package",
    )


def run(args: argparse.Namespace) -> int:
    with closing(SolutionCache(config.cache_folder())) as cache:
        strategies = [strategy for key, strategy in catalog.strategies(cache).items() if args.game in (None, key)]
        try:
            check_writable(args.into)
            by_name = {each.name: each for strategy in strategies for each in _simulators(strategy)}
            for name, simulator in by_name.items():
                with progress_line(f"Fitting {name}") as progress:
                    fitted = fit(simulator, games=args.games, seed=args.seed, progress=progress)
                print(f"Wrote {model.save(name, args.into, fitted)}", flush=True)
        except OSError as error:
            raise Fatal(f"Cannot write to {args.into}: {error.strerror}. Name another folder with --into.") from None
    return 0


def _simulators(strategy: Strategy[Any]) -> Iterator[Simulator]:
    """Yield a simulator for each combination of house rules, and for each target where a game has only a few."""
    rules = strategy.rules
    for target in [rules.default_target] if isinstance(rules.targets, range) else rules.targets:
        for house in every_house(rules):
            with progress_line("Solving the game") as progress:
                wait_until_ready(strategy, target, house, progress)
            yield strategy.variant(target, house)
