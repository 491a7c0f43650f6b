"""What was written against a release keeps working. A line may be added to public_surface.txt, never changed."""

import argparse
from contextlib import closing
from pathlib import Path

import pytest

from bot.__main__ import build_parser
from bot.app import open_bot
from bot.runtime import config
from bot.strategy.cache import SolutionCache
from bot.ui.connection.clicks import ROUTES
from bot.ui.kit.ids import custom_id

PINNED = Path(__file__).with_name("fixtures") / "public_surface.txt"


def slash_commands(command, path=""):
    name, options = f"{path}{command['name']}", command.get("options", [])
    if options and options[0]["type"] == 1:
        for subcommand in options:
            yield from slash_commands(subcommand, f"{name} ")
        return
    yield f"/{name}"
    for option in options:
        limits = f" {option['min_value']}..{option['max_value']}" if "min_value" in option else ""
        yield f"/{name} {option['name']} (type {option['type']}{limits}{', required' * option['required']})"
        yield from (f"/{name} {option['name']}:{choice['value']}" for choice in option.get("choices", ()))


def command_line(parser):
    yield parser.prog
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from command_line(subparser)
        elif not isinstance(action, argparse._HelpAction):
            for name in action.option_strings or [action.metavar or action.dest.upper()]:
                yield from (f"{parser.prog} {name} {choice}".rstrip() for choice in action.choices or [""])


@pytest.fixture
async def surface(sqlite_url, tmp_path):
    with closing(SolutionCache(tmp_path, build=False)) as cache:
        async with open_bot(config.Settings(database_url=sqlite_url), cache) as client:
            commands = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    return {
        *(line for command in commands for line in slash_commands(command)),
        *(f"button {custom_id(c, *(parse.__name__ for parse in route.parsers))}" for c, route in ROUTES.items()),
        *(f"setting {name}" for name in config.NAMES),
        *command_line(build_parser()),
    }


def test_nothing_public_is_gone_or_changed(surface):
    assert sorted(set(PINNED.read_text().splitlines()) - surface) == []


def test_everything_public_is_pinned(surface):
    assert sorted(surface - set(PINNED.read_text().splitlines())) == []
