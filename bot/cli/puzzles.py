"""Deal many days of puzzles and show how fixed habits would score."""

import argparse
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from random import Random
from statistics import fmean
from typing import Any

from bot import catalog
from bot.cli.console import progress_line, whole_number
from bot.games.rules import default_house
from bot.runtime import config
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.dealing import deal
from bot.strategy.puzzles.finding import steps_before
from bot.strategy.puzzles.habits import HABITS, chance_to_solve
from bot.strategy.puzzles.posing import pose
from bot.strategy.puzzles.puzzle import Puzzle
from bot.strategy.tournament import Score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--days", type=whole_number(1), default=200, metavar="N", help="to deal (%(default)s)")
    parser.add_argument("--seed", type=whole_number(0), default=1, metavar="N", help="of the deal (%(default)s)")


def run(args: argparse.Namespace) -> int:
    with closing(SolutionCache(config.cache_folder())) as cache:
        strategies = catalog.strategies(cache)
        for strategy in strategies.values():
            with progress_line("Solving the game") as progress:
                rules = strategy.rules
                wait_until_ready(strategy, rules.default_target, default_house(rules.house_rules), progress)
        rng, days, began = Random(args.seed), list[list[Puzzle]](), time.process_time()
        with progress_line("Dealing") as progress:
            while len(days) < args.days:
                [spots] = deal(strategies, rng)
                days.append([pose(strategies[spot.kind], steps_before(strategies[spot.kind], spot)) for spot in spots])
                progress(len(days) / args.days)
        print(f"{args.days:,} days, seed {args.seed}, {(time.process_time() - began) / args.days:.2f} s of CPU a day")
        _show_habits(days, strategies)
    return 0


def _show_habits(days: Sequence[Sequence[Puzzle]], strategies: Mapping[str, Strategy[Any]]) -> None:
    groups: dict[str, list[Puzzle]] = {"all": [puzzle for day in days for puzzle in day]}
    for puzzle in sorted(groups["all"], key=lambda puzzle: puzzle.rules.key):
        groups.setdefault(puzzle.rules.key, []).append(puzzle)
    for puzzle in sorted(groups["all"], key=lambda puzzle: len(puzzle.options)):
        groups.setdefault(f"of {len(puzzle.options)}", []).append(puzzle)
    for day in days:
        for number, puzzle in enumerate(day, 1):
            groups.setdefault(f"no. {number}", []).append(puzzle)

    def show(name: str, cells: Sequence[str]) -> None:
        print(f"{name:<28}{''.join(f'{cell:>9}' for cell in cells)}")

    show("Solved by", list(groups))
    for name, habit in HABITS.items():
        shares = (fmean(chance_to_solve(habit, p, strategies[p.rules.key]) for p in group) for group in groups.values())
        show(name, [f"{share:.0%}" for share in shares])
    show("puzzles", [f"{len(group):,}" for group in groups.values()])
    show("95% margin, at most", [f"{Score(len(group) // 2, len(group)).margin:.0%}" for group in groups.values()])
