"""The commands and buttons of this feature."""

from collections.abc import Iterator

import discord

from bot.storage.standings.history import LATEST, Direction
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables.table import Person
from bot.ui.feature import Command, Feature, Option, Route
from bot.ui.features.standings import handlers
from bot.ui.features.standings.leaderboard import PERIODS, SORTS
from bot.ui.game_kind import GameKinds
from bot.ui.kit.ids import Control, number, page_number
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    game = {"game": Option(str, Message("Just one game"), {key: game.presenter.title for key, game in games.items()})}
    ranking = {
        "period": Option(str, Message("Which games count"), {period.value: name for period, name in PERIODS.items()}),
        "sort": Option(str, Message("What to rank by"), {sort.value: name for sort, name in SORTS.items()}),
    }
    whose_record = Option(discord.User, Message("Someone other than you"))
    whose_games = Option(discord.User, Message("Just their games"))
    yield Command("leaderboard", Message("This server's ratings and wins"), _leaderboard, game | ranking)
    yield Command("stats", Message("A player's record"), _stats, {"player": whose_record} | game)
    yield Command("history", Message("Recent games, each with its review"), _history, {"player": whose_games} | game)
    yield Command("odds", Message("This server's throws beside the odds"), _odds, game)


async def _leaderboard(
    services: Services, reply: Reply, game: str = "", period: str = Period.ALL, sort: str = Sort.RATING
) -> None:
    await handlers.leaderboard(services, reply, reply.user_id, game, Period(period), Sort(sort), 0)


async def _stats(services: Services, reply: Reply, player: discord.User | None = None, game: str = "") -> None:
    await handlers.stats(services, reply, Person(player.id, player.display_name) if player else reply.person, game)


async def _history(services: Services, reply: Reply, player: discord.User | None = None, game: str = "") -> None:
    await handlers.history(services, reply, reply.user_id, game, player.id if player else 0, 0, *LATEST)


async def _odds(services: Services, reply: Reply, game: str = "") -> None:
    await handlers.odds(services, reply, game)


ROUTES: dict[str, Route] = {
    Control.BOARD: Route(handlers.leaderboard, (number, str, Period, Sort, page_number)),
    Control.HISTORY: Route(handlers.history, (number, str, number, page_number, Direction, number)),
}
FEATURE = Feature(commands, ROUTES)
