"""Check the settings, the database, the token and the application, and say how to fix what is wrong."""

import argparse
import asyncio
import os
from collections.abc import Iterator

from bot.cli.console import whole_number
from bot.errors import Fatal
from bot.runtime.config import Settings, check_settings, read_environment
from bot.runtime.logs import start_logging

Line = tuple[str, str, str]  # a verdict, its subject and what was found


def configure(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--offline", action="store_true", help="check everything but the token and the application")
    either.add_argument(
        "--clear-commands",
        type=whole_number(1),
        metavar="SERVER",
        help="also remove the commands that an earlier program with this token left in the server with this id",
    )


def run(args: argparse.Namespace) -> int:
    failed = False
    for verdict, subject, finding in _checks(args.offline, args.clear_commands):
        print(f"{verdict:<5} {subject}: {finding}", flush=True)
        failed |= verdict == "FAIL"
    return int(failed)


def _checks(offline: bool, server_to_clear: int | None) -> Iterator[Line]:
    settings, problems = check_settings(read_environment())
    start_logging("ERROR", settings.token)
    yield from [("FAIL", "settings", problem) for problem in problems] or [("ok", "settings", "every value is usable")]
    refused = {problem.split()[0] for problem in problems}  # their defaults are not what the operator asked for
    if "DATABASE_URL" in refused:
        yield "skip", "database", "not checked until DATABASE_URL is usable"
    else:
        yield from _caught("database", _database(settings))
    if offline:
        yield "skip", "token", "not checked with --offline"
    elif "DISCORD_TOKEN" in refused:
        yield "skip", "token", "not checked until DISCORD_TOKEN is usable"
    else:
        yield from _caught("token", _application(settings, server_to_clear))


def _caught(subject: str, check: Iterator[Line]) -> Iterator[Line]:
    """Yield a check's lines, and a FAIL line if it raises Fatal."""
    try:
        yield from check
    except Fatal as error:
        yield "FAIL", subject, str(error)


def _database(settings: Settings) -> Iterator[Line]:
    from bot.storage.engines.address import disk_warning, parse_address
    from bot.storage.health import examine

    address = parse_address(settings.database_url)
    if warning := disk_warning(address, os.environ):
        yield "warn", "database", warning
    yield "ok", "database", asyncio.run(examine(address))


def _application(settings: Settings, server_to_clear: int | None) -> Iterator[Line]:
    from bot.ui.connection.install import check_installation
    from bot.ui.connection.token_check import application_of

    application = asyncio.run(application_of(settings.require_token()))
    if application.interactions_endpoint_url:
        remedy = "Clear its Interactions Endpoint URL."
        yield "FAIL", "token", f"Discord sends this application's commands to a URL. {remedy}"
    else:
        yield "ok", "token", f"Discord accepts it, for the application {application.name!r}"
    yield from check_installation(application)
    if server_to_clear:
        yield from _caught("commands", _clear_commands(settings.token, server_to_clear))


def _clear_commands(token: str, server: int) -> Iterator[Line]:
    from bot.ui.connection.token_check import clear_server_commands

    names = ", ".join(f"/{name}" for name in asyncio.run(clear_server_commands(token, server)))
    yield "ok", "commands", f"removed {names} from server {server}" if names else f"server {server} has none left over"
