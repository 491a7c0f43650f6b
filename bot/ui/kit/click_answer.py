"""The request that every move makes, without asking Discord to send the whole message back."""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

_EDIT = discord.InteractionResponseType.message_update


async def edit_clicked_message(interaction: discord.Interaction, message: dict[str, Any]) -> None:
    """As `interaction.response.edit_message`, which always asks for that copy and parses it. discord.py is pinned."""
    client, path = interaction.client, "/interactions/{webhook_id}/{webhook_token}/callback"
    body = interaction_message_response_params(
        type=_EDIT.value, previous_allowed_mentions=client.allowed_mentions, **message
    )
    await async_context.get().request(
        Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload=body.payload,
        proxy=client.http.proxy,
        proxy_auth=client.http.proxy_auth,
    )
    interaction.response._response_type = _EDIT
