"""A page of the server's history."""

from typing import NamedTuple

import discord

from bot.storage.standings.boards import HISTORY_PAGE, History, PastGame
from bot.storage.standings.history import LATEST, Direction
from bot.ui.game_kind import GameKind, GameKinds
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import name_of, relative_time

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
    embed = discord.Embed(title="Recent games", description=text or "No finished games to show.", colour=PINK)
    controls = [button(f"Review {number}", Control.REVIEW, past.id) for number, past in numbered]
    if query.page or found.more:
        newer, older = _newer_page(query, found), _older_page(query, found)
        controls.append(button("‹ Newer", Control.HISTORY, *newer, enabled=query.page > 0, row=1))
        controls.append(button("Older ›", Control.HISTORY, *older, enabled=found.more, row=1))
    return Screen(embeds=[embed], controls=controls)


def _newer_page(query: HistoryQuery, found: History) -> HistoryQuery:
    """The first page always has the latest games, however many have ended since."""
    if query.page > 1 and found.page:
        return query._replace(page=query.page - 1, direction=Direction.NEWER, beyond=found.page[0].id)
    return query._replace(page=0, direction=LATEST.direction, beyond=LATEST.game_id)


def _older_page(query: HistoryQuery, found: History) -> HistoryQuery:
    return query._replace(page=query.page + 1, direction=Direction.OLDER, beyond=found.page[-1].id if found.page else 0)


def _past_game(number: int, game: GameKind, past: PastGame) -> str:
    winner, *losers = past.finishers
    beaten = [f"{name_of(f.player)} {'(out)' if f.went_out else f'{f.score:,}'}" for f in losers[:_LOSERS_SHOWN]]
    more = f" and {len(losers) - _LOSERS_SHOWN} more" if len(losers) > _LOSERS_SHOWN else ""
    return (
        f"`{number}` {game.heading} · {relative_time(past.ended_at)}\n"
        f"**{name_of(winner.player)}** {winner.score:,} beat {', '.join(beaten)}{more}"
    )
