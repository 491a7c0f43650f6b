"""Opens a table where an interaction came from, or in a new thread there."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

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
from bot.tables.seating import AddComputer, CloseEmptyLobby, Join, is_alone_in_lobby, who_may_stop_a_direct_table
from bot.tables.table import LOBBY_SECONDS, Invitation, Phase, Series, Setup, Table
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


class _Wish(NamedTuple):
    """The table that someone asks for."""

    game: GameKind
    options: Options
    asked: Collection[str] | None
    timer_chosen: bool
    plain: bool  # it names no opponent, and is no rematch

    def has_other_options(self, table: Table) -> bool:
        """Return whether a table is of this game, but lacks an option that was asked for."""
        if table.rules.key != self.game.key:
            return False
        wanted, there = self.options.written_out(self.game.rules), table.options.written_out(table.rules)
        return any(there.get(name) != wanted[name] for name in wanted if self.asked is None or name in self.asked)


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
    series: Series | None = None,
    pings: bool = True,
) -> None:
    """Open a table and answer with its scorepad.

    The asker sits down first, and `requests` follow. With `pings`, those whom they invite are notified.
    `asked` names the options that the asker chose, if not all: a lobby that is already there must have those to do.
    """
    wish = _Wish(game, options, asked, timer_chosen, plain=not requests and series is None)
    channel, language = reply.interaction.channel, preferences.language or reply.language
    parent = channel if preferences.threads and isinstance(channel, discord.TextChannel) else None
    if reply.guild_id:
        await _require_usable_channel(services, reply, opening_a_thread=parent is not None)
    if not parent:
        computers = await _close_own_lobby(services, reply, wish)
        requests = requests or computers
        if await _show_or_refuse_the_game_here(services, reply, wish):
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
                series=series,
            )
            try:
                update = await services.sessions.open(setup, Join(reply.person), *requests)
            except Conflict:
                if await _show_or_refuse_the_game_here(services, reply, wish):
                    return
                raise Refusal(_("Someone was opening a table here at the same moment. Please try again.")) from None
        if pings and update.table.awaited:
            services.publisher.call_the_invited(update)
        if not parent:
            await services.publisher.answer_command(update, reply, new=True)
    if reply.forced_private and update.table.phase is Phase.LOBBY:
        await _offer_a_computer(services, reply, game_id)


def computers_of(table: Table, user_id: int, game: GameKind) -> list[Request]:
    """Return the requests with which a person brings a table's computers to a new table of the same game."""
    same_game = table.rules.key == game.key
    return [AddComputer(user_id, player.level) for player in table.seated if player.level and same_game]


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


async def _require_usable_channel(services: Services, reply: Reply, *, opening_a_thread: bool) -> None:
    permissions.require_reach(reply.interaction, opening_a_thread=opening_a_thread)
    if await services.store.directory.is_reserved(reply.channel_id):
        raise Refusal(_("This thread is kept for a match until that is decided. Play in another channel."))


async def _close_own_lobby(services: Services, reply: Reply, wish: _Wish) -> list[Request]:
    """Close the asker's lobby in this channel, if nobody has come and they now want something else.

    Return the requests that bring its computers along.
    """
    update = await live_game(services, reply.channel_id)
    if update is None or (table := update.table).id == reply.interaction.id:
        return []
    adds_a_clock = table.rules.key == wish.game.key and wish.timer_chosen and not table.setup.timer_chosen
    if is_alone_in_lobby(table, reply.user_id) and (not wish.plain or wish.has_other_options(table) or adds_a_clock):
        with suppress(Refusal):  # someone came just now
            await services.sessions.submit(table.id, CloseEmptyLobby(reply.user_id))
            return computers_of(table, reply.user_id, wish.game)
    return []


async def _show_or_refuse_the_game_here(services: Services, reply: Reply, wish: _Wish) -> bool:
    """Answer with the channel's game, or raise a Refusal that points to it. Return False if the channel is free."""
    update = await live_game(services, reply.channel_id)
    if update is None:
        return False
    table = update.table
    if table.id == reply.interaction.id:  # an overlapping process was quicker with this very request
        raise Refusal(_("Your table is open."))
    link, waiting = await services.publisher.settled_link(table.id), table.phase is Phase.LOBBY
    other_options = waiting and wish.has_other_options(table)
    joinable = table.invitation is not Invitation.CHALLENGE or table.venue.bot_can_post
    suits = waiting and wish.plain and table.rules.key == wish.game.key and joinable and not other_options
    if waiting and not table.venue.has_clock and not suits and table.idle_for(LOBBY_SECONDS, services.now()):
        with suppress(Refusal):  # someone came just now
            await services.sessions.submit(table.id, TimeUp(clock_key(table)))  # as a server's would have by now
        return await _show_or_refuse_the_game_here(services, reply, wish)
    if suits or link is None:
        await services.publisher.answer_command(update, reply, new=False)
    if suits:
        return True
    its_game = for_rules(services.games, table.rules)
    not_applied = _("Your options were not applied.") if other_options and not reply.clicked else ""
    if table.venue.moderated:
        raise Refusal(stacked(not_applied, _taken(table, its_game, link or services.publisher.link(table.id) or "")))
    if reply.clicked and table.tapped_twice(reply.user_id, None, services.now()):
        return True
    expected = table.expects(reply.user_id)
    if expected and link:  # as a friend, they may have no `status` to be pointed to
        await services.publisher.answer_command(update, reply, new=False)
    raise Refusal(stacked(not_applied, _directly_taken(table, its_game, own=expected)))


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
