"""A table's one message, whatever its phase."""

from bot.games.versions import for_rules
from bot.tables.results import Update
from bot.tables.table import Phase
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.scorepad.final import finished, stopped
from bot.ui.scorepad.lobby import closed_lobby, lobby
from bot.ui.scorepad.party import lobby as party_lobby
from bot.ui.scorepad.party import playing as party_playing
from bot.ui.scorepad.party import podium
from bot.ui.scorepad.playing import playing

_BY_PHASE = {
    Phase.LOBBY: lobby,
    Phase.PLAYING: playing,
    Phase.FINISHED: finished,
    Phase.STOPPED: stopped,
    Phase.CLOSED: closed_lobby,
}
_OF_A_PARTY = {
    Phase.LOBBY: party_lobby.lobby,
    Phase.PLAYING: party_playing.playing,
    Phase.FINISHED: podium.podium,
    Phase.STOPPED: podium.stopped,
    Phase.CLOSED: party_lobby.closed_lobby,
}


def draw_scorepad(games: GameKinds, gallery: Gallery, update: Update) -> Screen:
    draw = (_OF_A_PARTY if update.table.party else _BY_PHASE)[update.table.phase]
    return draw(update, for_rules(games, update.table.rules), gallery)
