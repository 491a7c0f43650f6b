"""Stands in for Discord: builds real interactions, and answers every request at once without a socket."""

import json
import math
import time
from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from bot.tables.players import Person

Json = dict[str, Any]

_APPLICATION = Person(1, "Trotter")
_POST = discord.InteractionResponseType.channel_message.value
_EDIT = discord.InteractionResponseType.message_update.value
_SHOWN = ("content", "embeds", "components")


class StandIn(AsyncWebhookAdapter):
    """Intercepts discord.py's requests: the client's own, and interaction responses in this task and its children."""

    def __init__(self, client: discord.Client) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._state = client._connection
        self._state.user = discord.ClientUser(state=self._state, data=_user(_APPLICATION))
        self._next_id = discord.utils.time_snowflake(discord.utils.utcnow())
        self._messages: dict[int, tuple[int, str]] = {}  # by channel: the latest one's id and JSON
        self.answered_at: dict[int, float] = {}  # `time.perf_counter` by interaction, until the caller takes it
        self.refusals = 0  # counts private answers, which are refusals except at a party
        self.token_requests: list[float] = []  # when each request with the bot token came
        client.http.request = self._token_request  # type: ignore[method-assign]
        async_context.set(self)

    def new_id(self, block: int = 1) -> int:
        """Reserve `block` consecutive ids, and return the first."""
        self._next_id += block
        return self._next_id - block

    def command(self, guild_id: int, channel_id: int, person: Person) -> discord.Interaction:
        return self._interaction(discord.InteractionType.application_command, guild_id, channel_id, person, {})

    def click(self, guild_id: int, channel_id: int, person: Person, data: Json) -> discord.Interaction:
        """Build a click on the channel's latest message. A seeded game's message has its channel's id."""
        message_id, shown = self._messages.get(channel_id, (channel_id, "{}"))
        extra = {"data": data, "message": _message(channel_id, message_id, json.loads(shown))}
        return self._interaction(discord.InteractionType.component, guild_id, channel_id, person, extra)

    def forget(self, channel_id: int) -> None:
        self._messages.pop(channel_id, None)

    def add_server(self, channels: int, roles: int, guild_id: int = 0) -> discord.Guild:
        """Put a server in discord.py's cache, as connecting does. The bot owns it, and so may do anything there."""
        guild_id = guild_id or self.new_id()
        colours = {"primary_color": 0}
        data: Any = {
            "id": guild_id,
            "name": f"Server {guild_id}",
            "owner_id": _APPLICATION.user_id,
            "members": [{"user": _user(_APPLICATION), "roles": [], "flags": 0}],
            "channels": [_channel(self.new_id()) for _ in range(channels)],
            "roles": [{"id": self.new_id(), "name": f"Role {n}", "colors": colours} for n in range(roles)],
        }
        return self._state._add_guild_from_data(json.loads(json.dumps(data)))

    async def request(self, route: Route, *_: Any, payload: Json | None = None, **__: Any) -> Json:
        interaction_id, channel_id = map(int, str(route.webhook_token).split("-"))
        if interaction_id in self.answered_at:
            self.answered_at[interaction_id] = time.perf_counter()
        body = payload or {"type": _POST}  # a message with a file comes as a form instead
        if not route.path.endswith("/callback"):
            return self._show(channel_id, body, new=route.method == "POST")
        if body["type"] not in (_POST, _EDIT):
            return {"interaction": {"id": interaction_id}}
        message = self._show(channel_id, body.get("data", {}), new=body["type"] == _POST)
        return {
            "interaction": {"id": interaction_id, "response_message_id": message["id"]},
            "resource": {"type": body["type"], "message": message},
        }

    async def _token_request(self, route: Route, **options: Any) -> Json:
        self.token_requests.append(time.perf_counter())
        if route.path.endswith("/threads"):
            return _thread(self.new_id(), int(str(route.channel_id)), options["json"]["name"])
        if route.method == "DELETE":
            return {}
        return self._show(int(str(route.channel_id)), options.get("json") or {}, new=route.method == "POST")

    def _show(self, channel_id: int, data: Json, *, new: bool) -> Json:
        if data.get("flags", 0) & discord.MessageFlags.ephemeral.flag:
            self.refusals += 1
            return _message(channel_id, self.new_id(), {})
        message_id = self.new_id() if new else self._messages.get(channel_id, (channel_id,))[0]
        shown = {name: data[name] for name in _SHOWN if data.get(name)}
        self._messages[channel_id] = (message_id, json.dumps(shown))
        return _message(channel_id, message_id, shown)

    def _interaction(
        self, kind: discord.InteractionType, guild_id: int, channel_id: int, person: Person, extra: Json
    ) -> discord.Interaction:
        interaction_id = self.new_id()
        self.answered_at[interaction_id] = math.inf
        data: Any = {
            "id": interaction_id,
            "type": kind.value,
            "token": f"{interaction_id}-{channel_id}",
            "version": 1,
            "application_id": _APPLICATION.user_id,
            "attachment_size_limit": 2**23,
            "guild_id": guild_id,
            "authorizing_integration_owners": {"0": str(guild_id)},  # the server added the bot
            "channel": _channel(channel_id),
            "member": {"user": _user(person), "roles": [], "flags": 0},
            **extra,
        }
        return discord.Interaction(data=data, state=self._state)


def _user(person: Person) -> Any:
    return {"id": person.user_id, "username": person.name, "discriminator": "0", "avatar": None}


def _channel(channel_id: int) -> Json:
    return {"id": channel_id, "type": discord.ChannelType.text.value, "name": "game-night", "position": 0}


def _thread(thread_id: int, parent_id: int, name: str) -> Json:
    state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": None}
    kind, counts = discord.ChannelType.public_thread.value, {"message_count": 0, "member_count": 1}
    ids = {"id": thread_id, "parent_id": parent_id, "owner_id": _APPLICATION.user_id}
    return ids | counts | {"type": kind, "name": name, "thread_metadata": state}


def _message(channel_id: int, message_id: int, shown: Json) -> Json:
    return {
        "id": message_id,
        "channel_id": channel_id,
        "type": 0,
        "content": "",
        "author": _user(_APPLICATION),
        **shown,
    }
