"""Handles `/standings`, with which organisers take people off the boards, put them back, and end a season.

Each action needs Manage Server, and asks for confirmation.
"""

from collections.abc import Sequence

import discord

from bot.storage.standings.boards import Board
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables.refusals import Refusal
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.champions import Boards, announcement, champion_ids, champions
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.features.standings.kinds import board_kinds
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation, select
from bot.ui.kit.text import distinct_names
from bot.words import _, ngettext, speaking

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
    names = distinct_names(person.name for person in offered)
    options = [
        discord.SelectOption(label=name, value=str(person.user_id), description=str(person.user_id))
        for person, name in zip(offered, names, strict=True)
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
    question = _(
        "End season {number} and announce its champions here? This cannot be undone.\n"
        "Ratings and boards start afresh in every game. No game is deleted, and the old boards can still be viewed.",
        number=season,
    )
    leaders = champions(season, await _final_boards(services, reply, season))
    screen = confirmation(question, StandingsControl.CONFIRM_SEASON, season)
    await reply.tell(screen._replace(embeds=[leaders] if leaders else []))


async def confirm_season(services: Services, reply: Reply, season: int) -> None:
    """End the season, and announce its champions in the channel."""
    _require_organiser(reply)
    language = await services.shared_language(reply)
    if not await services.store.standings.organising.end_season(reply.guild_id, season, services.now()):
        raise Refusal(_("That season has already ended. `/leaderboard` has its final boards."))
    await reply.edit(Screen(_("Season {number} has ended.", number=season)))
    boards = await _final_boards(services, reply, season)
    with speaking(language):
        news = announcement(season, boards)
    await reply.post(news, champion_ids(boards))


def _require_organiser(reply: Reply) -> None:
    """Raise Refusal unless the person has Manage Server. Every step checks, since it can be withdrawn."""
    if not reply.may("manage_guild"):
        raise Refusal(_("Changing the standings is for people with Manage Server."))


def _mention(user_id: int) -> str:
    """Return a mention, which cannot be mistaken for someone else as a name can. It is sent without a ping."""
    return f"<@{user_id}>"


async def _is_unlisted(services: Services, reply: Reply, user_id: int) -> bool:
    people = await services.store.standings.organising.unlisted(reply.guild_id)
    return any(person.user_id == user_id for person in people)


async def _relist_question(services: Services, reply: Reply, user_id: int) -> Screen:
    if not await _is_unlisted(services, reply, user_id):
        raise Refusal(_("{who} is not off the boards.", who=_mention(user_id)))
    question = _("Put {who} back on the boards, with all their results?", who=_mention(user_id))
    return confirmation(question, StandingsControl.CONFIRM_RELIST, user_id)


async def _final_boards(services: Services, reply: Reply, season: int) -> Sequence[tuple[BoardKind, Boards]]:
    """Read the first page of every board that decides a title."""

    async def first_page(kind: BoardKind, sort: Sort) -> Board:
        read = services.store.standings.board
        return await read(reply.guild_id, kind.key, Period.SEASON, sort, 0, 0, services.now(), season)

    async def boards(kind: BoardKind) -> Boards:
        return {sort: await first_page(kind, sort) for sort in kind.champion_sorts}

    return [(kind, await boards(kind)) for kind in board_kinds(services.games)]
