"""Handles `/tournament` and the buttons of its card. A press is answered privately, and the card follows by itself."""

from functools import partial
from random import SystemRandom

import discord

from bot.storage.standings.periods import DAY_SECONDS
from bot.storage.tournaments import UNKNOWN, Event
from bot.tables.refusals import Refusal
from bot.tables.tournament import ENDED, Stage, Tournament
from bot.ui.features.tournament import answers, screens
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.handling.opening import new_game_id
from bot.ui.handling.services import Services
from bot.ui.handling.tournament_terms import tournament_options
from bot.ui.kit import permissions
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, button, confirmation
from bot.ui.kit.text import bold, escape
from bot.words import _, speaking

SIGN_UP_SECONDS = DAY_SECONDS


async def open_sign_up(services: Services, reply: Reply, game: str, best_of: int = 1, **chosen: int) -> None:
    permissions.require_tournament_channel(reply.interaction)
    preferences, kind = await services.store.servers.preferences(reply.guild_id), services.games[game]
    tournament = Tournament(
        id=reply.interaction.id,
        guild_id=reply.guild_id,
        channel_id=reply.channel_id,
        kind=kind.key,
        options=tournament_options(preferences, kind, chosen),
        best_of=best_of,
        language=preferences.language or reply.language,
        closes_at=services.now() + SIGN_UP_SECONDS,
        organiser_id=reply.user_id,
    )
    if await services.store.tournaments.open(tournament, services.now(), by_command=True):
        with speaking(tournament.language):
            card = screens.sign_up_card(tournament, kind, services.gallery)
        await services.store.tournaments.adopt_card(tournament.id, await reply.post(card))


async def join(services: Services, reply: Reply, tournament_id: int) -> None:
    reply.will_tell()
    await _change(services, reply, tournament_id, lambda tournament: tournament.joined(reply.person))
    await reply.tell(_("You're in! I'll ping you when your match opens."))


async def leave(services: Services, reply: Reply, tournament_id: int) -> None:
    """Take the presser off the list, or ask first if the tournament has begun."""
    reply.will_tell()

    def off_the_list(tournament: Tournament) -> Tournament:
        _require_in(tournament, reply.user_id, _("You are not in this tournament."))
        return tournament.without(reply.user_id) if tournament.stage is Stage.SIGN_UP else tournament

    if (await _change(services, reply, tournament_id, off_the_list)).stage is Stage.SIGN_UP:
        await reply.tell(_("You left the tournament."))
    else:
        question = _("Withdraw from the tournament? You lose your match, and can't come back.")
        await reply.tell(confirmation(question, TournamentControl.CONFIRM_WITHDRAW, tournament_id))


async def confirm_withdraw(services: Services, reply: Reply, tournament_id: int) -> None:
    await _change(services, reply, tournament_id, lambda tournament: tournament.without(reply.user_id))
    await reply.edit(Screen(_("You left the tournament.")))


async def start(services: Services, reply: Reply, tournament_id: int) -> None:
    ratings = await services.store.tournaments.ratings(await _find(services, reply, tournament_id))

    def started(tournament: Tournament) -> Tournament:
        allowed = reply.user_id == tournament.organiser_id or reply.may("manage_events")
        if tournament.stage is Stage.SIGN_UP and not allowed:
            raise Refusal(_("Only its organiser, or someone with Manage Events, can start the tournament."))
        return tournament.started(ratings, SystemRandom()).advanced(partial(new_game_id, services.now()))

    await _change(services, reply, tournament_id, started)


async def remove(services: Services, reply: Reply, player: discord.abc.User) -> None:
    tournament, name = await _here(services, reply), bold(escape(player.display_name))
    _require_in(tournament, player.id, _("{who} is not in this tournament, or is already out.", who=name))
    confirm = (TournamentControl.CONFIRM_REMOVE, tournament.id, player.id)
    controls = [button(_("Cancel"), Control.CANCEL), button(_("Confirm"), *confirm, style=discord.ButtonStyle.danger)]
    await reply.tell(Screen(_("Take {who} out of the tournament?", who=name), controls=controls))


async def confirm_remove(services: Services, reply: Reply, tournament_id: int, user_id: int) -> None:
    await _change(services, reply, tournament_id, lambda tournament: tournament.without(user_id))
    await reply.edit(Screen(_("Done. They are out of the tournament.")))


async def stop(services: Services, reply: Reply) -> None:
    question = _("Stop the tournament? Its running games end with no result, and there is no champion.")
    await reply.tell(confirmation(question, TournamentControl.CONFIRM_STOP, (await _here(services, reply)).id))


async def confirm_stop(services: Services, reply: Reply, tournament_id: int) -> None:
    if (await _change(services, reply, tournament_id, Tournament.stopped)).stage is not Stage.STOPPED:
        raise Refusal(ENDED)
    await reply.edit(Screen(_("You stopped the tournament.")))


async def show_rules(services: Services, reply: Reply, tournament_id: int) -> None:
    reply.will_tell()
    tournament = await _find(services, reply, tournament_id)
    await reply.tell(answers.rules(tournament, services.games[tournament.kind]))


async def show_own_match(services: Services, reply: Reply, tournament_id: int) -> None:
    reply.will_tell()
    await reply.tell(answers.own_match(await _find(services, reply, tournament_id), reply.user_id))


async def watch(services: Services, reply: Reply, tournament_id: int) -> None:
    reply.will_tell()
    tournament = await _find(services, reply, tournament_id)
    tables = {number: services.publisher.table_in(match.thread or 0) for number, match in tournament.undecided.items()}
    await reply.tell(answers.live_matches(tournament, tables))


async def show_bracket(services: Services, reply: Reply, tournament_id: int) -> None:
    reply.will_tell()
    await reply.tell(answers.bracket_page(await _find(services, reply, tournament_id), 0))


async def turn_page(services: Services, reply: Reply, tournament_id: int, later_rounds: int) -> None:
    await reply.edit(answers.bracket_page(await _find(services, reply, tournament_id), later_rounds))


def _require_in(tournament: Tournament, user_id: int, otherwise: str) -> None:
    if not tournament.is_in(user_id):
        raise Refusal(otherwise if tournament.live else ENDED)


async def _change(services: Services, reply: Reply, tournament_id: int, event: Event) -> Tournament:
    return await services.store.tournaments.change(
        tournament_id, lambda tournament: event(_of_this_server(tournament, reply)), services.now()
    )


async def _find(services: Services, reply: Reply, tournament_id: int) -> Tournament:
    return _of_this_server(await services.store.tournaments.find(tournament_id), reply)


def _of_this_server(tournament: Tournament | None, reply: Reply) -> Tournament:
    if tournament is None or tournament.guild_id != reply.guild_id:
        raise Refusal(UNKNOWN)
    return tournament


async def _here(services: Services, reply: Reply) -> Tournament:
    """Return the live tournament of this channel, or of the channel that this thread is in. Raises Refusal."""
    channel = reply.interaction.channel
    channel_id = channel.parent_id if isinstance(channel, discord.Thread) else reply.channel_id
    if (tournament := await services.store.tournaments.in_channel(channel_id)) is None:
        raise Refusal(_("There is no tournament in this channel. `/tournament start` opens one."))
    return tournament
