"""Signing in to Discord and staying there."""

import asyncio
import itertools
import logging
import os
import sys
import time
from contextlib import closing
from typing import Any

import aiohttp
import discord

from bot.app import open_bot
from bot.errors import Fatal
from bot.runtime.background import backoff
from bot.runtime.config import TOKEN_REJECTED, Settings
from bot.runtime.tuning import calm_the_collector
from bot.storage.engines.address import disk_warning, parse_address
from bot.strategy.cache import SolutionCache
from bot.ui.connection.client import Client
from bot.ui.connection.token_check import MISSING_CERTIFICATES
from bot.ui.kit import discord_errors

log = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 60
_BAD_TOKEN, _BAD_SHARDS = 4004, (4010, 4011)  # the gateway's close codes


async def serve(settings: Settings) -> None:
    """Until cancelled. Raises Fatal."""
    if warning := disk_warning(parse_address(settings.database_url), os.environ):
        log.warning(warning)
    with closing(SolutionCache(settings.cache_folder)) as cache:
        connection = client = None
        try:
            async with open_bot(settings, cache, time.time) as client:
                calm_the_collector()
                connection = asyncio.create_task(_stay_connected(client, settings.token))
                await asyncio.shield(connection)  # it outlives the wind-down, which still has scorepads to draw
        finally:
            if connection and client:
                connection.cancel()
                await asyncio.gather(connection, client.close(), return_exceptions=True)
            log.info("Stopped")


async def _stay_connected(client: Client, token: str) -> None:
    logging.getLogger("discord.shard").addFilter(_without_traceback)
    _back_off_at_the_gateway(client)
    for failures in itertools.count(1):
        try:
            if client.application is None:
                await client.login(token)
            await client.connect()
        except discord.LoginFailure:
            raise Fatal(TOKEN_REJECTED) from None
        except discord.ConnectionClosed as error:
            raise Fatal(_why_closed(error.code)) from None
        except (*discord_errors.FAILURES, discord.GatewayNotFound) as error:
            if client.application is None:
                await client.http.close()  # each login opens a session of its own, and closing one ends its connector
                client.http.connector = discord.utils.MISSING
            await _wait_after(error, failures)
        else:
            return


def _back_off_at_the_gateway(client: Client) -> None:
    """discord.py retries a shard's first connection by calling itself every 5 s, until the stack overflows."""
    launch = client.launch_shard
    launched: set[int] = set()

    async def keep_trying(gateway: Any, shard_id: int, *, initial: bool = False) -> None:
        if shard_id in launched and (failure := sys.exception()):
            raise failure  # this is that call, so unwind to the loop below
        launched.add(shard_id)
        for failures in itertools.count(1):
            try:
                await launch(gateway, shard_id, initial=initial)
            except Exception as error:  # noqa: BLE001 - discord.py would have retried any of them
                await _wait_after(error, failures)
            else:
                return

    client.launch_shard = keep_trying  # type: ignore[method-assign]


async def _wait_after(error: Exception, failures: int) -> None:
    wait = backoff(failures, LONGEST_RETRY_SECONDS)
    log.warning("Cannot reach Discord (%s). Trying again in %g s", discord_errors.describe(error), wait)
    if failures == 1 and isinstance(error, aiohttp.ClientConnectorCertificateError):
        log.warning(MISSING_CERTIFICATES)
    await asyncio.sleep(wait)


def _without_traceback(record: logging.LogRecord) -> bool:
    """A connection that is being retried is no bug, so its line needs no stack."""
    record.exc_info = None
    return True


def _why_closed(code: int) -> str:
    if code == _BAD_TOKEN:
        return TOKEN_REJECTED
    if code in _BAD_SHARDS:
        return "Discord refused the shard settings. Raise SHARD_COUNT, or remove it and SHARD_IDS."
    return f"Discord closed the connection for good (code {code}). Start the bot again, and upgrade it if this repeats."
