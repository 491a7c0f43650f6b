"""Asking Discord whose token this is, without going online as the bot."""

import asyncio
import base64
from contextlib import suppress

import discord

from bot.config import TOKEN_REJECTED
from bot.errors import Fatal
from bot.ui.kit import discord_errors

PATIENCE = 20


async def application_of(token: str) -> discord.AppInfo:
    """Raises Fatal."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        try:
            await asyncio.wait_for(client.login(token), PATIENCE)
        except discord.LoginFailure:
            raise Fatal(TOKEN_REJECTED) from None
        except discord_errors.FAILURES as error:
            cure = "Check this machine's network, proxy and firewall, then https://discordstatus.com."
            raise Fatal(f"Cannot reach Discord ({discord_errors.describe(error)}). {cure}") from None
        assert client.application
        return client.application


def id_in(token: str) -> int | None:
    """A token begins with its bot's id, in base 64."""
    with suppress(ValueError):
        digits = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
        if digits.isdigit() and len(digits) >= 17:
            return int(digits)
    return None
