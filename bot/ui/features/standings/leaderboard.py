"""The leaderboard: the top of every board, or the pages of one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import discord

from bot.games.party import PARTY
from bot.storage.standings.boards import BOARD_PAGE, Board
from bot.storage.standings.periods import Period, bounds
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort, sort_for
from bot.storage.standings.seasons import FIRST_SEASON, Season
from bot.tables.table import Person
from bot.ui.features.standings.board_lines import board_lines, board_names, columns, people_on
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, Screen, button, select
from bot.ui.kit.text import fixed_time, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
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
TOP = 5  # of each board, where several are shown together
_SEASONS_IN_MENU = 25  # Discord's limit


class BoardQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    period: Period
    sort: Sort
    page: int
    season: int = 0  # one that has ended, or else 0


def leaderboard(
    query: BoardQuery,
    boards: Sequence[tuple[GameKind, Board]],
    seasons: Sequence[Season] = (FIRST_SEASON,),
    now: float = 0,
    namesakes: Sequence[Person] = (),
) -> Screen:
    played = [(game, board) for game, board in boards if board.people]
    tops = len(played) > 1 and not query.page
    # Over a change of season, a gain would not add up to the rating beside it.
    with_gain = query.period in CALENDAR and bounds(query.period, now)[0] >= (seasons[-1].began_at or float("-inf"))
    names = board_names([*namesakes, *people_on(board for _game, board in played)])
    embeds = [
        _board(query, game, board, names, TOP if tops else BOARD_PAGE, with_gain=with_gain)
        for game, board in boards
        if board.people or query.kind or game.key != PARTY
    ]
    controls = [*(_whole_boards(query, played) if tops else _page_turners(query, played)), *_menu(query, seasons)]
    return Screen(_heading(query, seasons, now), embeds, controls)


def _heading(query: BoardQuery, seasons: Sequence[Season], now: float) -> str:
    season = seasons[query.season - 1]  # the last for 0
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
    query: BoardQuery, game: GameKind, board: Board, names: Mapping[int, str], length: int, *, with_gain: bool
) -> discord.Embed:
    embed = discord.Embed(title=game.heading, colour=game.presenter.colour)
    if not board.people:
        embed.description = _nobody(query, game)
        return embed
    sort, page = sort_for(game.key, query.sort), board.page[:length]
    apart = [board.own] if board.own and board.own not in page else []
    shown = columns(game.key, sort, with_gain=with_gain)
    lines = board_lines([*page, *apart], shown, sort, names, query.asker)
    embed.description = stacked("" if page else _("Nobody on this page."), *lines)
    notes = [column.heading for column in shown]
    if sort is Sort.ACCURACY:
        notes.append(
            ngettext("? marks fewer than {count} decision", "? marks fewer than {count} decisions", SETTLED_CHOICES)
        )
    if length == BOARD_PAGE and board.people > len(page):
        notes.append(ngettext("{count} player", "{count} players", board.people))
    return embed.set_footer(text=side_by_side(*notes))


def _nobody(query: BoardQuery, game: GameKind) -> str:
    if query.season:
        return _("Nobody played this in that season.")
    command = "/pigs party" if game.key == PARTY else f"/{game.key} start"
    if query.period is Period.ALL:
        return _("Nobody is on this board yet. Be the first, with `{command}`.", command=command)
    return _("Nobody is on the board for this period yet. Be the first, with `{command}`.", command=command)


def _whole_boards(query: BoardQuery, played: Sequence[tuple[GameKind, Board]]) -> Iterator[Item]:
    for game, board in played:
        if board.people > TOP:
            # Translators: a button that opens a whole board. {icon} stands for its game, and {count} is of players.
            label = ngettext("{icon} All {count}", "{icon} All {count}", board.people, icon=game.presenter.icon)
            yield _link(label, query._replace(kind=game.key))


def _page_turners(query: BoardQuery, played: Sequence[tuple[GameKind, Board]]) -> Iterator[Item]:
    pages = max((-(-board.people // BOARD_PAGE) for _game, board in played), default=0)
    if pages > 1 or query.page:
        yield _link(_("‹ Previous"), query._replace(page=max(query.page - 1, 0)), enabled=query.page > 0)
        yield _link(_("Next ›"), query._replace(page=query.page + 1), enabled=query.page + 1 < pages)


def _link(label: str, to: BoardQuery, *, enabled: bool = True) -> Item:
    control, when = (StandingsControl.PAST_BOARD, to.season) if to.season else (Control.BOARD, to.period)
    return button(label, control, to.asker, to.kind, when, to.sort, to.page, enabled=enabled)


def _menu(query: BoardQuery, seasons: Sequence[Season]) -> Iterator[Item]:
    if query.period is Period.SEASON and len(seasons) > 1:
        options = [
            discord.SelectOption(label=_("Season {number}", number=season.number), value=str(season.number))
            for season in seasons[::-1][:_SEASONS_IN_MENU]
        ]
        yield select(_("Another season"), options, StandingsControl.SEASONS, query.asker, query.kind, query.sort, row=1)
