"""Write a consistent copy of the database to a new SQLite file, while games run."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.console import progress_line
from bot.runtime.config import load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the file to create")


def run(args: argparse.Namespace) -> int:
    from bot.storage.engines.address import parse_address
    from bot.storage.transfer import back_up

    source = parse_address(load_settings().database_url)
    with progress_line("Copying") as progress:
        asyncio.run(back_up(source, args.file, progress))
    print(f"Backed up {source} to {args.file}. Keep it private: it holds names and the secrets of live games.")
    return 0
