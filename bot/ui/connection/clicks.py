"""Routes a click by its id. Nothing is registered per message, so any button works after any restart."""

from typing import Any

import discord

from bot.tables.refusals import Refusal
from bot.ui.features import all_features
from bot.ui.handling.feature import Route
from bot.ui.handling.services import Services
from bot.ui.kit.ids import Control, split_id
from bot.ui.kit.reply import UNKNOWN_BUTTON, Reply
from bot.ui.kit.screen import Screen
from bot.words import _


async def cancel(services: Services, reply: Reply) -> None:
    """Handle Cancel on any confirmation prompt."""
    await reply.edit(Screen(_("Cancelled. Nothing has changed.")))


ROUTES: dict[str, Route] = {Control.CANCEL: Route(cancel, (), anywhere=True)}
ROUTES |= {control: route for feature in all_features() for control, route in feature.routes.items()}


async def route_click(services: Services, interaction: discord.Interaction) -> None:
    """Parse a button's or select's id, and call its handler with the arguments in it."""
    async with Reply(interaction) as reply:
        data: Any = interaction.data
        try:
            control, words = split_id(data["custom_id"])
            route = ROUTES[control]
            arguments = [
                parse(word) for parse, word in zip(route.parsers, [*words, *data.get("values", ())], strict=True)
            ]
        except (ValueError, LookupError, TypeError):
            raise Refusal(UNKNOWN_BUTTON) from None
        if not route.anywhere:
            reply.require_server()
        if route.throttled:
            services.admit(reply)
        services.note_name(reply)
        await route.handler(services, reply, *arguments)
