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
from bot.ui.kit.text import escape, medal, percent, rating, side_by_side, signed, stacked
from bot.words import Message, _, ngettext, number

PERIODS = {
    Period.ALL: Message("all time"),
    Period.MONTH: Message("this month"),
    Period.WEEK: Message("this week"),
    Period.DAY: Message("last 24 hours"),
}
SORTS = {
    Sort.RATING: Message("rating"),
    Sort.WINS: Message("wins"),
    Sort.BEST_TURN: Message("best turn"),
    Sort.ACCURACY: Message("accuracy"),
}
_RANKED_BY = {
    # Translators: this and the next say how a leaderboard is sorted.
    Sort.RATING: Message("By rating"),
    Sort.WINS: Message("By wins"),
    Sort.BEST_TURN: Message("By best turn"),
    Sort.ACCURACY: Message("By accuracy"),
}


class BoardQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    period: Period
    sort: Sort
    page: int


def leaderboard(query: BoardQuery, boards: Sequence[tuple[GameKind, Board]]) -> Screen:
    pages = max(-(-board.people // BOARD_PAGE) for _game, board in boards)
    controls = [
        button(_("‹ Previous"), Control.BOARD, *query._replace(page=max(query.page - 1, 0)), enabled=query.page > 0),
        button(_("Next ›"), Control.BOARD, *query._replace(page=query.page + 1), enabled=query.page + 1 < pages),
    ]
    embeds = [_board(query, game, board) for game, board in boards]
    return Screen(embeds=embeds, controls=controls if pages > 1 or query.page else ())


def _board(query: BoardQuery, game: GameKind, board: Board) -> discord.Embed:
    embed = discord.Embed(title=f"{game.heading} · {PERIODS[query.period]}", colour=game.presenter.colour)
    if not board.people:
        embed.description = _("No finished games yet. `/{game} start` opens a table.", game=game.key)
        return embed
    embed.description = "\n".join(_line(query, standing) for standing in board.page) or _("Nobody on this page.")
    if board.own:
        place = _("Your place: {place} of {people}", place=board.own.place, people=board.people)
        embed.add_field(name=place, value=_line(query, board.own))
    players = ngettext("{count} player", "{count} players", board.people)
    footer = side_by_side(_RANKED_BY[query.sort], players, _("page {page}", page=query.page + 1))
    if query.sort is Sort.ACCURACY:
        key = ngettext("? marks fewer than {count} decision", "? marks fewer than {count} decisions", SETTLED_CHOICES)
        footer = stacked(footer, key)
    return embed.set_footer(text=footer)


def _line(query: BoardQuery, standing: Standing) -> str:
    if query.sort is Sort.BEST_TURN:
        figure = number(standing.best_turn)
    elif query.sort is Sort.ACCURACY:
        unsure = "?" * (standing.choices < SETTLED_CHOICES)
        figure = _("no accuracy") if standing.accuracy is None else percent(standing.accuracy) + unsure
    elif standing.rating is None:
        figure = _("unrated")
    else:
        figure = rating(standing.rating) + ("" if query.period is Period.ALL else f" ({signed(standing.rating_gain)})")
    record = _("won {wins} of {games}", wins=standing.wins, games=standing.games).replace(" ", "\u00a0")
    return f"{medal(standing.place)} **{escape(standing.name)}** {figure} · {record}"
