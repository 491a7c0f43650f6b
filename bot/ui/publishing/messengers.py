"""The two ways to reach a message: through an interaction, or with the bot token."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

import discord

from bot.ui.kit.mentions import edit_mentions, post_mentions
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen

TOKEN_SECONDS = 14 * 60  # an interaction's token lasts 15 minutes


class Messenger(Protocol):
    async def edit(self, message_id: int, screen: Screen) -> None: ...

    async def post(self, screen: Screen, pings: Collection[int], nonce: str) -> int:
        """Post a screen, and return the new message's id."""


class ByInteraction(NamedTuple):
    """Writes through an interaction, outside the bot's rate limit, but only to the message that it belongs to."""

    reply: Reply
    expires_at: float

    async def edit(self, message_id: int, screen: Screen) -> None:
        await self.reply.edit(screen)

    async def post(self, screen: Screen, pings: Collection[int], nonce: str) -> int:
        return await self.reply.post(screen, pings)


class ByBotToken(NamedTuple):
    """Writes to any message of a channel, within the bot's rate limit."""

    channel: discord.PartialMessageable

    async def edit(self, message_id: int, screen: Screen) -> None:
        await self.channel.get_partial_message(message_id).edit(**screen.as_edit(), **edit_mentions(screen))

    async def post(self, screen: Screen, pings: Collection[int], nonce: str) -> int:
        """Post a screen and return its id. Discord answers a repeat of the same nonce with the first message."""
        message = screen.as_message() | post_mentions(screen, pings)
        message["silent"] = not pings
        return (await self.channel.send(**message, nonce=nonce)).id

    async def delete(self, message_id: int) -> None:
        await self.channel.get_partial_message(message_id).delete()
