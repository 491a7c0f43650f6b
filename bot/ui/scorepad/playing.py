"""The scorepad of a running game. It always has the same number of short lines, so its buttons do not move."""

from typing import NamedTuple

from bot.tables.results import Update
from bot.tables.table import LOBBY_SECONDS, Player, Setup, Table
from bot.ui.kit.components import Embed
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import distinct_players, duration, name_of, remembered, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.controls import controls
from bot.ui.scorepad.options import deadline_time, footer, title
from bot.ui.scorepad.position import score_lines
from bot.ui.scorepad.story import asides, headline, who_at
from bot.words import _

_duration = remembered(duration)


class _Frame(NamedTuple):
    """What no move changes."""

    title: str
    names: tuple[str, ...]
    footer: str


def playing(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state = update.table, update.table.current
    news, frame = headline(table, game, gallery), _frame(game, table.setup, table.players, table.seats)
    at_stake = game.presenter.total(state, table.keep)
    scores = score_lines(state, frame.names, at_stake, update.chances)
    embed = {
        "author": {"name": frame.title},
        "description": news.text,
        "color": news.colour,
        # In a field, which has a phone's whole width even beside a picture.
        "fields": [{"name": _scores_heading(update), "value": stacked(scores, asides(table, game)), "inline": False}],
        "footer": {"text": frame.footer},
    }
    if game.presenter.corner_picture and (url := gallery.urls.get(news.picture)):
        embed["thumbnail"] = {"url": url}
    if user_id := table.in_turn.user_id:
        mention = f"<@{user_id}>"
        turn = _("{who}, your turn", who=mention)
    else:
        turn = _("{who} is playing…", who=who_at(table, state.seat))
    return Screen(stacked(turn, small(_clock(table, update.deadline))), [Embed(embed)], controls(table, game))


@remembered
def _frame(game: GameKind, setup: Setup, players: tuple[Player, ...], seats: tuple[int, ...]) -> _Frame:
    table = Table(setup, players, seats)
    return _Frame(title(table, game), tuple(map(name_of, distinct_players(table.seated))), footer(table))


def _scores_heading(update: Update) -> str:
    if update.chances is None:
        return _("Scores")
    return _("Scores · exact win chance") if update.exact else _("Scores · estimated win chance")


def _clock(table: Table, deadline: float | None) -> str:
    if table.direct:
        # Translators: this and the next few stand under "your turn", and must fit one line of a phone.
        return _("No turn clock and no pings here")
    if table.in_turn.level:
        return _("💭 Thinking…")
    if deadline is None:
        return _("No clock · ends after {time} idle", time=_duration(LOBBY_SECONDS))
    time = deadline_time(table, deadline)
    if table.current.seat in table.warned:
        # Translators: {time} is such as "20:41:30". A second timeout in a row puts a player out of the game.
        return _("⚠️ Play by {time}, or you're out", time=time)
    # Translators: such as "90 s, until 20:41:30".
    return _("⏳ {length}, until {time}", length=_duration(table.options.timer), time=time)
