"""Asks Discord about a token and its application, without going online as the bot."""

import asyncio
import base64
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
import discord

from bot.errors import Fatal
from bot.runtime.config import TOKEN_REJECTED
from bot.ui.kit import discord_errors

PATIENCE = 20
MISSING_CERTIFICATES = (
    "This Python does not trust Discord's certificate, so its root certificates are probably missing. On macOS, run "
    "Install Certificates.command in Python's folder under Applications. On Linux, install ca-certificates. Behind a "
    "proxy that inspects traffic, set SSL_CERT_FILE to the proxy's certificate."
)


class SignIn(NamedTuple):
    """What Discord's answers to a token show."""

    application: discord.AppInfo
    clock_ahead: float | None  # seconds by which this machine's clock is ahead of Discord's, if Discord gave the time


async def sign_in(token: str) -> SignIn:
    """Fetch the application that a token belongs to, and compare the clocks. Raises Fatal."""
    differences = []

    async def compare_clocks(_session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        with suppress(KeyError, ValueError):
            differences.append(time.time() - parsedate_to_datetime(end.response.headers["Date"]).timestamp())

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(compare_clocks)
    async with _signed_in(token, trace) as client:
        assert client.application
        return SignIn(client.application, min(differences, default=None))  # the answer that was least delayed


async def application_of(token: str) -> discord.AppInfo:
    """Fetch the application that a token belongs to. Raises Fatal."""
    return (await sign_in(token)).application


async def clear_server_commands(token: str, guild_id: int) -> list[str]:
    """Delete the commands that another program left in a server, and return their names. Ours are global."""
    async with _signed_in(token) as client:
        tree, server = discord.app_commands.CommandTree(client), discord.Object(guild_id)
        try:
            names = [command.name for command in await tree.fetch_commands(guild=server)]
            await tree.sync(guild=server)  # this tree is empty
        except (discord.Forbidden, discord.NotFound):
            raise Fatal(f"The application is not in a server with the id {guild_id}. Copy it from the log.") from None
        return names


@asynccontextmanager
async def _signed_in(token: str, trace: aiohttp.TraceConfig | None = None) -> AsyncIterator[discord.Client]:
    async with discord.Client(intents=discord.Intents.none(), http_trace=trace or aiohttp.TraceConfig()) as client:
        try:
            async with asyncio.timeout(PATIENCE):
                await client.login(token)
                yield client
        except discord.LoginFailure:
            raise Fatal(TOKEN_REJECTED) from None
        except aiohttp.ClientConnectorCertificateError:
            raise Fatal(MISSING_CERTIFICATES) from None
        except discord_errors.FAILURES as error:
            cure = "Check this machine's network, proxy and firewall, then https://discordstatus.com."
            raise Fatal(f"Cannot reach Discord ({discord_errors.describe(error)}). {cure}") from None


def id_in(token: str) -> int | None:
    """Return the bot's id, which a token begins with in base 64, or None if this one does not."""
    with suppress(ValueError):
        digits = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
        if digits.isdigit() and len(digits) >= 17:
            return int(digits)
    return None
