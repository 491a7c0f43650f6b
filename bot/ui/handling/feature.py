"""What a feature declares: its slash commands, and where its buttons lead."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import discord
from discord import app_commands

from bot.services.jobs import JobKind
from bot.services.retention import Cleanup
from bot.ui.handling.services import Services
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.publishing.posts import PostKind
from bot.words import Message

Handler = Callable[..., Awaitable[None]]  # takes the Services and the Reply first


class Option(NamedTuple):
    """An option of a slash command."""

    kind: Any
    description: str
    choices: Mapping[Any, str] | None = None  # names by value
    required: bool = False  # such options come first
    suggest: Callable[[str], Mapping[str, str]] | None = None  # takes what is typed so far, and returns names by value


class Group(NamedTuple):
    """A slash command that only has subcommands, such as `/pigs`."""

    name: str
    description: str
    permissions: discord.Permissions | None = None  # of those who are offered it


class Command(NamedTuple):
    name: str
    description: str
    handler: Handler  # also gets, by name, the options that were given
    options: Mapping[str, Option] = MappingProxyType({})
    group: Group | None = None
    anywhere: bool = False  # also in DMs and in servers without the bot


class UserMenu(NamedTuple):
    """An entry in the menu of a person's profile. It works anywhere."""

    name: str
    handler: Handler  # also gets that person


class Route(NamedTuple):
    """The handler of a button or a select, with a parser for each argument in its id."""

    handler: Handler
    parsers: tuple[Callable[[str], object], ...]  # for the id's arguments, then for what a select chose
    throttled: bool = True  # moves are not: only the player in turn can make one
    anywhere: bool = False


class Feature(NamedTuple):
    """Everything that one feature adds to the bot."""

    commands: Callable[[GameKinds], Iterable[Command]] = lambda _games: ()
    routes: Mapping[str, Route] = MappingProxyType({})  # by control
    user_menus: Callable[[GameKinds], Iterable[UserMenu]] = lambda _games: ()
    jobs: Callable[[Services], Mapping[str, JobKind]] = lambda _services: {}  # by name
    posts: Callable[[Services], Mapping[str, PostKind]] = lambda _services: {}  # by name, which no job may share
    cleanup: Callable[[Services], Cleanup] = lambda _services: Cleanup()  # after /forget-me, a deletion or a removal


def game_command(
    game: GameKind,
    name: str,
    description: str,
    handler: Handler,
    options: Mapping[str, Option] | None = None,
    *,
    anywhere: bool = False,
) -> Command:
    """Make a subcommand of a game, such as `/pigs status`.

    `handler` gets the game and, if the command has options, a mapping of those given.
    """
    group = Group(game.key, Message("Play {game}", game=game.presenter.title))
    handler = for_game(game, handler, takes_options=bool(options))
    return Command(name, description, handler, options or {}, group, anywhere)


def for_game(game: GameKind, handler: Handler, *, takes_options: bool) -> Handler:
    """Bind a handler to one game."""
    if takes_options:
        return lambda services, reply, **chosen: handler(services, reply, game, chosen)
    return lambda services, reply: handler(services, reply, game)


def between(values: range) -> Any:
    """Return the type of an option that takes a whole number in this range."""
    return app_commands.Range.__class_getitem__((int, values[0], values[-1]))  # type: ignore[attr-defined]
