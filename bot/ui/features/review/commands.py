"""The commands and buttons of this feature."""

from collections.abc import Iterator

from bot.ui.feature import Command, Feature, Route
from bot.ui.features.review import handlers
from bot.ui.game_kind import GameKinds
from bot.ui.kit.ids import Control, number
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("review", Message("Luck or skill? Review this channel's last game"), handlers.review_last)


ROUTES: dict[str, Route] = {
    Control.REVIEW: Route(handlers.review, (number,)),
    Control.RECORD: Route(handlers.send_record, (number,)),
}
FEATURE = Feature(commands, ROUTES)
