"""The end of a season."""

from collections.abc import Iterator, Mapping, Sequence

import discord

from bot.storage.standings.boards import Board, Standing
from bot.storage.standings.ranking import Sort
from bot.ui.features.standings.board_lines import names_on_board
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import GOLD, Screen
from bot.ui.kit.text import rating, small, stacked
from bot.words import _, listed

Boards = Mapping[Sort, Board]  # the first pages of one game


def champions(season: int, games: Sequence[tuple[GameKind, Boards]]) -> discord.Embed | None:
    """None if nobody on the boards beat another person."""
    embed = discord.Embed(title=_("🏆 Champions of season {number}", number=season), colour=GOLD)
    for game, boards in games:
        if titles := stacked(*_titles(boards)):
            embed.add_field(name=game.heading, value=titles, inline=False)
    return embed if embed.fields else None


def announcement(ended: int, games: Sequence[tuple[GameKind, Boards]]) -> Screen:
    text = stacked(
        _("## Season {number} begins", number=ended + 1),
        _("Ratings and boards start afresh."),
        small(_("`/leaderboard` still has every earlier season.")),
    )
    return Screen(text, list(filter(None, [champions(ended, games)])))


def _titles(boards: Boards) -> Iterator[str]:
    rated = _leaders(boards[Sort.RATING]) if Sort.RATING in boards else []
    if rated and (best := rated[0].rating) is not None:
        # Translators: {names} is one person, or several who are level.
        yield _("🥇 Highest rating: {names}, {rating}", names=_names(rated, boards[Sort.RATING]), rating=rating(best))
    if (winners := _leaders(boards[Sort.WINS])) and winners[0].wins_vs_people:
        wins, games, names = winners[0].wins_vs_people, winners[0].games_vs_people, _names(winners, boards[Sort.WINS])
        # Translators: {names} is one person, or several who are level.
        yield _("🥇 Most wins: {names}, {wins} of {games}", names=names, wins=wins, games=games)


def _leaders(board: Board) -> list[Standing]:
    return [standing for standing in board.page if standing.rank == 1]


def _names(leaders: Sequence[Standing], board: Board) -> str:
    """As the board has them."""
    names = names_on_board(board.page)
    return listed(f"**{names[leader.user_id]}**" for leader in leaders)
