"""The commands and buttons of this feature."""

from collections.abc import Iterator

import discord

from bot.tables.preferences import PINGS, THREADS
from bot.ui.feature import Command, Feature, Group, Option, for_game
from bot.ui.features.settings import handlers
from bot.ui.game_kind import GameKinds
from bot.ui.game_options import command_options
from bot.ui.kit.reply import Reply
from bot.ui.services import Services


def commands(games: GameKinds) -> Iterator[Command]:
    group = Group("settings", "How this server plays", discord.Permissions(manage_guild=True))
    switches = {
        PINGS: Option(bool, "Ping a player who is slow to take their turn"),
        THREADS: Option(bool, "Open a thread for each game, so that one channel can have several"),
    }
    yield Command("show", "Show this server's settings", _server, group=group)
    yield Command("server", "Set turn pings and threads", _server, switches, group)
    for game in games.values():
        handler = for_game(game, handlers.game_settings, takes_options=True)
        yield Command(game.key, f"Set the defaults for {game.presenter.title}", handler, command_options(game), group)


async def _server(services: Services, reply: Reply, **chosen: int) -> None:
    await handlers.settings(services, reply, chosen)


FEATURE = Feature(commands)
