"""The commands and buttons of this feature."""

from collections.abc import Iterator
from functools import partial

from bot.games.rules import Verb
from bot.tables.levels import Level
from bot.ui.feature import Command, Feature, Option, Route, game_command
from bot.ui.features.play import channel, moves, starting
from bot.ui.game_kind import GameKinds
from bot.ui.game_options import command_options
from bot.ui.kit.ids import Control, number
from bot.words import Message


def commands(games: GameKinds) -> Iterator[Command]:
    coach = Option(bool, Message("Add a Hint button. The game is then unrated"))
    for game in games.values():
        options = command_options(game) | {"coach": coach}
        yield game_command(
            game, "start", Message("Open a table of {game}", game=game.presenter.title), starting.start, options
        )
        yield game_command(game, "status", Message("Bring the scorepad to the bottom of the channel"), channel.status)
        yield game_command(game, "leave", Message("Give up your seat"), channel.leave)
        yield game_command(game, "stop", Message("End this channel's game without a result"), channel.stop)


ROUTES: dict[str, Route] = {
    Control.JOIN: Route(moves.join, (number,)),
    Control.LEAVE: Route(moves.leave, (number,)),
    Control.ADD: Route(moves.add_computer, (number, number)),
    Control.LEVEL: Route(moves.add_computer, (number, number, Level)),
    Control.REMOVE: Route(moves.remove_computer, (number, number)),
    Control.START: Route(moves.start, (number,)),
    Control.ROLL: Route(partial(moves.play, Verb.ROLL), (number, number), throttled=False),
    Control.STAY: Route(partial(moves.play, Verb.STAY), (number, number), throttled=False),
    Control.CONTINUE: Route(partial(moves.play, Verb.CONTINUE), (number, number), throttled=False),
    Control.KEEP: Route(moves.keep, (number, number, str), throttled=False),
    Control.REMATCH: Route(starting.rematch, (number,)),
    Control.CONFIRM_LEAVE: Route(channel.confirm_leave, (number,)),
    Control.CONFIRM_STOP: Route(channel.confirm_stop, (number,)),
}
FEATURE = Feature(commands, ROUTES)
