"""The leaderboard."""

from collections.abc import Sequence
from typing import NamedTuple

import discord

from bot.storage.standings.boards import BOARD_PAGE, Board, Standing
from bot.storage.standings.periods import Period
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort
from bot.ui.game_kind import GameKind
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Screen, button
from bot.ui.kit.text import count, escape, medal, percent, signed

PERIODS = {Period.ALL: "all time", Period.MONTH: "this month", Period.WEEK: "this week", Period.DAY: "last 24 hours"}
SORTS = {Sort.RATING: "rating", Sort.WINS: "wins", Sort.BEST_TURN: "best turn", Sort.ACCURACY: "accuracy"}


class BoardQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    period: Period
    sort: Sort
    page: int


def leaderboard(query: BoardQuery, boards: Sequence[tuple[GameKind, Board]]) -> Screen:
    pages = max(-(-board.people // BOARD_PAGE) for _, board in boards)
    controls = [
        button("‹ Previous", Control.BOARD, *query._replace(page=max(query.page - 1, 0)), enabled=query.page > 0),
        button("Next ›", Control.BOARD, *query._replace(page=query.page + 1), enabled=query.page + 1 < pages),
    ]
    embeds = [_board(query, game, board) for game, board in boards]
    return Screen(embeds=embeds, controls=controls if pages > 1 or query.page else ())


def _board(query: BoardQuery, game: GameKind, board: Board) -> discord.Embed:
    embed = discord.Embed(title=f"{game.heading} · {PERIODS[query.period]}", colour=game.presenter.colour)
    if not board.people:
        embed.description = f"No finished games yet. `/{game.key} start` opens a table."
        return embed
    embed.description = "\n".join(_line(query, standing) for standing in board.page) or "Nobody on this page."
    if board.own:
        embed.add_field(name=f"Your place: {board.own.place} of {board.people:,}", value=_line(query, board.own))
    footer = f"By {SORTS[query.sort]} · {count(board.people, 'player')} · page {query.page + 1}"
    if query.sort is Sort.ACCURACY:
        footer += f"\n? marks fewer than {SETTLED_CHOICES} decisions"
    return embed.set_footer(text=footer)


def _line(query: BoardQuery, standing: Standing) -> str:
    if query.sort is Sort.BEST_TURN:
        figure = f"{standing.best_turn:,}"
    elif query.sort is Sort.ACCURACY:
        unsure = "?" * (standing.choices < SETTLED_CHOICES)
        figure = "no accuracy" if standing.accuracy is None else percent(standing.accuracy) + unsure
    elif standing.rating is None:
        figure = "unrated"
    else:
        figure = f"{standing.rating:.0f}" + ("" if query.period is Period.ALL else f" ({signed(standing.rating_gain)})")
    record = f"won\u00a0{standing.wins:,}\u00a0of\u00a0{standing.games:,}"
    return f"{medal(standing.place)} **{escape(standing.name)}** {figure} · {record}"
