"""Draws the lobby of a party on the schedule. Once it begins, it looks like any other."""

from bot.tables.results import Update
from bot.tables.table import StopReason
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control, custom_id
from bot.ui.kit.screen import GREY, Screen
from bot.ui.kit.text import duration, small, stacked
from bot.ui.kit.times import clock_time
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.party import lobby as party_lobby
from bot.ui.scorepad.party.parts import frame
from bot.words import Message, _

TOO_FEW = Message("Too few came this time. Thank you for turning up, and bring a friend to the next one!")
NOBODY = Message("Nobody could make it this time. The pigs will keep.")


def lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, usual = update.table, party_lobby.lobby(update, game, gallery)
    text = stacked(
        _("Join in! The party starts by itself at {time}.", time=clock_time(update.deadline or 0)),
        small(table.format.describe_clock(duration(table.options.timer))),
    )
    start = custom_id(Control.START, table.id)
    controls = [control for control in usual.controls if getattr(control, "custom_id", None) != start]
    return usual._replace(content=text, controls=controls)


def closed_lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    if not table.stop or table.stop.reason is not StopReason.IDLE:
        return party_lobby.closed_lobby(update, game, gallery)
    return Screen(embeds=[frame(table, game, str(TOO_FEW if table.seats else NOBODY), GREY)])
