"""Signs in to Discord and stays connected."""

import asyncio
import logging
import time
from contextlib import closing
from functools import partial

import aiohttp
import discord

from bot.app import open_bot
from bot.errors import Fatal
from bot.runtime.background import backoff, retry
from bot.runtime.config import TOKEN_REJECTED, Settings
from bot.runtime.tuning import calm_the_collector
from bot.storage.hosting import hosting
from bot.strategy.cache import SolutionCache
from bot.ui.connection import workarounds
from bot.ui.connection.client import Client
from bot.ui.connection.sign_ins import wait_for_sign_ins
from bot.ui.connection.token_check import MISSING_CERTIFICATES
from bot.ui.kit import discord_errors

log = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 60
_UNREACHABLE = (*discord_errors.FAILURES, discord.GatewayNotFound)
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)  # the gateway's close codes


async def serve(settings: Settings) -> None:
    """Run the bot until it is cancelled. Raises Fatal."""
    with closing(SolutionCache(settings.cache_folder)) as cache:
        connection = client = None
        try:
            async with hosting(settings), open_bot(settings, cache, time.time, time.monotonic) as client:
                calm_the_collector()
                connection = asyncio.create_task(_stay_connected(client, settings.token))
                await asyncio.shield(connection)  # it outlives the wind-down, which still has scorepads to draw
        finally:
            if connection and client:
                connection.cancel()
                await asyncio.gather(connection, client.close(), return_exceptions=True)
            log.info("Stopped")


async def _stay_connected(client: Client, token: str) -> None:
    """Sign in and run the gateway, retrying for as long as Discord is out of reach."""
    logging.getLogger("discord.shard").addFilter(_without_traceback)
    keep_trying = partial(retry, longest_wait=LONGEST_RETRY_SECONDS, on_failure=_log_failure)
    workarounds.retry_shard_launches(client, partial(keep_trying, should_retry=lambda _error: True))
    try:
        await keep_trying(partial(_connect, client, token), should_retry=lambda error: isinstance(error, _UNREACHABLE))
    except discord.LoginFailure:
        raise Fatal(TOKEN_REJECTED) from None
    except discord.ConnectionClosed as error:
        raise Fatal(_why_closed(error.code)) from None


async def _connect(client: Client, token: str) -> None:
    if client.application is None:
        try:
            await client.login(token)
        except _UNREACHABLE:
            await workarounds.discard_failed_login(client)
            raise
    await wait_for_sign_ins(client, len(client.shard_ids or range(client.shard_count or 1)), ration=True)
    await client.connect()


def _log_failure(error: Exception, wait: float) -> None:
    log.warning("Cannot reach Discord (%s). Trying again in %g s", discord_errors.describe(error), wait)
    if wait == backoff(1, LONGEST_RETRY_SECONDS) and isinstance(error, aiohttp.ClientConnectorCertificateError):
        log.warning(MISSING_CERTIFICATES)


def _without_traceback(record: logging.LogRecord) -> bool:
    """Strip the traceback from a log record, since a connection that is being retried is no bug."""
    record.exc_info = None
    return True


def _why_closed(code: int) -> str:
    if code == _BAD_TOKEN:
        return TOKEN_REJECTED
    if code in _BAD_SHARDS:
        return "Discord refused the shard settings. Raise SHARD_COUNT, or remove it and SHARD_IDS."
    return f"Discord closed the connection for good (code {code}). Start the bot again, and upgrade it if this repeats."
