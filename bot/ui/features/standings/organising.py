"""What people with Manage Server can do to the standings. Each asks first."""

from collections.abc import Sequence

import discord

from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort, sort_for
from bot.tables.refusals import Refusal
from bot.ui.features.standings.champions import Boards, announcement, champion_ids, champions
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.features.standings.kinds import with_standings
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation, select
from bot.ui.kit.text import distinct_names
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, ngettext, speaking

_PEOPLE_IN_MENU = 25  # Discord's limit


async def unlist(services: Services, reply: Reply, player: discord.User | None = None) -> None:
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
    """With nobody named it offers a menu, which also has those who have left the server."""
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
    _require_organiser(reply)
    await reply.edit(await _relist_question(services, reply, user_id))


async def confirm_relist(services: Services, reply: Reply, user_id: int) -> None:
    _require_organiser(reply)
    await services.store.standings.organising.relist(reply.guild_id, user_id)
    await reply.edit(Screen(_("{who} is back on the boards.", who=_mention(user_id))))


async def new_season(services: Services, reply: Reply) -> None:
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
    """At each step, since the permission can be withdrawn in between."""
    if not reply.may("manage_guild"):
        raise Refusal(_("Changing the standings is for people with Manage Server."))


def _mention(user_id: int) -> str:
    """It pings nobody, and unlike a name it cannot be mistaken for someone else."""
    return f"<@{user_id}>"


async def _is_unlisted(services: Services, reply: Reply, user_id: int) -> bool:
    people = await services.store.standings.organising.unlisted(reply.guild_id)
    return any(person.user_id == user_id for person in people)


async def _relist_question(services: Services, reply: Reply, user_id: int) -> Screen:
    if not await _is_unlisted(services, reply, user_id):
        raise Refusal(_("{who} is not off the boards.", who=_mention(user_id)))
    question = _("Put {who} back on the boards, with all their results?", who=_mention(user_id))
    return confirmation(question, StandingsControl.CONFIRM_RELIST, user_id)


async def _final_boards(services: Services, reply: Reply, season: int) -> Sequence[tuple[GameKind, Boards]]:
    async def boards(kind: str) -> Boards:
        read, sorts = services.store.standings.board, {sort_for(kind, Sort.RATING), Sort.WINS}
        return {s: await read(reply.guild_id, kind, Period.SEASON, s, 0, 0, services.now(), season) for s in sorts}

    return [(game, await boards(game.key)) for game in with_standings(services.games)]
