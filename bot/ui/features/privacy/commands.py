"""The commands and buttons of this feature."""

from collections.abc import Iterator

from bot.ui.feature import Command, Feature, Route
from bot.ui.features.privacy import handlers
from bot.ui.game_kind import GameKinds
from bot.ui.kit.ids import Control, number
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("forget-me", Message("Erase your name and id everywhere"), handlers.forget_me, anywhere=True)


FEATURE = Feature(commands, {Control.CONFIRM_FORGET: Route(handlers.confirm_forget, (number,), anywhere=True)})
