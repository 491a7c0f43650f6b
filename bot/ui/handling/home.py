"""Checks what the bot can do in a server's home channel.

The checks read discord.py's cache, so what a lost permission paused goes on by itself once that is given back.
"""

import discord

from bot.storage.posts import Post
from bot.tables.schedule import Home
from bot.ui.handling.services import Services
from bot.ui.kit import permissions
from bot.words import _, listed


def home_channel(client: discord.Client, home: Home) -> discord.TextChannel | None:
    guild = client.get_guild(home.guild_id)
    channel = guild and guild.get_channel(home.channel_id)
    return channel if isinstance(channel, discord.TextChannel) else None


def obstacle(client: discord.Client, home: Home, *, threads: bool = False) -> str:
    """Say why the bot cannot post in a home, or open `threads` there, and what to do. Return "" if it can."""
    if (channel := home_channel(client, home)) is None:
        return _("The home channel is gone. Choose another with `/settings home`.")
    if threads and channel.is_news():
        return _("Each match needs a thread, and I can't make those here. Use an ordinary text channel.")
    needed = permissions.FOR_A_TOURNAMENT if threads else permissions.IN_A_CHANNEL
    if missing := permissions.missing_in(channel, needed):
        return _(
            "I need {permissions} in {channel}. Allow that for me under Edit Channel, Permissions.",
            permissions=listed(missing),
            channel=channel.mention,
        )
    return ""


def is_unavailable(client: discord.Client, guild_id: int) -> bool:
    """Return whether Discord has an outage in a server, during which nothing is known of its channels."""
    guild = client.get_guild(guild_id)
    return guild is not None and guild.unavailable


def role_to_ping(client: discord.Client, home: Home) -> int | None:
    """Return the id of the home's role, if it still exists and the bot may mention it."""
    channel = home_channel(client, home)
    role = channel and channel.guild.get_role(home.role_id or 0)
    if channel and role and (role.mentionable or channel.permissions_for(channel.guild.me).mention_everyone):
        return role.id
    return None


def warnings(client: discord.Client, home: Home) -> list[str]:
    """Tell an organiser of whatever keeps a home from working in full."""
    if reason := obstacle(client, home):
        return [paused(reason)]
    found = []
    if home.refused:
        found.append(_("⚠️ Discord refused one of my posts in the home channel. Check my permissions and AutoMod."))
    if home.role_id and not role_to_ping(client, home):
        found.append(_("⚠️ I can't ping the role. In its settings, allow anyone to mention it, or choose another."))
    return found


def paused(reason: str) -> str:
    return _("⏸️ Paused. {reason}", reason=reason)


async def note_refusal(services: Services, post: Post, _error: discord.HTTPException) -> bool:
    """Store that Discord refused a post, for organisers to see until the next morning. Return False: it is dropped."""
    await services.store.homes.update(post.guild_id, refused=True)
    return False
