"""The commands and buttons of this feature."""

from collections.abc import Iterator

from bot.games.party import MAX_GUESTS, PARTY, Party
from bot.tables.table import DEFAULT_PACE, PACES
from bot.ui.feature import Command, Feature, Option, Route, between, game_command
from bot.ui.features.party import handlers
from bot.ui.game_kind import GameKinds
from bot.ui.game_options import command_options
from bot.ui.kit.ids import number
from bot.ui.scorepad.party.parts import PartyControl
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    pace = Message(
        "Seconds between throws, {low} to {high} (usually {usual})", low=PACES[0], high=PACES[-1], usual=DEFAULT_PACE
    )
    options = {"target": command_options(games[PARTY])["target"], "pace": Option(between(PACES), pace)}
    description = Message("Throw a party: up to {seats} people play at once, and one wins", seats=MAX_GUESTS)
    yield game_command(games[Party.variant_of], PARTY, description, handlers.open_party, options)


ROUTES: dict[str, Route] = {
    PartyControl.STAY: Route(handlers.stay, (number, number)),
    PartyControl.MY_SCORE: Route(handlers.my_score, (number,)),
}
FEATURE = Feature(commands, ROUTES)
