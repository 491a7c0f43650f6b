"""Describes the server to the page, as JSON. Ids are strings, since JavaScript's numbers are too short for them."""

from typing import Any

import discord
from simcord.backend.models import Message

from bot.demo.simulation import Demo

Json = dict[str, Any]


def describe_server(demo: Demo, viewer_id: int) -> Json:
    return {
        "id": str(demo.guild.id),
        "name": demo.guild.name,
        "bot": str(demo.env.bot.user.id),
        "people": [str(person.id) for person in demo.people],
        "users": {str(user_id): name for user_id, name in demo.user_names().items()},
        "roles": {str(role.id): name for name, role in demo.guild.roles.items()},
        "channels": [_describe_channel(demo, channel_id, viewer_id) for channel_id in demo.channels()],
    }


def _describe_channel(demo: Demo, channel_id: int, viewer_id: int) -> Json:
    channel = demo.channel_state(channel_id)
    return {
        "id": str(channel.id),
        "name": channel.name,
        "thread": channel.is_thread,
        "archived": bool(channel.thread_metadata and channel.thread_metadata.archived),
        "pings": [str(message.id) for message in demo.messages(channel_id) if viewer_id in message.ping_user_ids],
    }


def describe_message(message: Message, viewer_id: int | None = None) -> Json:
    interaction, system = message.interaction_metadata or {}, message.system_metadata
    starts_thread = system and message.type == discord.MessageType.thread_created.value
    return {
        "id": str(message.id),
        "author": str(message.author_id),
        "time": message.timestamp,
        "edited": bool(message.edited_timestamp),
        "private": message.is_ephemeral,
        "loading": bool(message.flags & discord.MessageFlags.loading.flag),
        "pinged": viewer_id in message.ping_user_ids,
        "asker": interaction.get("user", {}).get("id"),
        "command": interaction.get("name"),
        "replyTo": (message.reference or {}).get("message_id"),
        "newThread": str(system.channel_id) if system and starts_thread else None,
        "content": message.content,
        "embeds": message.embeds,
        "attachments": message.attachments,
        "rows": [row["components"] for row in message.components],
    }
