"""The leaderboard, statistics, history and odds."""

from bot.storage.standings.history import Bookmark, Direction
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables.requests import Refusal
from bot.tables.table import Person
from bot.ui.features.standings import leaderboard as boards
from bot.ui.features.standings import past_games, throws
from bot.ui.features.standings.career import stats as stats_screen
from bot.ui.features.standings.leaderboard import BoardQuery
from bot.ui.features.standings.past_games import HistoryQuery
from bot.ui.game_kind import GameKind
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import escape
from bot.ui.services import Services
from bot.words import _


async def leaderboard(
    services: Services, reply: Reply, asker: int, kind: str, period: Period, sort: Sort, page: int
) -> None:
    read, now = services.store.standings.board, services.now()
    found = [
        (game, await read(reply.guild_id, game.key, period, sort, page, reply.user_id, now))
        for game in _games(services, kind)
    ]
    await _turn_page(reply, asker, boards.leaderboard(BoardQuery(reply.user_id, kind, period, sort, page), found))


async def history(
    services: Services, reply: Reply, asker: int, kind: str, player: int, page: int, direction: Direction, beyond: int
) -> None:
    _games(services, kind)
    read = services.store.standings.history
    found = await read(reply.guild_id, Bookmark(direction, beyond), kind or None, player or None)
    query = HistoryQuery(reply.user_id, kind, player, page, direction, beyond)
    await _turn_page(reply, asker, past_games.history(query, services.games, found))


async def stats(services: Services, reply: Reply, person: Person, kind: str) -> None:
    careers = [
        (game, career)
        for game in _games(services, kind)
        if (career := await services.store.standings.career(reply.guild_id, game.key, person.user_id, reply.user_id))
    ]
    who = f"**{escape(person.name)}**"
    if not careers and kind:
        title = services.games[kind].presenter.title
        raise Refusal(_("{who} has not finished a game of {game} in this server yet.", who=who, game=title))
    if not careers:
        raise Refusal(_("{who} has not finished a game in this server yet.", who=who))
    await reply.post(stats_screen(person.name, careers, own=person.user_id == reply.user_id))


async def odds(services: Services, reply: Reply, kind: str) -> None:
    read = services.store.standings.throws
    await reply.post(throws.odds([(game, await read(reply.guild_id, game.key)) for game in _games(services, kind)]))


def _games(services: Services, kind: str) -> list[GameKind]:
    """One game, or every game if `kind` is empty."""
    if games := [game for game in services.games.values() if kind in ("", game.key)]:
        return games
    raise Refusal(_("I don't know that game."))


async def _turn_page(reply: Reply, asker: int, screen: Screen) -> None:
    """Whoever asked turns the pages. Anyone else gets a copy of their own."""
    if reply.clicked is None:
        await reply.post(screen)
    elif reply.user_id == asker:
        await reply.edit(screen)
    else:
        await reply.tell(screen)
