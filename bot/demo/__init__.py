"""Runs the real bot in a simulated server, shown in a browser. No other package imports simcord."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.app import open_bot
from bot.demo.patches import patch, waiting_for_no_timer_beyond
from bot.errors import Fatal
from bot.runtime.config import Settings
from bot.strategy.cache import SolutionCache
from bot.ui.art import pictures
from bot.ui.connection.client import Client
from bot.ui.kit.screen import Screen

PEOPLE = ("Ann", "Bob", "Cleo", "Dev")  # the first is the server's admin
STARTUP_SECONDS = 60
ANSWER_SECONDS = 30  # the page reports an action as failed after this long
# simcord shows nothing until timers shorter than this have run, and each of a computer's moves should be seen.
SETTLE_SECONDS = 0.2
POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Demo:
    """Holds a running demo's simcord objects: the environment, its channel and people, and the web preview."""

    env: Any
    channel: Any
    people: Sequence[Any]
    preview: Any

    async def post(self, screen: Screen) -> discord.Message:
        """Send a screen to the channel as the bot."""
        channel: discord.PartialMessageable = self.env.bot.get_partial_messageable(self.channel.id)
        return await channel.send(**screen.as_message())

    async def keep_live(self) -> None:
        """Refresh the page whenever a timer, a computer or another tab changes something, until it closes."""
        closed = asyncio.ensure_future(self.preview.wait_closed())
        shown = len(self.env.http_requests)
        try:
            while not closed.done():
                await asyncio.wait([closed], timeout=POLL_SECONDS)
                _catch_up_with_real_time(self.env)
                if (requests := len(self.env.http_requests)) > shown:
                    with suppress(simcord.SetupError, TimeoutError):
                        await self.preview.refresh()
                        shown = requests
        finally:
            closed.cancel()


@asynccontextmanager
async def open_demo(settings: Settings, port: int | None = None, names: Sequence[str] = PEOPLE) -> AsyncIterator[Demo]:
    """Start the bot on a temporary database, and serve its simulated server.

    The token, database and shards in `settings` are ignored, so the demo never touches a real bot's data.
    """
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="trotter-demo-"))
        cache = stack.enter_context(closing(SolutionCache(settings.cache_folder)))
        database = f"sqlite:///{Path(folder, 'demo.db')}"
        own = replace(settings, token="", database_url=database, shard_count=1, shard_ids=None)
        stack.enter_context(waiting_for_no_timer_beyond(SETTLE_SECONDS))
        client = await stack.enter_async_context(open_bot(own, cache))
        env = await stack.enter_async_context(simcord.run(client, settle_timeout=STARTUP_SECONDS, check_errors=False))
        channel, people = await _create_server(env, names)
        preview = env.preview(channel, viewers=people, layout="channel", assets=_assets(client), port=port)
        patch(preview)
        try:
            await stack.enter_async_context(preview)
        except (OSError, simcord.SetupError) as error:
            raise Fatal(f"The demo cannot be served: {error}. If the port is taken, choose another.") from None
        yield Demo(env, channel, people, preview)


async def _create_server(env: Any, names: Sequence[str]) -> tuple[Any, list[Any]]:
    """Create the simulated server, and return its channel and its people."""
    _catch_up_with_real_time(env)
    bot = env.backend.bot_user
    bot.name, bot.avatar = "Trotter", "pig"
    env.backend.cdn._blobs[f"{CDN_BASE}/avatars/{bot.id}/{bot.avatar}.png"] = pictures()["pig_trotter"]
    guild = env.create_guild("Game night")
    channel = guild.create_text_channel("games", topic="Type /help for every command")
    admin = guild.create_role("Admin", permissions=discord.Permissions(administrator=True))
    people = [guild.add_member(env.create_user(name), roles=[admin] if name == names[0] else []) for name in names]
    await env.settle()
    env.settle_timeout = ANSWER_SECONDS
    return channel, people


def _catch_up_with_real_time(env: Any) -> None:
    """Advance simcord's clock, which otherwise stands still between timers, to the present."""
    env.backend.advance_clock(max(0.0, time.time() - env.now().timestamp()))


def _assets(client: Client) -> dict[str, tuple[str, bytes]]:
    """Return the emojis' images by URL for the preview, since simcord drops those that are uploaded."""
    return {
        address: (f"{stem}.png", pictures()[stem])
        for stem, url in client.services.gallery.urls.items()
        for address in (url, url.replace(discord.Asset.BASE, CDN_BASE))
    }
