"""Draws `/leaderboard`: the top of every board, or a page of one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import discord

from bot.storage.standings.boards import BOARD_PAGE, Board
from bot.storage.standings.periods import Period, bounds
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort
from bot.storage.standings.seasons import Season
from bot.tables.players import Person
from bot.ui.features.standings.board_kind import BoardKind
from bot.ui.features.standings.board_lines import RATING, board_lines, board_names, people_on
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, Screen, button, select
from bot.ui.kit.text import fixed_time, side_by_side, small, stacked
from bot.words import Message, _, ngettext

PERIODS = {
    Period.SEASON: Message("this season"),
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
CALENDAR = (Period.MONTH, Period.WEEK, Period.DAY)
TOP = 5  # lines of each board when several are shown together
_SEASONS_IN_MENU = 25  # Discord's limit


class BoardQuery(NamedTuple):
    """Says which page of which board to show, and who asked for it."""

    asker: int
    kind: str  # empty for every game
    period: Period
    sort: Sort
    page: int
    season: int  # 0 for the current one


def leaderboard(
    query: BoardQuery,
    boards: Sequence[tuple[BoardKind, Board]],
    seasons: Sequence[Season],
    now: float,
    namesakes: Sequence[Person],
) -> Screen:
    """Build the leaderboard screen.

    `namesakes` are members whose names look like those shown. They keep "Sam (2)" the same person on every page.
    """
    played = [(kind, board) for kind, board in boards if board.people]
    summary = len(played) > 1 and not query.page
    # Ratings reset with a season, so a gain that spans two would not match the rating beside it.
    with_gain = query.period in CALENDAR and bounds(query.period, now)[0] >= (seasons[-1].began_at or float("-inf"))
    names = board_names([*namesakes, *people_on(board for _kind, board in played)])
    embeds = [
        _board(query, kind, board, names, TOP if summary else BOARD_PAGE, len(seasons), with_gain=with_gain)
        for kind, board in boards
        if board.people or query.kind or kind.rated
    ]
    controls = [
        *(_full_board_buttons(query, played) if summary else _page_buttons(query, played)),
        *_season_menu(query, seasons),
    ]
    return Screen(_heading(query, seasons, now), embeds, controls)


def _heading(query: BoardQuery, seasons: Sequence[Season], now: float) -> str:
    season = seasons[query.season - 1]  # season 0 gives the last, which is the current one
    if query.period in (Period.MONTH, Period.WEEK):
        dates = _("Until {time}", time=fixed_time(bounds(query.period, now)[1], with_date=True))
    elif query.period is Period.SEASON and season.ended_at:
        dates = _("Ended {time}", time=fixed_time(season.ended_at, with_date=True))
    elif query.period is Period.SEASON and season.began_at:
        dates = _("Since {time}", time=fixed_time(season.began_at, with_date=True))
    else:
        dates = ""
    if query.period is not Period.SEASON:
        period = str(PERIODS[query.period])
    else:
        period = _("season {number}", number=season.number) if len(seasons) > 1 else PERIODS[Period.ALL]
    # Translators: {period} is such as "this week" or "season 2".
    return stacked(_("**Leaderboard** · {period}", period=period), small(dates))


def _board(
    query: BoardQuery,
    kind: BoardKind,
    board: Board,
    names: Mapping[int, str],
    length: int,
    season: int,
    *,
    with_gain: bool,
) -> discord.Embed:
    """Build one board's embed: its first `length` lines, then the asker's if it is not among them.

    `season` is the number of the current one.
    """
    embed = discord.Embed(title=kind.heading, colour=kind.colour)
    if not board.people:
        embed.description = _empty_board_text(query, kind)
        return embed
    sort, page = kind.sort_for(query.sort), board.page[:length]
    own_line = [board.own] if board.own and board.own not in page else []
    shown = kind.columns(sort, with_gain=with_gain)
    lines = board_lines([*page, *own_line], shown, sort, names, query.asker)
    embed.description = stacked("" if page else _("Nobody on this page."), *lines)
    spans_seasons = season > 1 and query.period is not Period.SEASON
    notes = [_("rating this season") if column is RATING and spans_seasons else column.heading for column in shown]
    if sort is Sort.ACCURACY:
        notes.append(
            ngettext("? marks fewer than {count} decision", "? marks fewer than {count} decisions", SETTLED_CHOICES)
        )
    if length == BOARD_PAGE and board.people > len(page):
        notes.append(ngettext("{count} player", "{count} players", board.people))
    return embed.set_footer(text=side_by_side(*notes))


def _empty_board_text(query: BoardQuery, kind: BoardKind) -> str:
    if query.season:
        return _("Nobody played this in that season.")
    if query.period is Period.ALL:
        return _("Nobody is on this board yet. Be the first, with `{command}`.", command=kind.command)
    return _("Nobody is on the board for this period yet. Be the first, with `{command}`.", command=kind.command)


def _full_board_buttons(query: BoardQuery, played: Sequence[tuple[BoardKind, Board]]) -> Iterator[Item]:
    """Yield a button for each board that has more people than the summary shows."""
    for kind, board in played:
        if board.people > TOP:
            # Translators: a button that opens a whole board. {icon} stands for its game, and {count} is of players.
            label = ngettext("{icon} All {count}", "{icon} All {count}", board.people, icon=kind.icon)
            yield _board_button(label, query._replace(kind=kind.key))


def _page_buttons(query: BoardQuery, played: Sequence[tuple[BoardKind, Board]]) -> Iterator[Item]:
    pages = max((-(-board.people // BOARD_PAGE) for _kind, board in played), default=0)
    if pages > 1 or query.page:
        yield _board_button(_("‹ Previous"), query._replace(page=max(query.page - 1, 0)), enabled=query.page > 0)
        yield _board_button(_("Next ›"), query._replace(page=query.page + 1), enabled=query.page + 1 < pages)


def _board_button(label: str, to: BoardQuery, *, enabled: bool = True) -> Item:
    control, when = (StandingsControl.PAST_BOARD, to.season) if to.season else (Control.BOARD, to.period)
    return button(label, control, to.asker, to.kind, when, to.sort, to.page, enabled=enabled)


def _season_menu(query: BoardQuery, seasons: Sequence[Season]) -> Iterator[Item]:
    if query.period is Period.SEASON and len(seasons) > 1:
        options = [
            discord.SelectOption(label=_("Season {number}", number=season.number), value=str(season.number))
            for season in seasons[::-1][:_SEASONS_IN_MENU]
        ]
        yield select(_("Another season"), options, StandingsControl.SEASONS, query.asker, query.kind, query.sort, row=1)
