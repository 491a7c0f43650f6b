"""Handles the ways to a new game: `start`, a challenge, a computer and Rematch."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import discord

from bot.sessions.manager import Gone
from bot.tables.formats import format_of
from bot.tables.players import Level, Person, Player
from bot.tables.refusals import AlreadySeated, Refusal
from bot.tables.requests import Request, Start
from bot.tables.seating import AddComputer, Invite, Join
from bot.tables.series import is_rematch_of, next_in_series, series_id
from bot.tables.table import Invitation, Phase, Series, Table
from bot.ui.features.play import arrivals, latecomers
from bot.ui.handling.game_options import checked_options
from bot.ui.handling.opening import computers_of, open_table
from bot.ui.handling.services import Services, live_game
from bot.ui.kit.reply import UNKNOWN_BUTTON, Reply
from bot.ui.presenters.game_kind import GameKind
from bot.words import _

OPPONENT, COMPUTER = "opponent", "computer"


async def start(services: Services, reply: Reply, game: GameKind, chosen: Mapping[str, Any]) -> None:
    options = dict(chosen)
    guests = _guests(reply, options.pop(OPPONENT, None), options.pop(COMPUTER, None))
    preferences = await services.store.servers.preferences(reply.guild_id)
    checked = checked_options(preferences, game, options)
    await open_table(
        services, reply, game, checked, preferences, guests, timer_chosen="timer" in options, asked=options
    )


async def start_by_button(services: Services, reply: Reply, kind: str, level: Level | None = None) -> None:
    if kind not in services.games:
        raise Refusal(UNKNOWN_BUTTON)
    await start(services, reply, services.games[kind], {COMPUTER: level})


async def challenge(game: GameKind, services: Services, reply: Reply, opponent: discord.abc.User) -> None:
    await start(services, reply, game, {OPPONENT: opponent})


async def rematch(services: Services, reply: Reply, game_id: int) -> None:
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    if table.just_changed_by(reply.user_id, services.now()):  # Rematch has taken the place of the Roll that won
        return
    invites = table.format.invites_to_rematch
    if not invites and await _join_the_rematch(services, reply, table):  # a crowd need not queue for an open lobby
        return
    # One at a time, or of two friends who press together the second would find neither a free channel nor a lobby.
    async with services.throttle.lock(game_id):
        if not await _join_the_rematch(services, reply, table):
            await (_open_rematch(services, reply, table) if invites else _open_like(services, reply, table, []))


async def reopen(services: Services, reply: Reply, game_id: int) -> None:
    """Open a lobby with the options and computers of one that has closed."""
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    if not table.just_changed_by(reply.user_id, services.now()):  # the button has taken the place of Decline or Leave
        computers = computers_of(table, reply.user_id, services.games[table.rules.key])
        await _open_like(services, reply, table, computers)


async def computer_instead(services: Services, reply: Reply, game_id: int, level: Level) -> None:
    """Start a game against a computer, with the options of a lobby that nobody else could see."""
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    await _open_like(services, reply, table, _guests(reply, None, level))


async def _open_like(
    services: Services, reply: Reply, earlier: Table, guests: list[Request], series: Series | None = None
) -> None:
    """Open a table with an earlier one's game and options."""
    preferences = await services.store.servers.preferences(reply.guild_id)
    game = services.games[earlier.rules.key]
    options, timer_chosen = earlier.options.carried_over(game.rules), earlier.setup.timer_chosen
    await open_table(
        services,
        reply,
        game,
        options,
        preferences,
        guests,
        timer_chosen=timer_chosen,
        series=series,
        pings=preferences.pings,
    )


def _guests(reply: Reply, opponent: discord.abc.User | None, computer: str | None) -> list[Request]:
    """Return the requests that seat a computer or challenge a person. Raises Refusal."""
    if opponent and opponent.id == reply.user_id:
        raise Refusal(_("You can't challenge yourself. Name a friend, or choose a `computer`."))
    if opponent and opponent == reply.interaction.client.user:
        opponent, computer = None, computer or Level.PERFECT
    if opponent and opponent.bot:
        raise Refusal(_("Other bots can't press my buttons. Name a friend, or choose a `computer`."))
    guests: list[Request] = [AddComputer(reply.user_id, Level(computer))] if computer else []
    if opponent:
        return [*guests, Invite(Person(opponent.id, opponent.display_name), Invitation.CHALLENGE)]
    return [*guests, Start(reply.user_id)] if guests else []


async def _open_rematch(services: Services, reply: Reply, table: Table) -> None:
    """Open a table that brings back a game's players. Someone who only watched gets just the computers."""
    user_id = reply.user_id
    played = table.number_of(user_id) in table.seats
    people = [Person(p.user_id, p.name) for p in table.seated if played and p.user_id and p.user_id != user_id]
    guests: list[Request] = [Invite(person, Invitation.REMATCH) for person in people]
    guests += computers_of(table, user_id, services.games[table.rules.key])
    if played and guests and not people:
        guests.append(Start(user_id))
    series = Series(series_id(table))
    if played and table.format is format_of(table.rules):  # a format of the bot's own keeps its own score
        players = [Player(*person) for person in (reply.person, *people)] + [p for p in table.seated if p.level]
        series = next_in_series(await _last_in_series(services, table), players)
    await _open_like(services, reply, table, guests, series)


async def _last_in_series(services: Services, table: Table) -> Table:
    """Return the last game of a table's series that has a result, since Rematch may be pressed on an earlier one."""
    last = await services.store.directory.last_in_series(table.setup.channel_id, series_id(table))
    if last and last > table.id:
        with suppress(Gone):
            return (await services.sessions.look(last)).table
    return table


async def _join_the_rematch(services: Services, reply: Reply, earlier: Table) -> bool:
    """Seat the presser at the channel's table, if that is this game's rematch. Return False if it has none to join."""
    update = await live_game(services, reply.channel_id)
    if update is None or not is_rematch_of(update.table, earlier):
        return False
    seated = update.table.seat_of(reply.user_id) is not None
    if seated and update.table.tapped_twice(reply.user_id, None, services.now()):
        return True
    if update.table.phase is not Phase.LOBBY and (seated or not update.table.format.admits_latecomers):
        return False
    await services.retention.require_may_join(update.table.id, reply.user_id)
    with suppress(AlreadySeated):
        update = await services.sessions.submit(update.table.id, Join(reply.person))
    if seated or not services.publisher.can_draw(update.table.id):
        await services.publisher.answer_command(update, reply, new=False)
    else:
        await latecomers.welcome(services, reply, update.table)
    if not seated:
        await arrivals.ping_those_waiting(services, reply, update.table)
    return True
