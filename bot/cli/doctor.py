"""Check the settings, the database and the token, and say how to cure what is wrong."""

import argparse
import asyncio
import os
from collections.abc import Callable
from functools import partial

from bot.config import Settings, check_settings, read_environment
from bot.errors import Fatal
from bot.logs import start_logging


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="check everything but the token")


def run(args: argparse.Namespace) -> int:
    settings, problems = check_settings(read_environment())
    start_logging("ERROR", settings.token)
    for problem in problems:
        _report("FAIL", "settings", problem)
    if not problems:
        _report("ok", "settings", "every value is usable")
    passed = [not problems, _check("database", partial(_database, settings))]
    if args.offline:
        _report("skip", "token", "not checked with --offline")
    else:
        passed.append(_check("token", partial(_token, settings)))
    return 0 if all(passed) else 1


def _check(subject: str, check: Callable[[], str]) -> bool:
    try:
        _report("ok", subject, check())
    except Fatal as error:
        _report("FAIL", subject, error)
        return False
    return True


def _report(verdict: str, subject: str, finding: object) -> None:
    print(f"{verdict:<5} {subject}: {finding}", flush=True)


def _database(settings: Settings) -> str:
    from bot.storage.engines.address import disk_warning, parse_address
    from bot.storage.health import examine

    address = parse_address(settings.database_url)
    if warning := disk_warning(address, os.environ):
        _report("warn", "database", warning)
    return asyncio.run(examine(address))


def _token(settings: Settings) -> str:
    from bot.ui.token_check import application_of

    application = asyncio.run(application_of(settings.require_token()))
    if application.interactions_endpoint_url:
        raise Fatal("Discord sends this application's commands to a URL. Clear its Interactions Endpoint URL.")
    return f"Discord accepts it, for the application {application.name!r}"
