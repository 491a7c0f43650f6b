"""Provides what several commands share: the options that choose a game, and a progress line."""

import argparse
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from bot.errors import Fatal
from bot.games.rules import HouseRule, Rules, default_house
from bot.runtime.workers import Progress


def whole_number(least: int) -> Callable[[str], int]:
    """Return an argparse type that accepts integers from `least` up."""

    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number") from None
        if number < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}, not {number}")
        return number

    return parse


def add_game_options(parser: argparse.ArgumentParser, games: Mapping[str, Rules[Any]]) -> None:
    """Add the arguments that choose a game, its target and its house rules."""
    parser.add_argument("game", choices=list(games))
    parser.add_argument("--target", type=whole_number(1), metavar="N", help="the score that wins, if not the usual")
    for rules in games.values():
        for rule in rules.house_rules:
            summary = f"{rules.key}: play {'without' if rule.default else 'with'} {rule.title}"
            parser.add_argument(_flag(rule), dest="switched", action="append_const", const=rule, help=summary)


def game_options(args: argparse.Namespace, rules: Rules[Any]) -> tuple[int, frozenset[str]]:
    """Return the target and the house rules that the arguments choose. Raises Fatal if the game lacks them."""
    switched: list[HouseRule] = args.switched or []
    for rule in switched:
        if rule not in rules.house_rules:
            raise Fatal(f"{rule.title} is not a rule of {rules.key}. Leave out {_flag(rule)}.")
    target, targets = args.target or rules.default_target, rules.targets
    if target not in targets:
        span = f"from {targets[0]:,} to {targets[-1]:,}"
        allowed = span if isinstance(targets, range) else f"one of {', '.join(map(str, targets))}"
        raise Fatal(f"The target of {rules.key} must be {allowed}, not {target:,}.")
    return target, default_house(rules.house_rules) ^ {rule.key for rule in switched}


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """Yield a callback that shows progress on standard error.

    A terminal gets one line that is rewritten, and a log gets a line for every 10%. Nothing shows until the first call.
    """
    terminal = sys.stderr.isatty()
    step, shown = (1 if terminal else 10), -1

    def show(share: float) -> None:
        nonlocal shown
        percent = int(share * 100) // step * step
        if percent > shown:
            shown = percent
            sys.stderr.write(f"\r{label}: {percent}%" if terminal else f"{label}: {percent}%\n")
            sys.stderr.flush()

    try:
        yield show
    finally:
        if terminal and shown >= 0:
            sys.stderr.write(f"\r{' ' * len(f'{label}: 100%')}\r")


def _flag(rule: HouseRule) -> str:
    return f"--{'no-' if rule.default else ''}{rule.key.replace('_', '-')}"
