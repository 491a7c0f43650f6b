"""What handlers work with, and the one way into a handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

import discord

from bot.sessions.manager import Sessions
from bot.sessions.retention import Retention
from bot.sessions.reviews import Reviews
from bot.storage.store import Store
from bot.tables.requests import Refusal
from bot.ui.emojis import Gallery
from bot.ui.game import Games
from bot.ui.limits import Throttle
from bot.ui.publishing.publisher import Publisher
from bot.ui.reply import Reply

P = ParamSpec("P")


@dataclass(frozen=True, slots=True)
class Services:
    games: Games
    store: Store
    sessions: Sessions
    reviews: Reviews
    retention: Retention
    publisher: Publisher
    gallery: Gallery
    throttle: Throttle
    now: Callable[[], float]

    async def serve(
        self,
        interaction: discord.Interaction,
        handler: Callable[Concatenate["Services", Reply, P], Awaitable[None]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        async with Reply(interaction) as reply:
            self.admit(reply)
            await handler(self, reply, *args, **kwargs)

    def admit(self, reply: Reply) -> None:
        if not reply.guild_id:
            raise Refusal("I only play in servers.")
        self.throttle.admit(reply.user_id)
