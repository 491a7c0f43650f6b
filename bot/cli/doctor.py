"""Check the settings, the database, its backups, the token and the application, and say how to fix what is wrong."""

import argparse
import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import closing

from bot import __version__
from bot.cli.console import whole_number
from bot.errors import Fatal
from bot.runtime.config import Settings, check_settings, read_environment
from bot.runtime.logs import start_logging

Line = tuple[str, str, str]  # a verdict, its subject and what was found
CLOCK_TOLERANCE = 3  # seconds; Discord gives its time in whole ones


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
    yield "ok", "version", f"Trotter {__version__}"
    try:
        settings, problems = check_settings(read_environment())
    except Fatal as error:  # any setting may be on that line, so nothing else can be judged
        yield "FAIL", "settings", str(error)
        return
    start_logging("ERROR", settings.token)
    yield from [("FAIL", "settings", problem) for problem in problems] or [("ok", "settings", "every value is usable")]
    refused = {problem.split()[0] for problem in problems}  # their defaults are not what the operator asked for
    if "DATABASE_URL" in refused:
        yield "skip", "database", "not checked until DATABASE_URL is usable"
    else:
        yield from _caught("database", _database(settings))
    yield from _translations(settings)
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
    from bot.storage.engines.address import check_disk, parse_address
    from bot.storage.health import examine, examine_backups

    address = parse_address(settings.database_url)
    if warning := check_disk(address, os.environ, chosen=settings.database_chosen):
        yield "warn", "database", warning
    yield "ok", "database", asyncio.run(examine(address, settings.backup_days))
    verdict, finding = examine_backups(address, settings.backup_days, time.time())
    yield verdict, "backups", finding


def _translations(settings: Settings) -> Iterator[Line]:
    from bot import catalog
    from bot.strategy.cache import SolutionCache
    from bot.ui.connection.translator import command_faults
    from bot.words import catalogue_faults

    with closing(SolutionCache(settings.cache_folder)) as cache:
        faults = [*catalogue_faults(), *command_faults(catalog.games(cache))]
    yield from (("warn", "translations", fault) for fault in faults)


def _application(settings: Settings, server_to_clear: int | None) -> Iterator[Line]:
    from bot.ui.connection.install import check_installation, check_privacy_policy
    from bot.ui.connection.token_check import sign_in

    application, clock_ahead = asyncio.run(sign_in(settings.require_token()))
    if application.interactions_endpoint_url:
        remedy = "Clear its Interactions Endpoint URL."
        yield "FAIL", "token", f"Discord sends this application's commands to a URL. {remedy}"
    else:
        yield "ok", "token", f"Discord accepts it, for the application {application.name!r}"
    yield from check_installation(application)
    yield check_privacy_policy(application)
    yield _clock(clock_ahead)
    if server_to_clear:
        yield from _caught("commands", _clear_commands(settings.token, server_to_clear))


def _clock(ahead: float | None) -> Line:
    if ahead is None:
        return "skip", "clock", "Discord's answer did not give the time"
    if abs(ahead) <= CLOCK_TOLERANCE:
        return "ok", "clock", "this machine's agrees with Discord's"
    wrong = f"this machine's is {abs(ahead):,.0f} s {'ahead of' if ahead > 0 else 'behind'} Discord's"
    return "warn", "clock", f"{wrong}, so players see wrong countdowns. Switch on its automatic time (NTP)."


def _clear_commands(token: str, server: int) -> Iterator[Line]:
    from bot.ui.connection.token_check import clear_server_commands

    names = ", ".join(f"/{name}" for name in asyncio.run(clear_server_commands(token, server)))
    yield "ok", "commands", f"removed {names} from server {server}" if names else f"server {server} has none left over"
