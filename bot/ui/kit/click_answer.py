"""The request that every move makes, without asking Discord to send the whole message back."""

import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.ui.kit.mentions import mentioned
from bot.ui.kit.screen import Screen

_EDIT = discord.InteractionResponseType.message_update
# Shared by every answered click. discord.py changes no response that is done.
_EDITED: discord.InteractionResponse = discord.InteractionResponse(discord.utils.MISSING)
_EDITED._response_type = _EDIT


async def edit_clicked_message(interaction: discord.Interaction, screen: Screen) -> None:
    """As `interaction.response.edit_message`, which always asks for that copy and parses it. discord.py is pinned."""
    http, path = interaction.client.http, "/interactions/{webhook_id}/{webhook_token}/callback"
    message = screen.as_json() | {"allowed_mentions": {"parse": [], "users": list(mentioned(screen))}}
    await async_context.get().request(
        Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload={"type": _EDIT.value, "data": message},
        proxy=http.proxy,
        proxy_auth=http.proxy_auth,
    )
    # Its own response refers back to it, and freeing a few thousand such cycles stalls every table.
    interaction._cs_response = _EDITED  # type: ignore[attr-defined]
