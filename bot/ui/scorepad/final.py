"""Draws the scorepad of a game that was played and has ended."""

import discord

from bot.games.rules import Event, Happened
from bot.tables.results import RatingChange, Update, places
from bot.tables.table import StopReason, Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GOLD, GREY, Item, Screen, button
from bot.ui.kit.text import bold_name, distinct_players, medal, name_of, rating, signed, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.feats import feat_lines
from bot.ui.scorepad.options import framed, series_score
from bot.ui.scorepad.story import leading_event, seat_names, sentence, who_at
from bot.words import Message, _, listed, ngettext, number, pgettext

_STOPPED = {
    StopReason.ASKED: Message("Someone stopped this game."),
    StopReason.IDLE: Message("This game ended because nobody had played for a long while."),
    StopReason.UNREACHABLE: Message("This game ended because I could no longer reach its channel."),
    StopReason.TOO_LONG: Message("This game ran to more moves than I can keep."),
    StopReason.DECLINED: Message("The challenge was declined."),
}


def finished(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    """Draw the winner, the places and the new ratings."""
    table, state = update.table, update.table.current
    assert state.winner is not None
    winner, place_of = table.player_at(state.winner), places(state)
    name, trophy = name_of(distinct_players(table.seated)[state.winner]), gallery.emojis.get("trophy", "🏆")
    cheer = _("{trophy} {who} wins!", trophy=trophy, who=name)
    story = stacked(f"## {cheer}", _last_move(table, game, gallery), _verdict(table, state.winner), series_score(table))
    lines = (
        f"{medal(place_of[seat])} {_score(table, seat)}{_rating(update.ratings.get(seat))}"
        for seat in sorted(range(len(place_of)), key=place_of.__getitem__)
    )
    embed = framed(table, game, story, GOLD).add_field(
        name=_("Places and ratings") if update.ratings else _("Places"),
        value=stacked(*lines, _uncounted(table), feat_lines(table, update.feats)),
        inline=False,
    )
    controls = [
        button(_("Rematch"), Control.REMATCH, table.id, style=discord.ButtonStyle.primary),
        button(pgettext("button", "Review"), Control.REVIEW, table.id),
        record_button(table),
    ]
    who = f"<@{winner.user_id}>" if winner.user_id else f"**{name}**"
    return Screen(_("Well played, {who}! 🎉", who=who), [embed], controls)


def stopped(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    """Draw a game that ended with no result."""
    table = update.table
    embed = framed(table, game, stacked("### " + _("No result"), why_stopped(table)), GREY)
    embed.add_field(name=_("Scores"), value=stacked(*(_score(table, seat) for seat in range(len(table.seats)))))
    return Screen(embeds=[embed], controls=[button(_("Rematch"), Control.REMATCH, table.id), record_button(table)])


def record_button(table: Table, row: int = 0) -> Item:
    return button(pgettext("button that gives the game's file", "Record"), Control.RECORD, table.id, row=row)


def _last_move(table: Table, game: GameKind, gallery: Gallery) -> str:
    event = leading_event(table)
    thrown = game.presenter.show_throw(event, "", gallery.emojis).heading if event.outcome else ""
    return stacked(thrown, sentence(game, event, seat_names(table)), _turn_total(table, event))


def _turn_total(table: Table, last: Event) -> str:
    """Give the points of the turn that a scoring throw ended, if earlier throws added to them."""
    banked = (event.points for event in table.headline if event.kind in (Happened.WON, Happened.BANKED))
    if last.kind is Happened.SCORED and (total := next(banked, 0)) > last.points:
        return _("💰 **{points}** in all this turn", points=total)
    return ""


def _verdict(table: Table, winner: int) -> str:
    """Say why the winner won, where the scores do not."""
    state, who = table.current, who_at(table, winner)
    level = [seat for seat in state.playing if state.scores[seat] == state.scores[winner]]
    reached = any(event.kind is Happened.WON for event in table.headline)
    if len(state.playing) == 1 and not reached:
        return _("Nobody else is left in the game.")
    if len(level) > 1 and winner == level[0] and not (table.people and state.scores[winner]):
        return _("A tie on {score} goes to the earlier seat.", score=state.scores[winner])
    if len(level) > 1:
        return _("A tie on {score} goes to {who}, who banked it first.", score=state.scores[winner], who=who)
    if not table.people and not reached:
        return _("No person is left, so the computer in the lead wins.")
    return ""


def _uncounted(table: Table) -> str:
    """Name those who went out before their first throw, and so do not count."""
    seats = (seat for seat in table.current.out if seat not in table.counted_seats)
    if not table.venue.keeps_standings or not (names := [who_at(table, seat) for seat in seats]):
        return ""
    # Translators: {who} is a list of names.
    return ngettext(
        "💤 {who} never threw, and so counts in nobody's wins or rating.",
        "💤 {who} never threw, and so count in nobody's wins or rating.",
        len(names),
        who=listed(names),
    )


def why_stopped(table: Table) -> str:
    by, reason = table.stop or (None, StopReason.ASKED)
    if by is None or reason is not StopReason.ASKED:
        return str(_STOPPED[reason])
    # Those at the table come first, so that they keep the names that they played under.
    numbers = list(dict.fromkeys((*table.seats, by)))
    stopper = distinct_players(table.players[number] for number in numbers)[numbers.index(by)]
    return _("{who} stopped this game.", who=bold_name(stopper))


def _score(table: Table, seat: int) -> str:
    state, who = table.current, who_at(table, seat)
    # Translators: in place of a score, for a player who went out of the game.
    return _("{who} out", who=who) if seat in state.out else f"{who} {number(state.scores[seat])}"


def _rating(change: RatingChange | None) -> str:
    return f" · ⭐\u00a0{rating(change.after)} ({signed(round(change.after) - round(change.before))})" if change else ""
