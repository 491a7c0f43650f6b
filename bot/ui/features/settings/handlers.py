"""Showing and changing the settings."""

from collections.abc import Mapping

from bot.tables.preferences import Preferences, setting_name
from bot.tables.requests import Refusal
from bot.ui.features.settings import screens
from bot.ui.game_kind import GameKind
from bot.ui.game_options import checked_options
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import _


async def settings(services: Services, reply: Reply, values: Mapping[str, int | str]) -> None:
    if not reply.may("manage_guild"):
        raise Refusal(_("Settings are for people with Manage Server."))
    if values:
        await services.store.servers.set_preferences(reply.guild_id, values)
    preferences = await services.store.servers.preferences(reply.guild_id)
    await reply.tell(screens.settings(services.games, preferences, changed=bool(values)))


async def game_settings(services: Services, reply: Reply, game: GameKind, chosen: Mapping[str, int]) -> None:
    checked_options(Preferences({}), game, chosen)
    await settings(services, reply, {setting_name(game.rules, option): value for option, value in chosen.items()})
