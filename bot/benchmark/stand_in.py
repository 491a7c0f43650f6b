"""In Discord's place: makes real interactions, and answers every request at once without opening a socket."""

import json
import time
from dataclasses import dataclass
from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from bot.tables.table import Person

Json = dict[str, Any]

_APPLICATION = Person(1, "Trotter")
_SHOWN = ("content", "embeds", "components")


@dataclass(slots=True)
class Answer:
    """The first thing that the bot sent back for an interaction."""

    at: float  # by `time.perf_counter`
    private: bool  # as a refusal or a failure is


class StandIn(AsyncWebhookAdapter):
    """Takes over discord.py's two ways out: the client's, and that of interactions in this task and its children."""

    def __init__(self, client: discord.Client) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._state = client._connection
        self._state.user = discord.ClientUser(state=self._state, data=_user(_APPLICATION))
        self._next_id = discord.utils.time_snowflake(discord.utils.utcnow())
        self._messages: dict[int, tuple[int, str]] = {}  # by channel: the latest one's id and JSON
        self.answers: dict[int, Answer] = {}  # by interaction, until the caller takes it
        self.token_requests: list[float] = []  # when each request with the bot token came
        client.http.request = self._token_request  # type: ignore[method-assign]
        async_context.set(self)

    def new_id(self, block: int = 1) -> int:
        """The first of a block of unused ids."""
        self._next_id += block
        return self._next_id - block

    def command(self, guild_id: int, channel_id: int, person: Person) -> discord.Interaction:
        return self._interaction(discord.InteractionType.application_command, guild_id, channel_id, person, {})

    def click(self, guild_id: int, channel_id: int, person: Person, data: Json) -> discord.Interaction:
        """On the channel's latest message. That of a seeded game has the id of its channel."""
        message_id, shown = self._messages.get(channel_id, (channel_id, "{}"))
        extra = {"data": data, "message": _message(message_id, json.loads(shown))}
        return self._interaction(discord.InteractionType.component, guild_id, channel_id, person, extra)

    def forget(self, channel_id: int) -> None:
        self._messages.pop(channel_id, None)

    def add_server(self, channels: int, roles: int) -> None:
        """Put a server in discord.py's cache, as connecting does."""
        guild_id = self.new_id()
        colours = {"primary_color": 0}
        data: Any = {
            "id": guild_id,
            "name": f"Server {guild_id}",
            "channels": [_channel(self.new_id()) for _ in range(channels)],
            "roles": [{"id": self.new_id(), "name": f"Role {n}", "colors": colours} for n in range(roles)],
        }
        self._state._add_guild_from_data(json.loads(json.dumps(data)))

    async def request(self, route: Route, *_: Any, payload: Json | None = None, **__: Any) -> Json:
        channel_id = int(str(route.webhook_token))
        if not route.path.endswith("/callback"):
            return self._show(channel_id, payload or {}, new=False)
        payload = payload or {"type": discord.InteractionResponseType.channel_message.value}  # one with a file
        data = payload.get("data", {})
        private = discord.MessageFlags._from_value(data.get("flags", 0)).ephemeral
        self.answers[int(str(route.webhook_id))] = Answer(time.perf_counter(), private)
        if private or not data:
            return {"interaction": {"id": route.webhook_id}}
        message = self._show(
            channel_id, data, new=payload["type"] == discord.InteractionResponseType.channel_message.value
        )
        return {
            "interaction": {"id": route.webhook_id, "response_message_id": message["id"]},
            "resource": {"type": payload["type"], "message": message},
        }

    async def _token_request(self, route: Route, **options: Any) -> Json:
        self.token_requests.append(time.perf_counter())
        return self._show(int(str(route.channel_id)), options.get("json") or {}, new=route.method == "POST")

    def _show(self, channel_id: int, data: Json, *, new: bool) -> Json:
        message_id = self.new_id() if new else self._messages.get(channel_id, (channel_id,))[0]
        shown = {name: data[name] for name in _SHOWN if data.get(name)}
        self._messages[channel_id] = (message_id, json.dumps(shown))
        return _message(message_id, shown)

    def _interaction(
        self, kind: discord.InteractionType, guild_id: int, channel_id: int, person: Person, extra: Json
    ) -> discord.Interaction:
        data: Any = {
            "id": self.new_id(),
            "type": kind.value,
            "token": str(channel_id),
            "version": 1,
            "application_id": _APPLICATION.user_id,
            "attachment_size_limit": 2**23,
            "guild_id": guild_id,
            "channel": _channel(channel_id),
            "member": {"user": _user(person), "roles": [], "flags": 0},
            **extra,
        }
        return discord.Interaction(data=data, state=self._state)


def _user(person: Person) -> Any:
    return {"id": person.user_id, "username": person.name, "discriminator": "0", "avatar": None}


def _channel(channel_id: int) -> Json:
    return {"id": channel_id, "type": discord.ChannelType.text.value, "name": "game-night", "position": 0}


def _message(message_id: int, shown: Json) -> Json:
    return {"id": message_id, "type": 0, "content": "", "author": _user(_APPLICATION), **shown}
