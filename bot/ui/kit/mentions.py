"""Mentions in a message's content. Names are escaped, so every mention there is the bot's own.

One that is not allowed shows as a raw id to clients that have not cached the person. So each is allowed, and it is
the edit or the silent post that keeps it from notifying.
"""

import re
from collections.abc import Collection
from typing import Any

import discord

from bot.ui.kit.screen import Screen

_MENTION = re.compile(r"<@(\d+)>")


def mentioned(screen: Screen) -> set[int]:
    """Return the users whom a screen's content mentions."""
    return set(map(int, _MENTION.findall(screen.content)))


def edit_mentions(screen: Screen) -> dict[str, Any]:
    """Return the keyword arguments that let an edit show its mentions. An edit never notifies."""
    return _allowing(mentioned(screen))


def post_mentions(screen: Screen, pings: Collection[int], role_id: int | None = None) -> dict[str, Any]:
    """Return the keyword arguments for a new message that notifies `pings`, the role if any, and nobody else."""
    if role_id:
        users, roles = [discord.Object(user_id) for user_id in pings], [discord.Object(role_id)]
        return {"allowed_mentions": discord.AllowedMentions(everyone=False, users=users, roles=roles)}
    if pings:
        return _allowing(pings)
    allowed = edit_mentions(screen)
    return allowed | {"silent": True} if allowed else {}


def _allowing(user_ids: Collection[int]) -> dict[str, Any]:
    users = [discord.Object(user_id) for user_id in user_ids]
    return {"allowed_mentions": discord.AllowedMentions(users=users)} if users else {}
