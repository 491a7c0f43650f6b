"""The leaderboard, statistics, history and odds."""

from bot.storage.history import Bookmark, Direction
from bot.storage.periods import Period
from bot.storage.ranking import Sort
from bot.tables.requests import Refusal
from bot.tables.table import Person
from bot.ui.game import Game
from bot.ui.reply import Reply
from bot.ui.screens import leaderboard as boards
from bot.ui.screens import statistics
from bot.ui.screens.leaderboard import BoardQuery
from bot.ui.screens.screen import Screen
from bot.ui.screens.statistics import HistoryQuery
from bot.ui.services import Services
from bot.ui.text import escape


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
    await _turn_page(reply, asker, statistics.history(query, services.games, found))


async def stats(services: Services, reply: Reply, person: Person, kind: str) -> None:
    careers = [
        (game, career)
        for game in _games(services, kind)
        if (career := await services.store.standings.career(reply.guild_id, game.key, person.user_id, reply.user_id))
    ]
    if not careers:
        of_what = f" of {services.games[kind].presenter.title}" if kind else ""
        raise Refusal(f"**{escape(person.name)}** has not finished a game{of_what} in this server yet.")
    await reply.post(statistics.stats(person.name, careers, own=person.user_id == reply.user_id))


async def odds(services: Services, reply: Reply, kind: str) -> None:
    read = services.store.standings.throws
    await reply.post(statistics.odds([(game, await read(reply.guild_id, game.key)) for game in _games(services, kind)]))


def _games(services: Services, kind: str) -> list[Game]:
    """One game, or every game if `kind` is empty."""
    if games := [game for game in services.games.values() if kind in ("", game.key)]:
        return games
    raise Refusal("I don't know that game.")


async def _turn_page(reply: Reply, asker: int, screen: Screen) -> None:
    """Whoever asked turns the pages. Anyone else gets a copy of their own."""
    if reply.clicked is None:
        await reply.post(screen)
    elif reply.user_id == asker:
        await reply.edit(screen)
    else:
        await reply.tell(screen)
