"""Draws the results of a daily puzzle: the player's own, the shared row of squares, and the server's board."""

from datetime import UTC, datetime

import discord
from babel.dates import format_skeleton

from bot.storage.daily import Board, Entrant, Record, Try
from bot.storage.standings.periods import DAY_SECONDS
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, PINK, Item, Screen, button
from bot.ui.kit.text import distinct_names, escape, fixed_time, medal, relative_time, side_by_side, small, stacked
from bot.words import _, current_locale, ngettext, number, percentage

_PRIMARY = discord.ButtonStyle.primary


def progress(attempt: Try, puzzles: int) -> str:
    """Return the heading above each puzzle: the date, and a square for each of the day's puzzles."""
    return stacked(f"**{_title(attempt.day)}**", _squares(attempt) + "⬜" * (puzzles - len(attempt.marks)))


def ending(attempt: Try, record: Record, board: Board | None, today: int, gallery: Gallery) -> Screen:
    """Build the screen of a finished day. `board` is None outside a server, and once the day has closed."""
    perfect, due = all(attempt.marks), (attempt.day + 1) * DAY_SECONDS
    # Translators: what all the wrong answers cost together. {chance} is such as "2.3%".
    cost = _("Win chance given away: {chance}", chance=percentage(attempt.cost, 1))
    lines = [
        f"## {_squares(attempt)}",
        f"**{_score(attempt)}**",
        _("A perfect day!") if perfect else cost,
        _streak(attempt),
    ]
    if board and board.own and board.people > 1:
        lines.append(_("🏆 Place {place} of {people} in this server", place=board.own.place, people=board.people))
    embed = discord.Embed(description=stacked(*lines), colour=GOLD if perfect else PINK)
    embed.set_author(name=_title(attempt.day))
    embed.set_thumbnail(url=gallery.urls.get("trophy") if perfect else None)
    if attempt.day >= today:
        when = stacked(relative_time(due), fixed_time(due, with_date=True))
        # Translators: a heading, above the time when the next daily puzzle is due.
        embed.add_field(name=_("Next daily puzzle"), value=when)
    embed.set_footer(text=_record(record))
    controls = [button(_("Share"), PuzzleControl.DAILY_SHARE, attempt.day, style=discord.ButtonStyle.success)]
    # Share has a row to itself, above the one where the second tap of a double tap on "See my result" lands.
    controls += [_board_button(attempt.day, row=1)] if board else []
    controls.append(_practice_button(row=1) if attempt.day >= today else _play_button(row=1))
    return Screen(embeds=[embed], controls=controls)


def already_tried(day: int) -> Screen:
    """Build the screen for someone whose try at this day's puzzles was erased by `/forget-me`."""
    text = _(
        "You had your one try at these before you used `/forget-me`. The next five: {time}.",
        time=fixed_time((day + 1) * DAY_SECONDS, with_date=True),
    )
    return Screen(stacked(f"**{_title(day)}**", text), controls=[_practice_button()])


def shared(name: str, attempt: Try, *, with_board: bool) -> Screen:
    """Build the public result, which shows which answers were right but gives none away."""
    result = side_by_side(f"**{escape(name)}**", _score(attempt))
    text = stacked(small(_title(attempt.day)), result, _squares(attempt), _streak(attempt) * (attempt.streak > 1))
    return Screen(text, controls=[_play_button(), *([_board_button(attempt.day)] if with_board else [])])


def board_screen(day: int, board: Board) -> Screen:
    names = distinct_names(entrant.person.name for entrant in board.entrants)
    lines = [
        _line(entrant, name, own=entrant == board.own) for entrant, name in zip(board.entrants, names, strict=True)
    ]
    text = stacked(*lines) or _("Nobody in this server has finished it yet. Be the first!")
    embed = discord.Embed(description=text, colour=PINK).set_author(name=_title(day))
    if board.people:
        embed.set_footer(
            text=ngettext(
                "{count} player. Ties go to whoever gave away the least win chance.",
                "{count} players. Ties go to whoever gave away the least win chance.",
                board.people,
            )
        )
    return Screen(embeds=[embed], controls=[] if board.own else [_play_button()])


def _line(entrant: Entrant, name: str, *, own: bool) -> str:
    result, who = entrant.result, f"**{escape(name)}** ◂" if own else escape(name)
    cost = "" if all(result.marks) else f"−{percentage(result.cost, 1)}"
    detail = side_by_side(
        f"{_squares(result)} {sum(result.marks)}/{len(result.marks)}",
        cost,
        f"🔥\u00a0{number(result.streak)}" * (result.streak > 1),
    )
    return stacked(f"{medal(entrant.place)} {who}", detail)


def _title(day: int) -> str:
    date = format_skeleton("MMMd", datetime.fromtimestamp(day * DAY_SECONDS, UTC), locale=current_locale())
    # Translators: {date} is such as "25 Dec".
    return _("🧩 Daily puzzle · {date}", date=date)


def _squares(attempt: Try) -> str:
    return "".join("🟩" if right else "🟥" for right in attempt.marks)


def _score(attempt: Try) -> str:
    # Translators: how many answers were right.
    return _("{right} of {puzzles} right", right=sum(attempt.marks), puzzles=len(attempt.marks))


def _streak(attempt: Try) -> str:
    if attempt.streak == 1:
        return _("🔥 Day one of a new streak")
    return ngettext("🔥 {count} day in a row", "🔥 {count} days in a row", attempt.streak)


def _record(record: Record) -> str:
    # Translators: counts of days: those finished, those with every answer right, and the most in a row.
    return _(
        "Played: {days} · Perfect: {perfect} · Best streak: {streak}",
        days=record.days,
        perfect=record.perfect_days,
        streak=record.longest_streak,
    )


def _practice_button(row: int = 0) -> Item:
    return button(_("More puzzles"), PuzzleControl.PRACTICE, row=row)


def _play_button(row: int = 0) -> Item:
    # Translators: a button that opens today's daily puzzle.
    return button(_("Play today's"), PuzzleControl.DAILY, style=_PRIMARY, row=row)


def _board_button(day: int, row: int = 0) -> Item:
    # Translators: a button that shows how the people of this server did at the daily puzzle.
    return button(_("Board"), PuzzleControl.DAILY_BOARD, day, row=row)
