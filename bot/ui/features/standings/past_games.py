"""A page of the server's history."""

from collections.abc import Sequence
from typing import NamedTuple

import discord

from bot import words
from bot.storage.standings.boards import HISTORY_PAGE, Finisher, History, PastGame
from bot.storage.standings.history import LATEST, Direction
from bot.tables.results import PARTY
from bot.ui.game_kind import GameKind, GameKinds
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import bold_name, distinct_players, name_of, relative_time, side_by_side, small, stacked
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
    text = stacked(*(_past_game(number, games[past.kind], past, query.player) for number, past in numbered))
    embed = discord.Embed(description=text or _no_games(query), colour=PINK)
    # Translators: a button that opens the review of the game with this number in the list.
    controls = [button(_("Review {number}", number=number), Control.REVIEW, past.id) for number, past in numbered]
    if query.page or found.more:
        newer, older = _newer_page(query, found), _older_page(query, found)
        controls.append(button(_("‹ Newer"), Control.HISTORY, *newer, enabled=query.page > 0, row=1))
        controls.append(button(_("Older ›"), Control.HISTORY, *older, enabled=found.more, row=1))
    return Screen(_heading(query, games, found), [embed], controls)


def _newer_page(query: HistoryQuery, found: History) -> HistoryQuery:
    """The first page always has the latest games, however many have ended since."""
    if query.page > 1 and found.page:
        return query._replace(page=query.page - 1, direction=Direction.NEWER, beyond=found.page[0].id)
    return query._replace(page=0, direction=LATEST.direction, beyond=LATEST.game_id)


def _older_page(query: HistoryQuery, found: History) -> HistoryQuery:
    return query._replace(page=query.page + 1, direction=Direction.OLDER, beyond=found.page[-1].id if found.page else 0)


def _heading(query: HistoryQuery, games: GameKinds, found: History) -> str:
    """Says how the list was narrowed."""
    game = games[query.kind].presenter.title if query.kind else ""
    seats = (finisher.player for past in found.page for finisher in past.finishers)
    name = next((name_of(player) for player in seats if player.user_id == query.player), None)
    return side_by_side(_("**Recent games of {name}**", name=name) if name else _("**Recent games**"), game)


def _no_games(query: HistoryQuery) -> str:
    if query.player:  # in an embed, a mention pings nobody
        return _("{who} has no finished games to show.", who=f"<@{query.player}>")
    return _("No finished games to show.")


def _past_game(number: int, game: GameKind, past: PastGame, user_id: int) -> str:
    names = distinct_players(finisher.player for finisher in past.finishers)
    finishers = [finisher._replace(player=player) for finisher, player in zip(past.finishers, names, strict=True)]
    # Translators: of a game that someone left before their first throw, so that it is in nobody's standings.
    about = side_by_side(game.heading, relative_time(past.ended_at), "" if past.counted else _("not counted"))
    return stacked(f"`{number}` {_result(past.kind, finishers, user_id)}", small(about))


def _result(kind: str, finishers: Sequence[Finisher], user_id: int) -> str:
    """It always names the person with this id."""
    first, *losers = finishers
    winner, theirs = bold_name(first.player), [loser for loser in losers if loser.player.user_id == user_id]
    if kind == PARTY:
        won = ngettext(
            "{winner} won a party of {count}", "{winner} won a party of {count}", len(finishers), winner=winner
        )
        return side_by_side(won, *map(_loser, theirs))
    if len(losers) == 1 and losers[0].went_out:
        # Translators: the loser left the game, or ran out of time.
        return _("{winner} won when {loser} went out", winner=winner, loser=name_of(losers[0].player))
    shown = losers if len(losers) <= _LOSERS_SHOWN else theirs or losers[:1]
    if first.score or not all(loser.went_out for loser in losers):
        winner = f"{winner}\u00a0{words.number(first.score)}"
    beaten, more = words.listed(map(_loser, shown), "unit-short"), len(losers) - len(shown)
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


def _loser(loser: Finisher) -> str:
    if loser.went_out:
        # Translators: in place of a score, for a player who went out of the game.
        return _("{name} (out)", name=name_of(loser.player))
    return f"{name_of(loser.player)}\u00a0{words.number(loser.score)}"
