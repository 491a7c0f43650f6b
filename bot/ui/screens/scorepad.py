"""A table's one message, whatever its phase."""

from bot.tables.table import Phase
from bot.tables.update import Update
from bot.ui.emojis import Gallery
from bot.ui.game import Games
from bot.ui.screens.final import finished, stopped
from bot.ui.screens.lobby import closed_lobby, lobby
from bot.ui.screens.playing import playing
from bot.ui.screens.screen import Screen

_BY_PHASE = {
    Phase.LOBBY: lobby,
    Phase.PLAYING: playing,
    Phase.FINISHED: finished,
    Phase.STOPPED: stopped,
    Phase.CLOSED: closed_lobby,
}


def scorepad(games: Games, gallery: Gallery, update: Update) -> Screen:
    return _BY_PHASE[update.table.phase](update, games[update.table.rules.key], gallery)
