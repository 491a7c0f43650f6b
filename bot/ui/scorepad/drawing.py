"""Chooses the screen for a table's format and phase."""

from bot.games.versions import for_rules
from bot.tables.formats import PARTY_FORMAT, TURNS
from bot.tables.formats.match import MatchFormat
from bot.tables.formats.scheduled_party import ScheduledParty
from bot.tables.results import Update
from bot.tables.table import Phase
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.scorepad import match, scheduled_party
from bot.ui.scorepad.final import finished, stopped
from bot.ui.scorepad.lobby import closed_lobby, lobby
from bot.ui.scorepad.party import lobby as party_lobby
from bot.ui.scorepad.party import playing as party_playing
from bot.ui.scorepad.party import podium
from bot.ui.scorepad.playing import playing

_TURNS = {
    Phase.LOBBY: lobby,
    Phase.PLAYING: playing,
    Phase.FINISHED: finished,
    Phase.STOPPED: stopped,
    Phase.CLOSED: closed_lobby,
}
_PARTY = {
    Phase.LOBBY: party_lobby.lobby,
    Phase.PLAYING: party_playing.playing,
    Phase.FINISHED: podium.podium,
    Phase.STOPPED: podium.stopped,
    Phase.CLOSED: party_lobby.closed_lobby,
}
_SCREENS = {  # by format, then by phase
    TURNS.key: _TURNS,
    MatchFormat.key: match.SCREENS,
    PARTY_FORMAT.key: _PARTY,
    ScheduledParty.key: _PARTY | {Phase.LOBBY: scheduled_party.lobby, Phase.CLOSED: scheduled_party.closed_lobby},
}


def draw_scorepad(games: GameKinds, gallery: Gallery, update: Update) -> Screen:
    draw = _SCREENS[update.table.format.key][update.table.phase]
    return draw(update, for_rules(games, update.table.rules), gallery)
