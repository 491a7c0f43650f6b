"""Copy everything from one database to an empty one, on either engine."""

import argparse
import asyncio

from bot.cli.console import progress_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FROM", help="a database URL, or the path of a .db file")
    parser.add_argument("target", metavar="TO", help="the same, for a database that holds no data")


def run(args: argparse.Namespace) -> int:
    from bot.storage.engines.address import parse_address
    from bot.storage.transfer import copy_database

    source, target = parse_address(args.source, "FROM"), parse_address(args.target, "TO")
    with progress_line("Copying") as progress:
        rows = asyncio.run(copy_database(source, target, progress))
    print(f"Copied {rows:,} rows from {source} to {target}.")
    return 0
