"""The objects that handlers work with, and the wrapper that every command runs in."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

import discord

from bot.games.versions import Versioned
from bot.runtime.config import Settings
from bot.services.jobs import JobRunner
from bot.services.names import Names
from bot.services.puzzles import Puzzles
from bot.services.retention import Retention
from bot.services.reviews import Reviews
from bot.sessions.manager import Gone, Sessions
from bot.storage.store import Store
from bot.tables.results import Update
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.limits import Throttle
from bot.ui.kit.reply import Reply
from bot.ui.presenters.game_kind import GameKind
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.posts import Poster
from bot.ui.publishing.publisher import Publisher

P = ParamSpec("P")

NAME_SECONDS = 0.25  # that a command waits for the asker's new name to be stored, so that its answer has it


@dataclass(frozen=True)
class Services:
    client: discord.Client
    settings: Settings
    games: Versioned[GameKind]
    store: Store
    sessions: Sessions
    reviews: Reviews
    retention: Retention
    publisher: Publisher
    gallery: Gallery
    throttle: Throttle
    names: Names
    puzzles: Puzzles
    jobs: JobRunner
    poster: Poster
    pacer: Pacer
    now: Callable[[], float]  # the wall clock, for times that are stored or shown
    monotonic: Callable[[], float]  # for durations, since the wall clock can be set

    async def serve(
        self,
        interaction: discord.Interaction,
        handler: Callable[Concatenate["Services", Reply, P], Awaitable[None]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Run a command's handler inside a Reply, after the rate limit."""
        async with Reply(interaction) as reply:
            self.admit(reply)
            if storing := self.note_name(reply):
                await asyncio.wait([storing], timeout=NAME_SECONDS)
            await handler(self, reply, *args, **kwargs)

    def admit(self, reply: Reply) -> None:
        """Count a command against the person's rate limit. Raises Refusal."""
        self.throttle.admit(reply.user_id)

    def note_name(self, reply: Reply) -> asyncio.Task[None] | None:
        """Store the person's display name in the background, if it may have changed."""
        return self.names.saw(reply.guild_id, reply.person) if reply.guild_id else None

    async def shared_language(self, reply: Reply) -> str:
        """Return the language for a message that others see too."""
        chosen = (await self.store.servers.preferences(reply.guild_id)).language if reply.guild_id else None
        return chosen or reply.language


async def live_game(services: Services, channel_id: int) -> Update | None:
    """Return the latest update of the channel's live game, if it has one."""
    if game_id := await services.store.directory.live_in_channel(channel_id):
        with suppress(Gone):
            return await services.sessions.look(game_id)
    return None
