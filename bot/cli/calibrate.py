"""Measure how well a full table's win chances come true, or with --luck whether luck averages zero."""

import argparse
from typing import Any

from bot import catalog
from bot.cli.console import add_game_options, progress_line, whole_number
from bot.cli.solved_game import solved_game
from bot.errors import Fatal
from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.strategy import model
from bot.strategy.calibration import BUCKETS, WELL_FILLED, Mean, buckets, mean_luck
from bot.strategy.protocol import Strategy
from bot.strategy.self_play import Simulator
from bot.tables.players import Level


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser, catalog.RULES)
    sizes = range(MIN_SEATS, MAX_SEATS + 1)
    parser.add_argument(
        "--seats", type=int, nargs="+", choices=sizes, default=[3, 4, 6, 8], metavar="N", help="table sizes (3 4 6 8)"
    )
    parser.add_argument("--games", type=whole_number(2), default=1000, metavar="N", help="per size (%(default)s)")
    parser.add_argument("--seed", type=whole_number(0), default=1, metavar="N", help="of the dice (%(default)s)")
    parser.add_argument(
        "--luck", choices=[level.value for level in Level], help="review games between computers of this level instead"
    )


def run(args: argparse.Namespace) -> int:
    with solved_game(args) as (strategy, target, house):
        simulator = strategy.variant(target, house)
        if not args.luck and min(args.seats) < min(simulator.seats):
            raise Fatal("With these rules, two players' chances come from the solution. Ask for 3 seats or more.")
        print(f"{args.game} to {target:,}, house rules: {', '.join(sorted(house)) or 'none'}")
        print(f"{args.games:,} games per size, seed {args.seed}, percentage points with 95% margins")
        for seats in args.seats:
            if args.luck:
                _show_luck(strategy, target, house, seats, args)
            else:
                _show_buckets(simulator, target, seats, args)
    return 0


def _show_luck(
    strategy: Strategy[Any], target: int, house: frozenset[str], seats: int, args: argparse.Namespace
) -> None:
    levels = [Level(args.luck)] * seats
    with progress_line(f"{seats} seats") as progress:
        luck = mean_luck(strategy, target, house, levels, games=args.games, seed=args.seed, progress=progress)
    print(f"{seats} seats: mean luck {_points(luck)}", flush=True)


def _show_buckets(simulator: Simulator, target: int, seats: int, args: argparse.Namespace) -> None:
    fitted = model.shipped(simulator.name)
    with progress_line(f"{seats} seats") as progress:
        found = buckets(simulator, fitted, target, seats, games=args.games, seed=args.seed, progress=progress)
    print(f"\n{'bucket':>8} {'games':>7} {'shown':>6} {'won less shown':>15} {'without luck':>14}")
    for bucket in found:
        print(
            f"{f'{bucket.lowest * 100:.0f}-{bucket.lowest + 1 / BUCKETS:.0%}':>8} {bucket.games:>7,}"
            f" {bucket.shown:>6.1%} {_points(bucket.error):>15} {_points(bucket.error_without_luck):>14}"
        )
    errors = [bucket.error_without_luck for bucket in found if bucket.games >= WELL_FILLED]
    worst = _points(max(errors, key=lambda error: abs(error.value))) if errors else "there is none; play more games"
    print(f"{seats} seats, the worst bucket that {WELL_FILLED} games reached: {worst}", flush=True)


def _points(mean: Mean) -> str:
    return f"{100 * mean.value:+.1f} ± {100 * mean.margin:.1f}"
