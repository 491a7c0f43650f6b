"""Workarounds for faults of discord.py. Only this module touches its internals, for which its version is pinned."""

import logging
import re
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import aiohttp
import discord
from discord.gateway import DiscordWebSocket, KeepAliveHandler

log = logging.getLogger(__name__)

GOODBYE_SECONDS = 1
STAMP_LAG_SECONDS = 0.25  # discord.py's thread can note a heartbeat as sent only after its answer has come
RESUMABLE = 4000  # the close code after which discord.py resumes the session
_NEW_THREAD = re.compile(r"/channels/\d+/threads$")  # one that hangs from a message cannot be made twice

KeepTrying = Callable[[Callable[[], Awaitable[None]]], Awaitable[None]]


def notice_lost_servers(client: discord.AutoShardedClient) -> None:
    """Report the servers that removed the bot between two sessions, which discord.py keeps without a word."""
    parsers = client._connection.parsers
    parse_ready = parsers["READY"]

    def ready(data: Any) -> None:
        shard_id, present = data["shard"][0], {int(guild["id"]) for guild in data["guilds"]}
        for guild in list(client.guilds):
            if guild.shard_id == shard_id and guild.id not in present:
                parsers["GUILD_DELETE"]({"id": guild.id})
        parse_ready(data)

    parsers["READY"] = ready


def survive_unparsable_events(client: discord.Client) -> None:
    """Log an event that discord.py cannot parse, and go on. It would end the process."""
    parsers = client._connection.parsers

    def parse_or_log(event: str, parse: Callable[[Any], None], data: Any) -> None:
        try:
            parse(data)
        except Exception:
            log.exception("Discord sent a %s event that discord.py cannot read, so it was skipped", event)

    # Without READY there is no session, so that one has to fail.
    parsers.update({event: partial(parse_or_log, event, parse) for event, parse in parsers.items() if event != "READY"})


def retry_shard_launches(client: discord.AutoShardedClient, keep_trying: KeepTrying) -> None:
    """Retry a shard's first connection with `keep_trying`. discord.py would call itself until the stack overflows."""
    launch = client.launch_shard
    launched: set[int] = set()

    async def launch_shard(gateway: Any, shard_id: int, *, initial: bool = False) -> None:
        if shard_id in launched and (failure := sys.exception()):
            raise failure  # this is discord.py's own retry, so unwind to ours
        launched.add(shard_id)
        await keep_trying(partial(launch, gateway, shard_id, initial=initial))

    client.launch_shard = launch_shard  # type: ignore[method-assign]


async def discard_failed_login(client: discord.Client) -> None:
    """Close the HTTP session of a login that failed. discord.py leaks it, or reuses its closed connector."""
    await client.http.close()
    client.http.connector = discord.utils.MISSING


def ask_for_threads_once() -> aiohttp.TraceConfig:
    """Return an `http_trace` that keeps discord.py from repeating a request for a new thread.

    It repeats any request after a 5xx or a reset connection. But the first may have made the thread all the same, and
    Discord takes no nonce for one. The caller gets an error instead, and can look for the thread before it tries again.
    """

    async def after_an_answer(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        if request.response.status >= 500 and _NEW_THREAD.search(request.url.path):
            request.response.release()
            raise aiohttp.ClientError(f"Discord answered {request.response.status}")

    async def after_an_error(_session: object, _context: object, request: aiohttp.TraceRequestExceptionParams) -> None:
        if isinstance(request.exception, OSError) and _NEW_THREAD.search(request.url.path):
            raise aiohttp.ClientError("the connection failed")

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(after_an_answer)
    trace.on_request_exception.append(after_an_error)
    return trace


class Connection(NamedTuple):
    """A shard's WebSocket. discord.py takes over a minute to notice that one is dead, and offers no way to ask."""

    keep_alive: KeepAliveHandler

    @property
    def silent_for(self) -> float:
        """The seconds since Discord last sent anything."""
        return time.perf_counter() - self.keep_alive._last_recv

    @property
    def last_answer(self) -> float:
        """When Discord last answered a heartbeat. It serves only to see that another answer has come."""
        return self.keep_alive._last_ack

    @property
    def unanswered_for(self) -> float | None:
        """The seconds since the latest heartbeat was sent, or None if it has been answered."""
        sent = self.keep_alive._last_send
        return time.perf_counter() - sent if sent > self.last_answer + STAMP_LAG_SECONDS else None

    async def send_heartbeat(self) -> None:
        await self.keep_alive.ws.send_heartbeat(self.keep_alive.beat())

    def close_quickly(self) -> None:
        """Shorten the 30 s for which closing this connection waits for an answer, which a dead one never gives."""
        self.keep_alive.ws.socket._timeout = aiohttp.ClientWSTimeout(ws_close=GOODBYE_SECONDS)

    async def reconnect(self) -> None:
        await self.keep_alive.ws.close(RESUMABLE)


def connection_of(client: discord.AutoShardedClient, shard_id: int) -> Connection | None:
    """Return a shard's connection, or None while it has none."""
    shard = client.get_shard(shard_id)
    socket = shard._parent.ws if shard else None
    return Connection(socket._keep_alive) if isinstance(socket, DiscordWebSocket) and socket._keep_alive else None
