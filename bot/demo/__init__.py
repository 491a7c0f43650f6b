"""Runs the real bot in a simulated server, shown in a browser. No other package imports simcord."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace
from pathlib import Path

from bot.app import open_bot
from bot.demo.simulation import Demo, PausedEnv, RealTimeEnv, wait_until
from bot.runtime.config import Settings
from bot.strategy.cache import SolutionCache
from bot.ui.art import pictures

__all__ = ["PEOPLE", "Demo", "open_demo"]

PEOPLE = ("Ann", "Bob", "Cleo", "Dev")  # the first is the server's admin
STARTUP_SECONDS = 120


@asynccontextmanager
async def open_demo(settings: Settings, names: Sequence[str] = PEOPLE, *, paused: bool = False) -> AsyncIterator[Demo]:
    """Start the bot on a temporary database, in a simulated server. If `paused`, time passes only when told to.

    The token, database and shards in `settings` are ignored, so the demo never touches a real bot's data.
    """
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="trotter-demo-"))
        cache = stack.enter_context(closing(SolutionCache(settings.cache_folder)))
        database = f"sqlite:///{Path(folder, 'demo.db')}"
        own = replace(settings, token="", database_url=database, shard_count=1, shard_ids=None)
        client = await stack.enter_async_context(open_bot(own, cache))
        env = PausedEnv(client) if paused else RealTimeEnv(client)
        await env.start()
        stack.push_async_callback(env.shutdown)
        stack.enter_context(env.time_context())
        if not paused:  # while the simulator is still there to take the last requests
            stack.push_async_callback(client.wind_down)
        demo = Demo(env, names)
        await env.settle()

        def is_ready() -> bool:
            has_pictures = len(client.services.gallery.urls) == len(pictures())
            return has_pictures and bool(client.guilds and demo.people[0].available_commands(demo.channel))

        await wait_until(is_ready, STARTUP_SECONDS)
        yield demo
