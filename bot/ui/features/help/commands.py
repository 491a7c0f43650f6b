"""Declares `/help`, each game's `rules` command, and the Rules button."""

from collections.abc import Iterator

from bot.ui.features.help import handlers
from bot.ui.handling.feature import Command, Feature, Route, game_command
from bot.ui.kit.ids import Control, number
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("help", Message("What Trotter can do"), handlers.show_help, anywhere=True)
    for game in games.values():
        description = Message("Show the scores, the odds and the house rules")
        yield game_command(game, "rules", description, handlers.rules, anywhere=True)


FEATURE = Feature(commands, {Control.RULES: Route(handlers.table_rules, (number,), anywhere=True)})
