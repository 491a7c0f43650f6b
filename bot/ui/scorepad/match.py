"""Draws the scorepad of a game in a tournament's match, and names the rounds."""

import discord

from bot.tables.bracket import Slot
from bot.tables.formats.match import MatchFormat
from bot.tables.results import Update
from bot.tables.table import Phase, StopReason, Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control, custom_id
from bot.ui.kit.screen import GREY, Screen, button
from bot.ui.kit.text import bold_name, distinct_players, name_of, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad import final
from bot.ui.scorepad.options import deadline_time, footer, title
from bot.ui.scorepad.playing import playing
from bot.words import _, listed, pgettext


def round_name(later_rounds: int) -> str:
    """Name the round that so many rounds follow."""
    # Translators: this and the next few are the rounds of a knockout tournament.
    names = (pgettext("tournament", "Final"), _("Semi-finals"), _("Quarter-finals"))
    return names[later_rounds] if later_rounds < len(names) else _("Round of {count}", count=2 ** (later_rounds + 1))


def match_name(slot: Slot) -> str:
    """Name a match by its round and its position there. No two matches of a tournament have the same name."""
    later_rounds, position = slot
    names = (round_name(0), _("Semi-final {number}", number=position), _("Quarter-final {number}", number=position))
    if later_rounds < len(names):
        return names[later_rounds]
    return side_by_side(round_name(later_rounds), _("Match {number}", number=position))


def length_of_match(best_of: int) -> str:
    """Say how many games a match may take, or nothing if it is one."""
    return _("Best of {games}", games=best_of) if best_of > 1 else ""


def ready_check(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, match = update.table, _match(update.table)
    lines = (
        f"✅ {bold_name(player)}" if number in table.seats else f"⏳ {name_of(player)}"
        for number, player in enumerate(distinct_players(table.players))
    )
    rule = _("Whoever is not ready in time is out.")
    embed = discord.Embed(
        title=_name(match),
        description=stacked(*lines, _series(match), small(rule)),
        colour=game.presenter.colour,
    )
    embed.set_author(name=title(table, game)).set_footer(text=footer(table))
    awaited = listed(f"<@{user_id}>" for number in table.awaited if (user_id := table.players[number].user_id))
    # Translators: {who} is one person or two.
    call = _("Your match is open, {who}!", who=awaited) if awaited else ""
    deadline = _("⏳ Press Ready by {time}", time=deadline_time(table, update.deadline)) if update.deadline else ""
    controls = [
        button(_("Ready"), Control.JOIN, table.id, style=discord.ButtonStyle.success),
        button(pgettext("button", "Rules"), Control.RULES, table.id),
        button(_("Fair dice"), Control.DICE, table.id),
    ]
    return Screen(stacked(call, small(deadline)), [embed], controls)


def closed_ready_check(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    timed_out = table.stop is not None and table.stop.reason is StopReason.IDLE
    text = _("The time to press Ready ran out.") if timed_out else _("This game was called off.")
    return Screen(embeds=[discord.Embed(title=_name(_match(table)), description=text, colour=GREY)])


def running(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    match = _match(update.table)
    return _with_footer(playing(update, game, gallery), _name(match), _series(match))


def finished(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    """Draw the usual final scorepad. If the match goes on, it has the score in games and no Rematch."""
    table, match = update.table, _match(update.table)
    screen = _without_rematch(_with_footer(final.finished(update, game, gallery), _name(match)), table)
    winner = table.seats[table.current.winner or 0]
    if match.is_won_by(winner):  # grey and last, since the winner's next match comes first
        return screen._replace(controls=[*screen.controls, button(_("Rematch"), Control.REMATCH, table.id)])
    top, bottom = map(bold_name, distinct_players(table.players[:2]))
    score = f"{top} {match.top_wins + (winner == 0)}–{match.bottom_wins + (winner == 1)} {bottom}"
    return screen._replace(content=stacked(screen.content, score, small(_("The next game begins in a moment."))))


def stopped(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    return _without_rematch(final.stopped(update, game, gallery), update.table)


def _with_footer(screen: Screen, *texts: str) -> Screen:
    embed = screen.embeds[0]
    embed.set_footer(text=side_by_side(*texts, embed.footer.text or ""))
    return screen


def _without_rematch(screen: Screen, table: Table) -> Screen:
    rematch = custom_id(Control.REMATCH, table.id)
    return screen._replace(controls=[item for item in screen.controls if getattr(item, "custom_id", "") != rematch])


def _name(match: MatchFormat) -> str:
    return match_name(Slot(match.later_rounds, match.position))


def _series(match: MatchFormat) -> str:
    played = match.top_wins or match.bottom_wins
    return side_by_side(length_of_match(match.best_of), f"{match.top_wins}–{match.bottom_wins}" if played else "")


def _match(table: Table) -> MatchFormat:
    assert isinstance(table.format, MatchFormat)
    return table.format


SCREENS = {
    Phase.LOBBY: ready_check,
    Phase.PLAYING: running,
    Phase.FINISHED: finished,
    Phase.STOPPED: stopped,
    Phase.CLOSED: closed_ready_check,
}
