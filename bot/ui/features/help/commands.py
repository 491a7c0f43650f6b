"""The commands and buttons of this feature."""

from collections.abc import Iterator

from bot.ui.feature import Command, Feature, game_command
from bot.ui.features.help import handlers
from bot.ui.game_kind import GameKinds
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("help", Message("What Trotter can do"), handlers.show_help)
    for game in games.values():
        yield game_command(game, "rules", Message("Show the scores, the odds and the house rules"), handlers.rules)


FEATURE = Feature(commands)
