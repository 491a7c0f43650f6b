"""The two ways to reach a message: through an interaction, or with the bot token."""

import hashlib
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple, Protocol

import discord

from bot.ui.kit import discord_errors
from bot.ui.kit.mentions import edit_mentions, post_mentions
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen

TOKEN_SECONDS = 14 * 60  # an interaction's token lasts 15 minutes
NONCES = 5  # for one post, since that of a message that was deleted is refused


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

    async def post(self, screen: Screen, pings: Collection[int], nonce: str, *, role_id: int | None = None) -> int:
        """Post a screen and return its id. Discord answers a repeat of the same nonce with the first message."""
        message = screen.as_message() | post_mentions(screen, pings, role_id)
        message["silent"] = not (pings or role_id)
        return (await self.channel.send(**message, nonce=nonce)).id

    async def delete(self, message_id: int) -> None:
        await self.channel.get_partial_message(message_id).delete()


async def with_nonce(identity: str, post: Callable[[str], Awaitable[int]]) -> int:
    """Call `post` with a nonce made from `identity`, so that Discord drops a repeat, and return the message's id.

    Discord refuses the nonce of a message that has been deleted, and then another is tried.
    """
    *first, last = (hashlib.sha256(f"{identity}:{attempt}".encode()).hexdigest()[:24] for attempt in range(NONCES))
    for nonce in first:
        try:
            return await post(nonce)
        except discord.HTTPException as error:
            if not discord_errors.message_is_gone(error):
                raise
    return await post(last)
