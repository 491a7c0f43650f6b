"""Draws the scorepad before a party begins."""

import discord

from bot.games.rules import MIN_SEATS
from bot.tables.formats.party import guests_may_start_at
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GREY, Screen, button
from bot.ui.kit.text import duration, fixed_time, name_of, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.party.parts import frame, some_of
from bot.ui.scorepad.story import seat_names
from bot.words import _

_NAMES_SHOWN = 10


def lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, names = update.table, seat_names(update.table)
    embed = frame(table, game, str(game.presenter.pitch), game.presenter.colour)
    terms = side_by_side(
        _("A throw every {time}", time=duration(table.options.timer)),
        # Translators: {time} is such as "20:41:30".
        _("Open until {time}", time=fixed_time(update.deadline or 0)),
    )
    embed.add_field(
        name=_("Players · {seated} of {seats}", seated=len(names), seats=table.format.most_seats),
        value=some_of(names[::-1], _NAMES_SHOWN) or _("Nobody yet"),  # the latest first, so each sees their own Join
    )
    room, ready = len(names) < table.format.most_seats, len(names) >= MIN_SEATS
    controls = [
        button(_("Join"), Control.JOIN, table.id, style=discord.ButtonStyle.primary, enabled=room),
        button(_("Leave"), Control.LEAVE, table.id),
        button(_("Rules"), Control.RULES, table.id, row=1),
        # Start is where the running party has Rules, so that a second tap does no harm.
        button(_("Start"), Control.START, table.id, style=discord.ButtonStyle.success, enabled=ready, row=1),
    ]
    return Screen(_invitation(table, terms), [embed], controls)


def closed_lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    command = f"`/{update.table.command} {game.key}`"
    text = _("This lobby has closed. {command} opens a new one.", command=command)
    return Screen(embeds=[frame(update.table, game, text, GREY)])


def _invitation(table: Table, terms: str) -> str:
    """Say who starts the party, with its terms in small print."""
    if table.host is None:
        return small(terms)
    seat = table.seat_of(table.host.user_id or 0)
    host = name_of(table.host) if seat is None else seat_names(table)[seat]
    # Translators: {time} is such as "20:41:30".
    later = _("From {time}, any player can start it.", time=fixed_time(guests_may_start_at(table)))
    return stacked(_("Join in! **{host}** starts the party.", host=host), small(terms, later))
