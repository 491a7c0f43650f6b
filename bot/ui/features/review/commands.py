"""Declares `/review`, and routes the Review, Record and Fair dice buttons and the review's player menu."""

from collections.abc import Iterator

from bot.ui.features.review import handlers
from bot.ui.features.review.controls import PLAYER_MENU
from bot.ui.handling.feature import Command, Feature, Route
from bot.ui.kit.ids import Control, number
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command(
        "review", Message("Luck or skill? Review this channel's last game"), handlers.review_last, anywhere=True
    )


ROUTES: dict[str, Route] = {
    Control.REVIEW: Route(handlers.review, (number,), anywhere=True),
    Control.RECORD: Route(handlers.send_record, (number,), anywhere=True),
    Control.DICE: Route(handlers.show_dice, (number,), anywhere=True),
    PLAYER_MENU: Route(handlers.show_player, (number, number), anywhere=True),
}
FEATURE = Feature(commands, ROUTES)
