"""Declares `/leaderboard`, `/stats`, `/history`, `/odds` and `/standings`, and routes their buttons and menus."""

from collections.abc import Iterable, Iterator

import discord

from bot.storage.standings.history import LATEST, Direction
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import Sort
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.ui.features.standings import handlers, organising
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.champions import season_posts
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.features.standings.kinds import board_kinds, game_boards
from bot.ui.features.standings.leaderboard import PERIODS, SORTS
from bot.ui.handling.feature import Command, Feature, Group, Option, Route, between
from bot.ui.handling.services import Services
from bot.ui.kit.ids import Control, number, page_number
from bot.ui.kit.reply import Reply
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _

SEASONS = range(1, 10_001)


def commands(games: GameKinds) -> Iterator[Command]:
    kinds = board_kinds(games)
    game, odds_game = _game_option(kinds), _game_option(kind for kind in kinds if kind.rated)
    past_game = _game_option(game_boards(games))
    ranking = {
        "period": Option(str, Message("Which games count"), {period.value: name for period, name in PERIODS.items()}),
        "sort": Option(str, Message("What to rank by"), {sort.value: name for sort, name in SORTS.items()}),
        "season": Option(between(SEASONS), Message("An earlier season, by its number")),
    }
    whose_record = Option(discord.User, Message("Someone other than you"))
    whose_games = Option(discord.User, Message("Just their games"))
    yield Command("leaderboard", Message("This server's ratings and wins"), _leaderboard, game | ranking)
    yield Command("stats", Message("A player's record"), _stats, {"player": whose_record} | game)
    yield Command(
        "history", Message("Recent games, each with its review"), _history, {"player": whose_games} | past_game
    )
    yield Command("odds", Message("This server's throws beside the odds"), _odds, odds_game)
    group = Group("standings", Message("Look after this server's boards"), discord.Permissions(manage_guild=True))
    who = {"player": Option(discord.User, Message("Which person"))}
    yield Command("remove", Message("Take a person off the boards"), organising.unlist, who, group)
    yield Command("restore", Message("Put a person back on the boards"), organising.relist, who, group)
    yield Command("new-season", Message("Announce the champions and start afresh"), organising.new_season, group=group)


def _game_option(kinds: Iterable[BoardKind]) -> dict[str, Option]:
    return {"game": Option(str, Message("Just one game"), {kind.key: kind.title for kind in kinds})}


async def _leaderboard(
    services: Services, reply: Reply, game: str = "", period: str = Period.SEASON, sort: str = "", season: int = 0
) -> None:
    if season and period != Period.SEASON:
        raise Refusal(_("Choose either a `season` or a `period`."))
    # A rating covers one season, so any other period sorts by wins.
    order = Sort(sort or (Sort.RATING if period == Period.SEASON else Sort.WINS))
    await handlers.leaderboard(services, reply, reply.user_id, game, Period(period), order, 0, season)
    await handlers.explain_absence(services, reply)


async def _stats(services: Services, reply: Reply, player: discord.User | None = None, game: str = "") -> None:
    await handlers.stats(services, reply, Person(player.id, player.display_name) if player else reply.person, game)
    if player is None or player.id == reply.user_id:
        await handlers.explain_absence(services, reply)


async def _history(services: Services, reply: Reply, player: discord.User | None = None, game: str = "") -> None:
    user_id, name = (player.id, player.display_name) if player else (0, "")
    await handlers.history(services, reply, reply.user_id, game, user_id, 0, *LATEST, name=name)


async def _odds(services: Services, reply: Reply, game: str = "") -> None:
    await handlers.odds(services, reply, game)


ROUTES: dict[str, Route] = {
    Control.BOARD: Route(handlers.leaderboard, (number, str, Period, Sort, page_number)),
    Control.HISTORY: Route(handlers.history, (number, str, number, page_number, Direction, number)),
    StandingsControl.PAST_BOARD: Route(handlers.past_board, (number, str, number, Sort, page_number)),
    StandingsControl.SEASONS: Route(handlers.choose_season, (number, str, Sort, number)),
    StandingsControl.ODDS: Route(handlers.odds_page, (number, str)),
    StandingsControl.CAREER: Route(handlers.career, (number, str)),
    StandingsControl.FEATS: Route(handlers.feats, (number,)),
    StandingsControl.CONFIRM_SEASON: Route(organising.confirm_season, (number,)),
    StandingsControl.CONFIRM_UNLIST: Route(organising.confirm_unlist, (number,)),
    StandingsControl.RELIST: Route(organising.choose_to_relist, (number,)),
    StandingsControl.CONFIRM_RELIST: Route(organising.confirm_relist, (number,)),
}
FEATURE = Feature(commands, ROUTES, posts=season_posts)
