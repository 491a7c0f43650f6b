"""Lists a server's live tables, for `/games` and for `status` in a channel whose games are in threads."""

from contextlib import suppress

import discord

from bot.games.versions import for_rules
from bot.sessions.manager import Gone
from bot.tables.refusals import Refusal
from bot.tables.seating import is_host
from bot.tables.table import Table
from bot.ui.features.play.table_list import Listed, Scope, table_list
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, message_link
from bot.words import _


async def games(services: Services, reply: Reply, everyone: bool = False) -> None:
    await reply.tell(await _page(services, reply, Scope.EVERYONE if everyone else Scope.OWN, 0))


async def turn_page(services: Services, reply: Reply, scope: Scope, page: int) -> None:
    await reply.edit(await _page(services, reply, scope, page))


async def list_threads(services: Services, reply: Reply) -> bool:
    """List the tables in this channel's threads. Return False if there is none."""
    if tables := await _find(services, reply, Scope.THREADS):
        await reply.tell(table_list(tables, reply.user_id, Scope.THREADS, 0))
    return bool(tables)


async def _page(services: Services, reply: Reply, scope: Scope, page: int) -> Screen:
    if scope is Scope.EVERYONE and not reply.may("manage_messages"):
        raise Refusal(_("Listing everyone's tables needs Manage Messages. `/games` alone lists yours."))
    return table_list(await _find(services, reply, scope), reply.user_id, scope, page)


async def _find(services: Services, reply: Reply, scope: Scope) -> list[Listed]:
    """Return the live tables in a scope, leaving out other people's in channels that the asker cannot see."""
    directory, found = services.store.directory, []
    ids = set((await directory.live_in_guild(reply.guild_id)).values())
    if scope is Scope.OWN:
        ids.intersection_update(await directory.live_with_player(reply.user_id))
    for game_id in ids:
        with suppress(Gone):
            update = await services.sessions.look(game_id)
            if update.table.live and _belongs(update.table, reply, scope):
                setup = update.table.setup
                link = services.publisher.link(game_id) or message_link(setup.guild_id, setup.channel_id)
                found.append(Listed(update, for_rules(services.games, setup.rules), link))
    return found


def _belongs(table: Table, reply: Reply, scope: Scope) -> bool:
    own = table.expects(reply.user_id) or is_host(table, reply.user_id)
    if scope is Scope.OWN:
        return own
    guild, member = reply.interaction.client.get_guild(reply.guild_id), reply.interaction.user
    if guild is None or not isinstance(member, discord.Member):
        return False
    # An archived thread is not cached, but one that was opened for games is as visible as its channel.
    place = guild.get_channel_or_thread(table.setup.channel_id) or guild.get_channel(table.setup.parent_id or 0)
    thread = place if isinstance(place, discord.Thread) else None
    if scope is Scope.THREADS and reply.channel_id != (thread.parent_id if thread else table.setup.parent_id):
        return False
    if own or place is None or (thread and thread.parent is None):
        return own or reply.may("administrator")
    granted = place.permissions_for(member)
    return granted.view_channel and (granted.manage_threads or not (thread and thread.is_private()))
