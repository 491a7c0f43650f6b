"""Opens a table where an interaction came from, or in a new thread there."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.games.dice import new_secret
from bot.games.versions import for_rules
from bot.storage.engines.database import Conflict
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.tables.players import COMPUTER_NAMES, Level
from bot.tables.preferences import Preferences
from bot.tables.refusals import Refusal
from bot.tables.requests import Request, TimeUp, clock_key
from bot.tables.seating import Join, Leave, who_may_stop_a_direct_table
from bot.tables.table import LOBBY_SECONDS, Invitation, Phase, Setup, Table
from bot.ui.handling.services import Services, live_game
from bot.ui.kit import discord_errors, permissions
from bot.ui.kit.ids import Control
from bot.ui.kit.limits import require_room_for_a_table
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, button
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.notice import opening_notice
from bot.words import _, speaking

_BITS_BELOW_TIME = 22  # in one of Discord's ids


async def open_table(
    services: Services,
    reply: Reply,
    game: GameKind,
    options: Options,
    preferences: Preferences,
    requests: Sequence[Request] = (),
    *,
    timer_chosen: bool,
    asked: Collection[str] | None = None,
    pings: bool = True,
) -> None:
    """Open a table and answer with its scorepad.

    The asker sits down first, and `requests` follow. With `pings`, those whom they invite are notified.
    """
    channel, language = reply.interaction.channel, preferences.language or reply.language
    parent = channel if preferences.threads and isinstance(channel, discord.TextChannel) else None
    if reply.guild_id:
        permissions.require_reach(reply.interaction, opening_a_thread=parent is not None)
        if await services.store.directory.is_reserved(reply.channel_id):
            raise Refusal(_("This thread is kept for a match until that is decided. Play in another channel."))
    if not parent and await _show_or_refuse_the_game_here(services, reply, game, plain=not requests):
        return
    parent_id = parent.id if parent else None
    if preferences.threads and isinstance(channel, discord.Thread):  # such as a rematch in a game's thread
        parent_id = channel.parent_id

    with services.publisher.answer_coming(game_id := reply.interaction.id):
        async with services.throttle.lock(reply.user_id):
            require_room_for_a_table(*await services.store.directory.count_live(reply.guild_id, reply.user_id))
            channel_id = await _open_thread(reply, parent, game, language) if parent else reply.channel_id
            setup = Setup(
                id=game_id,
                guild_id=reply.guild_id,
                channel_id=channel_id,
                rules=game.rules,
                format=format_of(game.rules),
                options=options,
                secret=new_secret(),
                timer_chosen=timer_chosen,
                parent_id=parent_id,
                language=language,
            )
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
        await _offer_a_computer(services, reply, game_id)


def new_game_id(now: float) -> int:
    """Return an id for a table that no interaction opens. Like Discord's own ids, these grow with time."""
    return discord.utils.time_snowflake(datetime.fromtimestamp(now, UTC)) + secrets.randbits(_BITS_BELOW_TIME)


async def open_by_itself(services: Services, setup: Setup, *requests: Request, pings: bool) -> bool:
    """Open a table with no interaction, and post its scorepad. Return False if another game has the channel.

    Store `setup.id` before calling this, and a repeat after a crash opens no second table. `requests` must not be
    empty. With `pings`, those whom they invite are notified.
    """
    with services.publisher.answer_coming(setup.id):  # so that the first post waits for its pings
        try:
            update = await services.sessions.open(setup, *requests)
        except Conflict:
            return await services.sessions.wake(setup.id) is not None
        if pings:
            services.publisher.call_the_invited(update)
    return True


async def _show_or_refuse_the_game_here(services: Services, reply: Reply, game: GameKind, *, plain: bool) -> bool:
    """Answer with the channel's game, or raise a Refusal that points to it. Return False if the channel is free.

    A `plain` start asks for nothing that any lobby of its game does not give.
    """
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
    joinable = table.invitation is not Invitation.CHALLENGE or table.venue.bot_can_post
    suits = waiting and plain and table.rules.key == game.key and joinable
    if waiting and not table.venue.has_clock and not suits and table.idle_for(LOBBY_SECONDS, services.now()):
        with suppress(Refusal):  # someone came just now
            await services.sessions.submit(table.id, TimeUp(clock_key(table)))  # as a server's would have by now
        return await _show_or_refuse_the_game_here(services, reply, game, plain=plain)
    if suits or link is None:
        await services.publisher.answer_command(update, reply, new=False)
        return True
    its_game = for_rules(services.games, table.rules)
    if table.venue.moderated:
        raise Refusal(_taken(table, its_game, link))
    if reply.clicked and table.tapped_twice(reply.user_id, None, services.now()):
        return True
    if expected := table.expects(reply.user_id):  # as a friend, they may have no `status` to be pointed to
        await services.publisher.answer_command(update, reply, new=False)
    raise Refusal(_directly_taken(table, its_game, own=expected))


def _taken(table: Table, game: GameKind, link: str) -> str:
    taken = _("This channel already has a game of {game}: {link}", game=game.presenter.title, link=link)
    status = f"`/{table.command} status`"
    return taken + "\n" + _("{command} brings its scorepad down.", command=status)


def _directly_taken(table: Table, game: GameKind, *, own: bool) -> str:
    """Say that a conversation has a game. There is no link, since only its player may see the scorepad."""
    taken = _("There is already a game of {game} here.", game=game.presenter.title)
    if own:
        return stacked(taken, _("To start another, finish it or end it with `/{game} stop`.", game=table.command))
    return stacked(taken, who_may_stop_a_direct_table(table), _("Meanwhile you can play in a DM with me."))


async def _offer_a_computer(services: Services, reply: Reply, game_id: int) -> None:
    """Close a lobby that only its opener can see, and offer a computer opponent in its place."""
    services.publisher.drop(game_id)  # with it goes the token, so nothing draws over the offer
    await services.sessions.abandon(game_id)
    text = _("This server lets only you see my answers, so nobody could join. You can play a computer here:")
    await reply.edit(
        Screen(text, controls=[button(COMPUTER_NAMES[lv], Control.COMPUTER_INSTEAD, game_id, lv) for lv in Level])
    )


async def _open_thread(reply: Reply, parent: discord.TextChannel, game: GameKind, language: str) -> int:
    """Answer with a notice, start a thread from it, and return the thread's id."""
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
