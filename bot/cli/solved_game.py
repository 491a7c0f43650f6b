"""Loads the game that a measuring command's options name."""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from bot import catalog
from bot.cli.console import game_options, progress_line
from bot.runtime import config
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.protocol import Strategy


@contextmanager
def solved_game(args: argparse.Namespace) -> Iterator[tuple[Strategy[Any], int, frozenset[str]]]:
    """Wait for the game's solution, then yield its strategy, target and house rules."""
    target, house = game_options(args, catalog.RULES[args.game])
    with closing(SolutionCache(config.cache_folder())) as cache:
        strategy = catalog.strategies(cache)[args.game]
        with progress_line("Solving the game") as progress:
            wait_until_ready(strategy, target, house, progress)
        yield strategy, target, house
