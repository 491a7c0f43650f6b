"""Print the links that add the bot to a server, with just the permissions it needs, and to your own account."""

import argparse
import asyncio
import sys

from bot.runtime.config import load_settings
from bot.runtime.logs import start_logging


def configure(parser: argparse.ArgumentParser) -> None:
    """Add no arguments, since the command needs only DISCORD_TOKEN."""


def run(args: argparse.Namespace) -> int:
    token = load_settings().require_token()
    start_logging("ERROR", token)
    from bot.ui.connection.install import user_install_link
    from bot.ui.connection.token_check import application_of, id_in
    from bot.ui.kit.permissions import invite_link

    application_id = id_in(token) or asyncio.run(application_of(token)).id
    # Standard output is the server's link alone, since scripts read it.
    print("To add the bot to a server:", file=sys.stderr, flush=True)
    print(invite_link(application_id), flush=True)
    print("\nTo add the games to your own account, for DMs (`doctor` says whether this is on):", file=sys.stderr)
    print(user_install_link(application_id), file=sys.stderr)
    return 0
