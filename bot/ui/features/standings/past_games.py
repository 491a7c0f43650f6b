"""A page of the server's history."""

from typing import NamedTuple

import discord

from bot.games.party import PARTY
from bot.storage.standings.boards import HISTORY_PAGE, Finisher, History, PastGame
from bot.storage.standings.history import LATEST, Direction
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import bold_name, distinct_players, name_of, relative_time, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.words import _, ngettext


class HistoryQuery(NamedTuple):
    asker: int
    kind: str  # empty for every game
    player: int  # 0 for everyone
    page: int
    direction: Direction
    beyond: int  # the game to go on from, or 0


def history(query: HistoryQuery, games: GameKinds, found: History) -> Screen:
    numbered = list(enumerate(found.page, query.page * HISTORY_PAGE + 1))
    text = "\n".join(_past_game(number, games[past.kind], past, query.player) for number, past in numbered)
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
    who = f"<@{query.player}>"  # in an embed, a mention pings nobody
    return _("{who} has no finished games to show.", who=who) if query.player else _("No finished games to show.")


def _past_game(number: int, game: GameKind, past: PastGame, user_id: int) -> str:
    """The winner, and how they did against the person with this id, or else against the runner-up."""
    names = distinct_players(finisher.player for finisher in past.finishers)
    first, *losers = (finisher._replace(player=name) for finisher, name in zip(past.finishers, names, strict=True))
    rival = next((loser for loser in losers if loser.player.user_id == user_id), losers[0])
    winner = bold_name(first.player)
    won = _("{winner} won a party", winner=winner) if past.kind == PARTY else _("{winner} won", winner=winner)
    details = side_by_side(
        _margin(first, rival),
        ngettext("{count} player", "{count} players", len(past.finishers)) if len(losers) > 1 else "",
        # Translators: of a game that someone left before their first throw, so that it is in nobody's standings.
        "" if past.counted else _("not counted"),
    )
    return stacked(
        side_by_side(f"`{number}` {game.presenter.icon} {won}", relative_time(past.ended_at)), f"> {details}"
    )


def _margin(winner: Finisher, rival: Finisher) -> str:
    if rival.went_out:
        # Translators: they left the game, or ran out of time.
        return _("{name} went out", name=name_of(rival.player))
    # Translators: the winner's score and then a loser's, as in "100 to 60 against Bob".
    return _("{score} to {theirs} against {name}", score=winner.score, theirs=rival.score, name=name_of(rival.player))
