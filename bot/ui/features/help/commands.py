"""Declares `/help` and each game's `rules` command, and routes their buttons."""

from collections.abc import Iterator

from bot.ui.features.help import handlers
from bot.ui.features.help.controls import HelpControl
from bot.ui.handling.feature import Command, Feature, Route, game_command
from bot.ui.kit.ids import Control, number
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("help", Message("What Trotter can do"), handlers.show_help, anywhere=True)
    for game in games.values():
        description = Message("Show the scores, the odds and the house rules")
        yield game_command(game, "rules", description, handlers.rules, anywhere=True)


ROUTES: dict[str, Route] = {
    HelpControl.COMMANDS: Route(handlers.show_commands, (), anywhere=True),
    HelpControl.COMMAND_GROUP: Route(handlers.turn_to_group, (str,), anywhere=True),
    HelpControl.PRIVACY: Route(handlers.show_privacy, (), anywhere=True),
    Control.RULES: Route(handlers.table_rules, (number,), anywhere=True),
    HelpControl.KIND_RULES: Route(handlers.kind_rules, (str,), anywhere=True),
    HelpControl.RULES_DETAILS: Route(handlers.details, (str, number, number), anywhere=True),
    HelpControl.HOUSE_RULES: Route(handlers.house_rules, (str, number), anywhere=True),
}
FEATURE = Feature(commands, ROUTES)
