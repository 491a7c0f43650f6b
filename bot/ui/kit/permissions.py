"""What the bot needs to be allowed."""

import discord

from bot.tables.requests import Refusal
from bot.words import Message, _, listed

# Translators: name each permission as Discord's own settings do.
_ANYWHERE: dict[str, str] = {"view_channel": Message("View Channel"), "embed_links": Message("Embed Links")}
IN_A_CHANNEL = _ANYWHERE | {"send_messages": Message("Send Messages")}
IN_A_THREAD = _ANYWHERE | {"send_messages_in_threads": Message("Send Messages in Threads")}
TO_OPEN_A_THREAD = IN_A_THREAD | {"create_public_threads": Message("Create Public Threads")}


def require(granted: discord.Permissions, needed: dict[str, str]) -> None:
    """Raises a Refusal that names what is missing."""
    missing = [f"**{name}**" for flag, name in needed.items() if not (granted.administrator or getattr(granted, flag))]
    if missing:
        names = listed(missing, "unit-short")
        raise Refusal(
            _("I can't run a game here without {permissions}. Ask a server admin to allow that.", permissions=names)
        )


def invite_link(application_id: int) -> str:
    # Files go out only in answers to interactions, which need no permission.
    permissions = discord.Permissions(**dict.fromkeys(IN_A_CHANNEL | TO_OPEN_A_THREAD, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)
