"""Declares `start`, `status`, `leave` and `stop` for each game, and the buttons of lobbies and scorepads."""

from collections.abc import Iterator
from functools import partial

import discord

from bot.games.rules import Verb
from bot.tables.players import Level
from bot.ui.features.play import channel, finding, moves, starting, threads
from bot.ui.features.play.table_list import Scope
from bot.ui.handling.feature import Command, Feature, Option, Route, UserMenu, game_command
from bot.ui.handling.game_options import command_options
from bot.ui.kit.ids import Control, number, page_number
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.scorepad.lobby import LEVELS
from bot.words import Message

_AGAINST = {
    starting.OPPONENT: Option(discord.User, Message("Challenge this person")),
    starting.COMPUTER: Option(
        str, Message("Play a computer at once"), {level.value: grade for level, (grade, _character) in LEVELS.items()}
    ),
}
_COACH = {"coach": Option(bool, Message("Add a Hint button. The game is then unrated"))}


def commands(games: GameKinds) -> Iterator[Command]:
    for game in games.values():
        command = partial(game_command, game, anywhere=True)
        opening = Message("Open a table of {game}", game=game.presenter.title)
        yield command("start", opening, starting.start, _AGAINST | command_options(game) | _COACH)
        yield command("status", Message("Bring the scorepad to the bottom of the channel"), channel.status)
        yield command("leave", Message("Give up your seat"), channel.leave)
        yield command("stop", Message("End this channel's game without a result"), channel.stop)
    everyone = Option(bool, Message("List everyone's tables. Needs Manage Messages"))
    yield Command("games", Message("Find your tables in this server"), finding.games, {"everyone": everyone})


def user_menus(games: GameKinds) -> Iterator[UserMenu]:
    for game in games.values():
        # Translators: in the menu of a person's profile. At most 32 characters, with the longer game's name.
        yield UserMenu(Message("Challenge to {game}", game=game.presenter.title), partial(starting.challenge, game))


_anywhere = partial(Route, anywhere=True)
_move = partial(Route, throttled=False, anywhere=True)
ROUTES: dict[str, Route] = {
    Control.OPEN: _anywhere(starting.start_by_button, (str,)),
    Control.OPEN_AGAINST: _anywhere(starting.start_by_button, (str, Level)),
    Control.COMPUTER_INSTEAD: _anywhere(starting.computer_instead, (number, Level)),
    Control.REOPEN: _anywhere(starting.reopen, (number,)),
    Control.GAMES: Route(finding.turn_page, (Scope, page_number)),
    Control.REMATCH: _anywhere(starting.rematch, (number,)),
    Control.JOIN: _anywhere(moves.join, (number,)),
    Control.ACCEPT: _anywhere(partial(moves.answer_challenge, accept=True), (number,)),
    Control.DECLINE: _anywhere(partial(moves.answer_challenge, accept=False), (number,)),
    Control.LEAVE: _anywhere(moves.leave, (number,)),
    Control.ADD: _anywhere(moves.add_computer, (number, number)),
    Control.CHANGE: _anywhere(moves.change_table, (number, number, moves.table_change)),
    Control.LEVEL: Route(moves.add_computer, (number, number, Level)),
    Control.REMOVE: Route(moves.remove_computer, (number, number)),
    Control.START: _anywhere(moves.start, (number,)),
    Control.ROLL: _move(partial(moves.play, Verb.ROLL), (number, number)),
    Control.STAY: _move(partial(moves.play, Verb.STAY), (number, number)),
    Control.CONTINUE: _move(partial(moves.play, Verb.CONTINUE), (number, number)),
    Control.KEEP_FEWER: _move(partial(moves.play, Verb.ROLL), (number, number, str)),
    Control.KEEP: _move(moves.keep, (number, number, str)),
    Control.CARRY_ON: _anywhere(moves.carry_on, (number,)),
    Control.GIVE_UP: _anywhere(channel.give_up, (number,)),
    Control.CONFIRM_LEAVE: _anywhere(channel.confirm_leave, (number,)),
    Control.CONFIRM_STOP: _anywhere(channel.confirm_stop, (number,)),
    Control.STOP_THREADS: Route(threads.ask, (number,)),
    Control.CONFIRM_STOP_THREADS: Route(threads.confirm, (number,)),
}
FEATURE = Feature(commands, ROUTES, user_menus)
