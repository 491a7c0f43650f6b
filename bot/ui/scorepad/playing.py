"""Draws the scorepad of a running game. It always has the same number of short lines, so its buttons do not move."""

from bot.games.rules import MIN_SEATS
from bot.tables.results import Update
from bot.tables.table import LOBBY_SECONDS, Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import bold, duration, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.controls import controls
from bot.ui.scorepad.options import deadline_time, framed
from bot.ui.scorepad.position import score_lines
from bot.ui.scorepad.story import asides, headline, seat_names
from bot.words import _


def playing(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state, names = update.table, update.table.current, seat_names(update.table)
    news = headline(table, game, gallery, names)
    scores = score_lines(state, names, game.presenter.total(state, table.keep), update.chances)
    embed = framed(table, game, news.text, news.colour)
    # In a field, which has a phone's whole width even beside a picture.
    embed.add_field(name=_scores_heading(update), value=stacked(scores, asides(table, game, names)), inline=False)
    if game.presenter.corner_picture:
        embed.set_thumbnail(url=gallery.urls.get(news.picture))
    if user_id := table.in_turn.user_id:
        mention = f"<@{user_id}>"
        turn = _("{who}, your turn", who=mention)
    else:
        turn = _("{who} is playing…", who=bold(names[state.seat]))
    return Screen(_with_clock(turn, table, update.deadline), [embed], controls(table, game))


def _scores_heading(update: Update) -> str:
    if update.chances is None:
        return _("Scores")
    return _("Scores · exact win chance") if update.exact else _("Scores · estimated win chance")


def _with_clock(turn: str, table: Table, deadline: float | None) -> str:
    """Put the clock under whose turn it is. Against several computers it shares that line, to make room for Give up."""
    if table.venue.has_clock and table.solo and len(table.seats) > MIN_SEATS and not table.warned:
        return turn if deadline is None or table.in_turn.level else f"{turn} ⏳\u00a0{deadline_time(table, deadline)}"
    return stacked(turn, small(_clock(table, deadline)))


def _clock(table: Table, deadline: float | None) -> str:
    if not table.venue.has_clock:
        # Translators: this and the next few stand under "your turn", and must fit one line of a phone.
        return _("No turn clock and no pings here")
    if table.in_turn.level:
        return _("💭 Thinking…")
    if deadline is None:
        return _("No clock · ends after {time} idle", time=duration(LOBBY_SECONDS))
    time = deadline_time(table, deadline)
    if table.current.seat in table.warned:
        # Translators: {time} is such as "20:41:30". A second timeout in a row puts a player out of the game.
        return _("⚠️ Play by {time}, or you're out", time=time)
    # Translators: such as "90 s, until 20:41:30".
    return _("⏳ {length}, until {time}", length=duration(table.options.timer), time=time)
