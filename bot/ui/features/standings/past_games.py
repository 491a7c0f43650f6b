"""A page of the server's history."""

from typing import NamedTuple

import discord

from bot import words
from bot.storage.standings.boards import HISTORY_PAGE, History, PastGame
from bot.storage.standings.history import LATEST, Direction
from bot.ui.game_kind import GameKind, GameKinds
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import bold_name, name_of, relative_time
from bot.words import _, ngettext

_LOSERS_SHOWN = 2


class HistoryQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    player: int  # 0 for everyone
    page: int
    direction: Direction
    beyond: int  # the game to go on from, or 0


def history(query: HistoryQuery, games: GameKinds, found: History) -> Screen:
    numbered = list(enumerate(found.page, query.page * HISTORY_PAGE + 1))
    text = "\n\n".join(_past_game(number, games[past.kind], past) for number, past in numbered)
    embed = discord.Embed(title=_("Recent games"), description=text or _("No finished games to show."), colour=PINK)
    # Translators: a button that opens the review of the game with this number in the list.
    controls = [button(_("Review {number}", number=number), Control.REVIEW, past.id) for number, past in numbered]
    if query.page or found.more:
        newer, older = _newer_page(query, found), _older_page(query, found)
        controls.append(button(_("‹ Newer"), Control.HISTORY, *newer, enabled=query.page > 0, row=1))
        controls.append(button(_("Older ›"), Control.HISTORY, *older, enabled=found.more, row=1))
    return Screen(embeds=[embed], controls=controls)


def _newer_page(query: HistoryQuery, found: History) -> HistoryQuery:
    """The first page always has the latest games, however many have ended since."""
    if query.page > 1 and found.page:
        return query._replace(page=query.page - 1, direction=Direction.NEWER, beyond=found.page[0].id)
    return query._replace(page=0, direction=LATEST.direction, beyond=LATEST.game_id)


def _older_page(query: HistoryQuery, found: History) -> HistoryQuery:
    return query._replace(page=query.page + 1, direction=Direction.OLDER, beyond=found.page[-1].id if found.page else 0)


def _past_game(number: int, game: GameKind, past: PastGame) -> str:
    return f"`{number}` {game.heading} · {relative_time(past.ended_at)}\n{_result(past)}"


def _result(past: PastGame) -> str:
    first, *losers = past.finishers
    winner = f"{bold_name(first.player)} {words.number(first.score)}"
    shown = [
        # Translators: in place of a score, for a player who went out of the game.
        _("{name} (out)", name=name_of(loser.player))
        if loser.went_out
        else f"{name_of(loser.player)} {words.number(loser.score)}"
        for loser in losers[:_LOSERS_SHOWN]
    ]
    beaten, more = words.listed(shown, "unit-short"), len(losers) - len(shown)
    if not more:
        # Translators: each name comes with its score, as in "Ann 100 beat Bob 60, Cy 45".
        return _("{winner} beat {losers}", winner=winner, losers=beaten)
    return ngettext(
        "{winner} beat {losers} and {count} more",
        "{winner} beat {losers} and {count} more",
        more,
        winner=winner,
        losers=beaten,
    )
