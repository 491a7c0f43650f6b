"""Draws `/history`, a page of the server's finished games."""

from collections.abc import Mapping
from typing import NamedTuple

import discord

from bot.storage.standings.boards import HISTORY_PAGE, Finisher, History, PastGame
from bot.storage.standings.history import LATEST, Direction
from bot.ui.features.standings.board_kind import GameBoard
from bot.ui.features.standings.kinds import game_boards
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import bold, bold_name, distinct_players, escape, name_of, relative_time, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import _, ngettext


class HistoryQuery(NamedTuple):
    """Says which page of which games to show. Its fields are the arguments of the Newer and Older buttons."""

    asker: int
    kind: str  # empty for every game
    player: int  # 0 for everyone
    page: int
    direction: Direction
    beyond: int  # the id of the game after which the page begins, or 0


def history(query: HistoryQuery, games: GameKinds, found: History, name: str = "") -> Screen:
    """Build a page of games. `name` is that of the player who was asked for, if it is known."""
    kinds = {kind.key: kind for kind in game_boards(games)}
    numbered = list(enumerate(found.page, query.page * HISTORY_PAGE + 1))
    text = "\n".join(_past_game(number, kinds[past.kind], past, query.player) for number, past in numbered)
    embed = discord.Embed(description=text or _no_games(name), colour=PINK)
    # Translators: a button that opens the review of the game with this number in the list.
    controls = [button(_("Review {number}", number=number), Control.REVIEW, past.id) for number, past in numbered]
    if query.page or found.more:
        newer, older = _newer_page(query, found), _older_page(query, found)
        controls.append(button(_("‹ Newer"), Control.HISTORY, *newer, enabled=query.page > 0, row=1))
        controls.append(button(_("Older ›"), Control.HISTORY, *older, enabled=found.more, row=1))
    return Screen(_heading(query, kinds, found), [embed], controls)


def _newer_page(query: HistoryQuery, found: History) -> HistoryQuery:
    """Return the query for the Newer button. The first page always starts from the latest game."""
    if query.page > 1 and found.page:
        return query._replace(page=query.page - 1, direction=Direction.NEWER, beyond=found.page[0].id)
    return query._replace(page=0, direction=LATEST.direction, beyond=LATEST.game_id)


def _older_page(query: HistoryQuery, found: History) -> HistoryQuery:
    return query._replace(page=query.page + 1, direction=Direction.OLDER, beyond=found.page[-1].id if found.page else 0)


def _heading(query: HistoryQuery, kinds: Mapping[str, GameBoard], found: History) -> str:
    """Return the heading, which names the player and the game if the list is filtered by them."""
    game = kinds[query.kind].title if query.kind else ""
    seats = (finisher.player for past in found.page for finisher in past.finishers)
    name = next((name_of(player) for player in seats if player.user_id == query.player), None)
    return side_by_side(_("**Recent games of {name}**", name=name) if name else _("**Recent games**"), game)


def _no_games(name: str) -> str:
    return (
        _("{who} has no finished games to show.", who=bold(escape(name))) if name else _("No finished games to show.")
    )


def _past_game(number: int, kind: GameBoard, past: PastGame, user_id: int) -> str:
    """Describe a game: its winner, and their margin over `user_id` if that person lost, else the runner-up."""
    names = distinct_players(finisher.player for finisher in past.finishers)
    first, *losers = (finisher._replace(player=name) for finisher, name in zip(past.finishers, names, strict=True))
    rival = next((loser for loser in losers if loser.player.user_id == user_id), losers[0])
    won = kind.tell_win(bold_name(first.player))
    details = side_by_side(
        _margin(first, rival),
        ngettext("{count} player", "{count} players", len(past.finishers)) if len(losers) > 1 else "",
        # Translators: of a game that someone left before their first throw, so that it is in nobody's standings.
        "" if past.counted else _("not counted"),
    )
    return stacked(side_by_side(f"`{number}` {kind.icon} {won}", relative_time(past.ended_at)), f"> {details}")


def _margin(winner: Finisher, rival: Finisher) -> str:
    if rival.went_out:
        # Translators: they left the game, or ran out of time.
        return _("{name} went out", name=name_of(rival.player))
    # Translators: the winner's score and then a loser's, as in "100 to 60 against Bob".
    return _("{score} to {theirs} against {name}", score=winner.score, theirs=rival.score, name=name_of(rival.player))
