"""The commands and buttons of this feature."""

from collections.abc import Iterator

import discord

from bot.tables.preferences import LANGUAGE, PINGS, THREADS
from bot.ui.feature import Command, Feature, Group, Option, for_game
from bot.ui.features.settings import handlers
from bot.ui.features.settings.screens import WHOEVER_ASKS
from bot.ui.game_kind import GameKinds
from bot.ui.game_options import command_options
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import Message, languages, native_name


def commands(games: GameKinds) -> Iterator[Command]:
    group = Group("settings", Message("How this server plays"), discord.Permissions(manage_guild=True))
    switches = {
        PINGS: Option(bool, Message("Ping a player who is slow to take their turn")),
        THREADS: Option(bool, Message("Open a thread for each game, so that one channel can have several")),
        LANGUAGE: Option(
            str,
            Message("The language of messages that everyone sees"),
            {"auto": WHOEVER_ASKS} | {language: native_name(language) for language in languages()},
        ),
    }
    yield Command("show", Message("Show this server's settings"), _server, group=group)
    yield Command("server", Message("Set turn pings, threads and the language"), _server, switches, group)
    for game in games.values():
        handler = for_game(game, handlers.game_settings, takes_options=True)
        description = Message("Set the defaults for {game}", game=game.presenter.title)
        yield Command(game.key, description, handler, command_options(game), group)


async def _server(services: Services, reply: Reply, **chosen: int | str) -> None:
    await handlers.settings(services, reply, chosen)


FEATURE = Feature(commands)
