"""Opening a table: `start` and Rematch."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import discord

from bot.games.dice import new_secret
from bot.storage.engines.database import Conflict
from bot.tables.levels import Level
from bot.tables.preferences import Preferences
from bot.tables.requests import AddComputer, Join, Refusal
from bot.tables.table import Options, Setup
from bot.ui.game_kind import GameKind
from bot.ui.game_options import checked_options
from bot.ui.kit import discord_errors, permissions
from bot.ui.kit.limits import TABLES_PER_SERVER
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import NAME_WIDTH, escape, trim
from bot.ui.services import Services, live_game
from bot.words import _


async def start(services: Services, reply: Reply, game: GameKind, chosen: Mapping[str, int]) -> None:
    preferences = await services.store.servers.preferences(reply.guild_id)
    await _open(services, reply, game, checked_options(preferences, game, chosen), preferences)


async def rematch(services: Services, reply: Reply, game_id: int) -> None:
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    preferences = await services.store.servers.preferences(reply.guild_id)
    computers = [player.level for player in table.seated if player.level]
    game = services.games[table.rules.key]
    await _open(services, reply, game, table.options.carried_over(game.rules), preferences, computers)


async def _open(
    services: Services,
    reply: Reply,
    game: GameKind,
    options: Options,
    preferences: Preferences,
    computers: Sequence[Level] = (),
) -> None:
    channel = reply.interaction.channel
    parent = channel if preferences.threads and isinstance(channel, discord.TextChannel) else None
    needed = permissions.IN_A_THREAD if isinstance(channel, discord.Thread) else permissions.IN_A_CHANNEL
    permissions.require(reply.interaction.app_permissions, permissions.TO_OPEN_A_THREAD if parent else needed)
    live = await services.store.directory.live_in_guild(reply.guild_id)
    if reply.channel_id in live and not parent:
        await _refuse_if_taken(services, reply)
    if len(live) >= TABLES_PER_SERVER:
        raise Refusal(
            _(
                "This server has {limit} tables open, which is the limit. Finish or stop one first.",
                limit=TABLES_PER_SERVER,
            )
        )

    channel_id = await _open_thread(reply, parent, game) if parent else reply.channel_id
    parent_id = parent.id if parent else None
    if preferences.threads and isinstance(channel, discord.Thread):  # such as a rematch in a game's thread
        parent_id = channel.parent_id
    setup = Setup(reply.interaction.id, reply.guild_id, channel_id, game.rules, options, new_secret(), parent_id)
    seating = (AddComputer(reply.user_id, level) for level in computers)
    with services.publisher.answer_coming(setup.id):
        try:
            update = await services.sessions.open(setup, Join(reply.person), *seating)
        except Conflict:
            await _refuse_if_taken(services, reply)
            raise Refusal(_("Someone was opening a table here at the same moment. Please try again.")) from None
        if not parent:
            await services.publisher.answer_command(update, reply, new=True)


async def _refuse_if_taken(services: Services, reply: Reply) -> None:
    update = await live_game(services, reply.channel_id)
    if update is None:
        return
    table = update.table
    if table.id == reply.interaction.id:  # an overlapping process was quicker with this very request
        raise Refusal(_("Your table is open."))
    link, title = services.publisher.link(table.id), services.games[table.rules.key].presenter.title
    taken = (
        _("This channel already has a game of {game}: {link}", game=title, link=link)
        if link
        else _("This channel already has a game of {game}.", game=title)
    )
    raise Refusal(taken + "\n" + _("{command} brings its scorepad down.", command=f"`/{table.rules.key} status`"))


async def _open_thread(reply: Reply, parent: discord.TextChannel, game: GameKind) -> int:
    name = reply.person.name
    notice = await reply.post(
        Screen(_("**{name}** opened a table of {game}. Join in the thread!", name=escape(name), game=game.heading))
    )
    try:
        thread = await parent.create_thread(
            name=f"{game.heading} · {trim(name, NAME_WIDTH)}", message=discord.Object(notice)
        )
    except discord.HTTPException as error:
        with suppress(*discord_errors.FAILURES):
            await parent.get_partial_message(notice).delete()
        raise Refusal(
            _(
                "Discord would not open a thread ({reason}). Try again, or turn threads off with `/settings server`.",
                reason=error.text or error.status,
            )
        ) from None
    return thread.id
