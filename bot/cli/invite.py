"""Print the link that adds the bot to a server, with just the permissions it needs."""

import argparse
import asyncio

from bot.config import load_settings
from bot.logs import start_logging


def configure(parser: argparse.ArgumentParser) -> None:
    """It needs only DISCORD_TOKEN."""


def run(args: argparse.Namespace) -> int:
    token = load_settings().require_token()
    start_logging("ERROR", token)
    from bot.ui.kit.permissions import invite_link
    from bot.ui.token_check import application_of, id_in

    print(invite_link(id_in(token) or asyncio.run(application_of(token)).id))
    return 0
