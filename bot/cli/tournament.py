"""Play the computer levels against each other and show their win rates."""

import argparse
from itertools import combinations

from bot import catalog
from bot.cli.console import add_game_options, progress_line, whole_number
from bot.cli.solved_game import solved_game
from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.strategy.tournament import match
from bot.tables.players import Level


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser, catalog.RULES)
    parser.add_argument("--games", type=whole_number(1), default=2000, metavar="N", help="per pairing (%(default)s)")
    parser.add_argument("--seed", type=whole_number(0), default=1, metavar="N", help="of the dice (%(default)s)")
    parser.add_argument(
        "--seats",
        type=int,
        choices=range(MIN_SEATS, MAX_SEATS + 1),
        default=MIN_SEATS,
        metavar="N",
        help="the stronger level takes one and the weaker the rest (%(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    with solved_game(args) as (strategy, target, house):
        print(f"{args.game} to {target:,}, house rules: {', '.join(sorted(house)) or 'none'}")
        print(f"{args.seats} seats, {args.games:,} games per pairing, seed {args.seed}, 95% margins")
        for stronger, weaker in combinations(reversed(Level), 2):
            pairing, levels = f"{stronger} against {weaker}", [stronger, *[weaker] * (args.seats - 1)]
            with progress_line(pairing) as progress:
                score = match(strategy, target, house, levels, games=args.games, seed=args.seed, progress=progress)
            print(f"{pairing:<25} {score.rate:>6.1%} ± {score.margin:.1%}", flush=True)
    return 0
