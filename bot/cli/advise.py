"""Show each option's chance to win in a position."""

import argparse
import json
from contextlib import closing

from bot import catalog
from bot.cli.console import add_game_options, game_options, progress_line, whole_number
from bot.errors import Fatal
from bot.runtime import config
from bot.strategy.advice import Advice, ImpossiblePosition, Position
from bot.strategy.cache import SolutionCache, wait_until_ready


def configure(parser: argparse.ArgumentParser) -> None:
    count = whole_number(0)
    parser.add_argument("--me", type=count, required=True, metavar="N", help="your banked score")
    parser.add_argument(
        "--opponent",
        type=_scores,
        required=True,
        metavar="N[,N...]",
        help="your opponents' banked scores, in the order they play after you",
    )
    stake = parser.add_mutually_exclusive_group(required=True)
    stake.add_argument("--turn", type=count, metavar="N", help="your turn total, with the dice you are keeping")
    stake.add_argument("--pot", type=whole_number(1), metavar="N", help="the total on offer: continue or start fresh?")
    parser.add_argument("--dice", type=count, metavar="N", help="the dice left to roll, in a game that keeps dice")
    add_game_options(parser, catalog.RULES)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    target, house = game_options(args, catalog.RULES[args.game])
    opponent, *others = args.opponent
    position = Position(target, house, args.me, opponent, args.turn or 0, args.dice, args.pot or 0, tuple(others))
    with closing(SolutionCache(config.cache_folder())) as cache:
        strategy = catalog.strategies(cache)[args.game]
        try:
            strategy.check(position)
        except ImpossiblePosition as error:
            raise Fatal(f"Impossible position: {error}.") from None
        with progress_line("Solving the game") as progress:
            wait_until_ready(strategy, target, house, progress)
        advice = strategy.advise(position)
    assert advice is not None
    print(_as_json(advice) if args.json else _as_text(advice))
    return 0


def _scores(text: str) -> list[int]:
    """Parse the comma-separated scores of --opponent."""
    scores = text.split(",")
    # "1,000" would be read as two rivals, with 1 and 0.
    if any(len(score) > 1 and score.startswith("0") for score in scores[1:]):
        raise argparse.ArgumentTypeError(f"commas separate opponents, so write each score in {text!r} without any")
    return list(map(whole_number(0), scores))


def _as_json(advice: Advice) -> str:
    chances = {option: round(chance, 6) for option, chance in advice.options.items()}
    return json.dumps({**chances, "best": advice.best, **({} if advice.exact else {"estimate": True})})


def _as_text(advice: Advice) -> str:
    heading = f"Your chance to win ({'exact' if advice.exact else 'an estimate'}), with best play from here:"
    lines = (
        f"  {option:<8} {chance:>7.2%}{'  best' if option == advice.best else ''}"
        for option, chance in advice.options.items()
    )
    return "\n".join((heading, *lines))
