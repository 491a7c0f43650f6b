"""The permissions that the bot needs, and the checks for them."""

import discord

from bot.tables.refusals import Refusal
from bot.words import Message, _, listed

# Translators: name each permission as Discord's own settings do.
_ANYWHERE: dict[str, str] = {"view_channel": Message("View Channel"), "embed_links": Message("Embed Links")}
IN_A_CHANNEL = _ANYWHERE | {"send_messages": Message("Send Messages")}
IN_A_THREAD = _ANYWHERE | {"send_messages_in_threads": Message("Send Messages in Threads")}
TO_OPEN_A_THREAD = IN_A_THREAD | {"create_public_threads": Message("Create Public Threads")}
IN_A_VOICE_CHANNEL = IN_A_CHANNEL | {"connect": Message("Connect")}  # its chat is closed to those who may not
FOR_A_TOURNAMENT = IN_A_CHANNEL | TO_OPEN_A_THREAD


def require_reach(interaction: discord.Interaction, *, opening_a_thread: bool) -> None:
    """Raise a Refusal that says what to change, if the bot could not keep a scorepad in this channel."""
    channel, granted = interaction.channel, interaction.app_permissions
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    if guild is None:
        link = invite_link(interaction.application_id)
        raise Refusal(_("This server has my commands, but not me. Ask an admin to add me with <{link}>", link=link))
    if not isinstance(channel, discord.Thread):
        voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
        require(granted, TO_OPEN_A_THREAD if opening_a_thread else IN_A_VOICE_CHANNEL if voice else IN_A_CHANNEL)
        return
    if channel.locked:
        raise Refusal(_("This thread is locked, so nobody could press my buttons. Unlock it, or play elsewhere."))
    # Discord tells the bot only of those private threads that it can post in.
    if channel.is_private() and not (guild.get_thread(channel.id) or granted.administrator or granted.manage_threads):
        raise Refusal(_("I am not in this private thread. Mention me here to add me, then try again."))
    require(granted, IN_A_THREAD)


def require_tournament_channel(interaction: discord.Interaction) -> None:
    """Raise a Refusal that says what to change, if the bot could not run a tournament in this channel."""
    channel = interaction.channel
    if not isinstance(channel, discord.TextChannel) or channel.is_news():
        raise Refusal(_("Each match needs a thread, and I can't make those here. Use an ordinary text channel."))
    require(interaction.app_permissions, FOR_A_TOURNAMENT)
    require_reach(interaction, opening_a_thread=True)


def missing_in(channel: discord.abc.GuildChannel, needed: dict[str, str]) -> list[str]:
    """Return the names, in bold, of the needed permissions that the bot lacks in a channel."""
    return missing(channel.permissions_for(channel.guild.me), needed)


def missing(granted: discord.Permissions, needed: dict[str, str]) -> list[str]:
    """Return the names, in bold, of the needed permissions that are not granted."""
    return [f"**{name}**" for flag, name in needed.items() if not (granted.administrator or getattr(granted, flag))]


def require(granted: discord.Permissions, needed: dict[str, str]) -> None:
    """Raise a Refusal that names the permissions that are missing."""
    if lacking := missing(granted, needed):
        names = listed(lacking)
        raise Refusal(
            _("I can't run a game here without {permissions}. Ask a server admin to allow that.", permissions=names)
        )


def invite_link(application_id: int) -> str:
    # Only a tournament's picture needs Attach Files. Other files go out in answers to interactions, which need none.
    permissions = discord.Permissions(**dict.fromkeys(FOR_A_TOURNAMENT, True), attach_files=True)
    return discord.utils.oauth_url(application_id, permissions=permissions)
