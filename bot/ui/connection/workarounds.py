"""Where discord.py's reading of the gateway's events does not suit us. It is pinned, for these are its internals."""

from collections.abc import Callable
from typing import Any

import discord

from bot.ui.kit.click import Click
from bot.ui.kit.ids import PREFIX

_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_CLICK = discord.InteractionType.component.value


def notice_lost_servers(client: discord.AutoShardedClient) -> None:
    """discord.py keeps a server that removed the bot between two sessions, and says nothing."""
    parsers = client._connection.parsers
    parse_ready = parsers["READY"]

    def ready(data: Any) -> None:
        shard_id, present = data["shard"][0], {int(guild["id"]) for guild in data["guilds"]}
        for guild in list(client.guilds):
            if guild.shard_id == shard_id and guild.id not in present:
                parsers["GUILD_DELETE"]({"id": guild.id})
        parse_ready(data)

    parsers["READY"] = ready


def skim_messages(client: discord.Client, saw_message: Callable[[int, int], None]) -> None:
    """Every chat message, redraw and clicked scorepad comes over the gateway, and of them we need little but ids."""

    def created(data: Any) -> None:
        if not (data.get("flags") or 0) & _EPHEMERAL:
            saw_message(int(data["channel_id"]), int(data["id"]))

    def interaction(data: Any) -> None:
        if data["type"] == _CLICK and data["data"]["custom_id"].startswith(PREFIX):
            client.dispatch("interaction", Click(data=data, state=client._connection))
        else:
            parse_interaction(data)

    parsers = client._connection.parsers
    parse_interaction = parsers["INTERACTION_CREATE"]
    parsers.update(MESSAGE_CREATE=created, MESSAGE_UPDATE=lambda _data: None, INTERACTION_CREATE=interaction)
