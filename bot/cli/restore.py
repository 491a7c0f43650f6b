"""Replace the database with a backup, after keeping what is there in backups/."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.console import progress_line
from bot.runtime.config import load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a backup, of this version or an older one")


def run(args: argparse.Namespace) -> int:
    from bot.storage.engines.address import parse_address
    from bot.storage.restoring import restore

    target = parse_address(load_settings().database_url)
    with progress_line("Restoring") as progress:
        kept = asyncio.run(restore(args.file, target, progress))
    print(f"Restored {args.file} to {target}. You can start the bot.")
    print("Games that were live in the backup play on, but give no rating or win.")
    if kept:
        print(f"What it replaced is in {kept}.")
    return 0
