"""Handles `/standings`, with which organisers take people off the boards, put them back, and end a season.

Each action needs Manage Server, and asks for confirmation.
"""

import asyncio
from contextlib import suppress

import discord

from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.ui.features.standings.champions import champions
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.features.standings.kinds import board_kinds
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.permissions import require_reach
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation, select
from bot.ui.kit.text import distinct_names
from bot.words import _, ngettext

_PEOPLE_IN_MENU = 25  # Discord's limit


async def unlist(services: Services, reply: Reply, player: discord.User | None = None) -> None:
    """Ask whether to take a person off the boards."""
    _require_organiser(reply)
    if player is None:
        raise Refusal(_("Say whom to take off the boards, with the option `player`."))
    if await _is_unlisted(services, reply, player.id):
        raise Refusal(_("{who} is already off the boards. `/standings restore` undoes that.", who=_mention(player.id)))
    question = _(
        "Take {who} off this server's boards, in every game and season?\n"
        "They can still play, no game is deleted, and `/standings restore` undoes it.",
        who=_mention(player.id),
    )
    await reply.tell(confirmation(question, StandingsControl.CONFIRM_UNLIST, player.id))


async def confirm_unlist(services: Services, reply: Reply, user_id: int) -> None:
    _require_organiser(reply)
    await services.store.standings.organising.unlist(reply.guild_id, user_id)
    await reply.edit(Screen(_("{who} is off the boards.", who=_mention(user_id))))


async def relist(services: Services, reply: Reply, player: discord.User | None = None) -> None:
    """Ask whether to put a person back on the boards.

    With nobody named, offer a menu, which includes people who have left the server.
    """
    _require_organiser(reply)
    if player:
        await reply.tell(await _relist_question(services, reply, player.id))
        return
    people = await services.store.standings.organising.unlisted(reply.guild_id)
    if not people:
        raise Refusal(_("Nobody is off the boards."))
    offered = people[:_PEOPLE_IN_MENU]
    names = distinct_names(await asyncio.gather(*(_name(services, person) for person in offered)))
    options = [
        discord.SelectOption(label=name, value=str(person.user_id)) for person, name in zip(offered, names, strict=True)
    ]
    text = ngettext(
        "{count} person is off the boards. Choose here, or with the option `player`.",
        "{count} people are off the boards. Choose here, or with the option `player`.",
        len(people),
    )
    await reply.tell(Screen(text, controls=[select(_("Put back…"), options, StandingsControl.RELIST, row=0)]))


async def choose_to_relist(services: Services, reply: Reply, user_id: int) -> None:
    """Ask whether to put back the person who was chosen from the menu."""
    _require_organiser(reply)
    await reply.edit(await _relist_question(services, reply, user_id))


async def confirm_relist(services: Services, reply: Reply, user_id: int) -> None:
    _require_organiser(reply)
    await services.store.standings.organising.relist(reply.guild_id, user_id)
    await reply.edit(Screen(_("{who} is back on the boards.", who=_mention(user_id))))


async def new_season(services: Services, reply: Reply) -> None:
    """Show who would be champions, and ask whether to end the season."""
    _require_organiser(reply)
    standings = services.store.standings
    season = (await standings.seasons(reply.guild_id))[-1].number
    if not await standings.organising.has_games(reply.guild_id, season):
        raise Refusal(_("No game has counted in season {number} yet, so there is nothing to end.", number=season))
    _require_room_to_announce(reply)
    question = _(
        "End season {number} and announce its champions here? This cannot be undone.\n"
        "Ratings and boards start afresh in every game. No game is deleted, and the old boards can still be viewed.",
        number=season,
    )
    leaders = champions(season, board_kinds(services.games), await standings.trophies.leading(reply.guild_id, season))
    screen = confirmation(question, StandingsControl.CONFIRM_SEASON, season)
    await reply.tell(screen._replace(embeds=leaders))


async def confirm_season(services: Services, reply: Reply, season: int) -> None:
    """End the season, and announce its champions in the channel."""
    _require_organiser(reply)
    _require_room_to_announce(reply)
    end = services.store.standings.organising.end_season
    if not await end(reply.guild_id, season, services.now(), reply.channel_id, reply.language):
        raise Refusal(_("That season has already ended. `/leaderboard` has its final boards."))
    await reply.edit(Screen(_("Season {number} has ended.", number=season)))


def _require_room_to_announce(reply: Reply) -> None:
    """Raise Refusal unless the bot can post in this channel by itself, which a stored announcement needs."""
    try:
        require_reach(reply.interaction, opening_a_thread=False)
    except Refusal:
        raise Refusal(
            _(
                "I can't post the champions here, so the season goes on. "
                "Use this command in a channel where I have View Channel, Send Messages and Embed Links."
            )
        ) from None


def _require_organiser(reply: Reply) -> None:
    """Raise Refusal unless the person has Manage Server. Every step checks, since it can be withdrawn."""
    if not reply.may("manage_guild"):
        raise Refusal(_("Changing the standings is for people with Manage Server."))


def _mention(user_id: int) -> str:
    """Return a mention, which cannot be mistaken for someone else as a name can. It is sent without a ping."""
    return f"<@{user_id}>"


async def _is_unlisted(services: Services, reply: Reply, user_id: int) -> bool:
    return await services.store.standings.organising.is_unlisted(reply.guild_id, user_id)


async def _relist_question(services: Services, reply: Reply, user_id: int) -> Screen:
    if not await _is_unlisted(services, reply, user_id):
        raise Refusal(_("{who} is not off the boards.", who=_mention(user_id)))
    question = _("Put {who} back on the boards, with all their results?", who=_mention(user_id))
    return confirmation(question, StandingsControl.CONFIRM_RELIST, user_id)


async def _name(services: Services, person: Person) -> str:
    """Return a person's stored name, or ask Discord for that of someone who never played here."""
    if person.name:
        return person.name
    with suppress(*discord_errors.FAILURES):
        return (await services.client.fetch_user(person.user_id)).display_name
    return _("Unknown name")
