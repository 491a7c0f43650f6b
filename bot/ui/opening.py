"""Opening a table where an interaction came from, or in a new thread there."""

from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.games.dice import new_secret
from bot.games.versions import for_rules
from bot.storage.engines.database import Conflict
from bot.tables.levels import NAMES, Level
from bot.tables.preferences import Preferences
from bot.tables.requests import Join, Leave, Refusal, Request
from bot.tables.table import Options, Phase, Setup, Table
from bot.tables.update import Update
from bot.ui.game_kind import GameKind
from bot.ui.kit import discord_errors, permissions
from bot.ui.kit.ids import Control
from bot.ui.kit.limits import require_room_for_a_table
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, button
from bot.ui.scorepad.notice import opening_notice
from bot.ui.services import Services, live_game
from bot.words import _, speaking


async def open_table(
    services: Services,
    reply: Reply,
    game: GameKind,
    options: Options,
    preferences: Preferences,
    requests: Sequence[Request] = (),
    *,
    timer_chosen: bool = True,
    pings: bool = True,
) -> None:
    """The asker sits down first, and `requests` follow. With `pings`, those whom they invite are notified."""
    channel, language = reply.interaction.channel, preferences.language or reply.language
    parent = channel if preferences.threads and isinstance(channel, discord.TextChannel) else None
    if reply.guild_id:
        permissions.require_reach(reply.interaction, opening_a_thread=parent is not None)
    if not parent and await _show_or_refuse_the_game_here(services, reply, game, plain=not requests):
        return
    parent_id = parent.id if parent else None
    if preferences.threads and isinstance(channel, discord.Thread):  # such as a rematch in a game's thread
        parent_id = channel.parent_id

    with services.publisher.answer_coming(game_id := reply.interaction.id):
        async with services.throttle.in_turn(reply.user_id):
            require_room_for_a_table(*await services.store.directory.count_live(reply.guild_id, reply.user_id))
            channel_id = await _open_thread(reply, parent, game, language) if parent else reply.channel_id
            place = (game_id, reply.guild_id, channel_id)
            setup = Setup(*place, game.rules, options, new_secret(), parent_id, language, timer_chosen)
            try:
                update = await services.sessions.open(setup, Join(reply.person), *requests)
            except Conflict:
                if await _show_or_refuse_the_game_here(services, reply, game, plain=not requests):
                    return
                raise Refusal(_("Someone was opening a table here at the same moment. Please try again.")) from None
        if pings and update.table.awaited:
            services.publisher.call_the_invited(update)
        if not parent:
            await services.publisher.answer_command(update, reply, new=True)
    if reply.forced_private and update.table.phase is Phase.LOBBY:
        await _offer_a_computer(services, reply, update, game)


async def _show_or_refuse_the_game_here(services: Services, reply: Reply, game: GameKind, *, plain: bool) -> bool:
    """False if the channel is free. A `plain` start asks for nothing that any lobby of its game does not give."""
    update = await live_game(services, reply.channel_id)
    if update is None:
        return False
    table = update.table
    if table.id == reply.interaction.id:  # an overlapping process was quicker with this very request
        raise Refusal(_("Your table is open."))
    link, waiting = await services.publisher.settled_link(table.id), table.phase is Phase.LOBBY
    if waiting and not plain and not table.awaited and [person.user_id for person in table.people] == [reply.user_id]:
        await services.sessions.submit(table.id, Leave(reply.user_id))  # nobody has come, and they have a new idea
        return False
    # A friend at a direct table may have no `status` to be pointed to.
    if (waiting and plain and table.rules.key == game.key) or link is None or table.direct:
        await services.publisher.answer_command(update, reply, new=False)
        return True
    raise Refusal(_taken(table, for_rules(services.games, table.rules), link))


def _taken(table: Table, game: GameKind, link: str) -> str:
    taken = _("This channel already has a game of {game}: {link}", game=game.presenter.title, link=link)
    status = f"`/{table.command} status`"
    return taken + "\n" + _("{command} brings its scorepad down.", command=status)


async def _offer_a_computer(services: Services, reply: Reply, update: Update, game: GameKind) -> None:
    services.publisher.drop(update.table.id)  # with it goes the token, so nothing draws over the offer
    await services.sessions.abandon(update.table.id)
    text = _("This server lets only you see my answers, so nobody could join. You can play a computer here:")
    await reply.edit(Screen(text, controls=[button(NAMES[lv], Control.OPEN_AGAINST, game.key, lv) for lv in Level]))


async def _open_thread(reply: Reply, parent: discord.TextChannel, game: GameKind, language: str) -> int:
    with speaking(language):
        # No name in the title, where /forget-me could not be sure to reach it.
        notice, title = await reply.post(opening_notice(reply.person, game)), game.heading
    try:
        thread = await parent.create_thread(name=title, message=discord.Object(notice))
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
