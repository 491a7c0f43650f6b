"""The simulated server, and what its members can do. All use of simcord's internals is here."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from importlib.resources import files
from pathlib import Path
from typing import Any
from unittest.mock import patch

import discord
import simcord
from simcord._clock import Clock
from simcord.actors import _autocomplete_result, _component_interaction
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models import Channel, Message

from bot.ui.art import pictures
from bot.ui.handling.services import Services
from bot.ui.kit.screen import Screen

FONTS = Path(str(files("simcord") / "preview/static/fonts"))
ANSWER_SECONDS = 60
POLL_SECONDS = 0.03


class NotDone(Exception):
    """A member's action could not be carried out. The text says why."""


class PausedEnv(simcord.Env):
    """A simulator whose clock starts at the present and moves only with `advance_time`.

    Each action returns once the bot has dealt with it.
    """

    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot, settle_timeout=ANSWER_SECONDS)
        self.backend.advance_clock(time.time() - self.now().timestamp())

    def _schedule_timer(self, *_arguments: Any, **_keywords: Any) -> None:
        """Set no real timer."""


class RealTimeEnv(simcord.Env):
    """A simulator in which the bot runs as it does on Discord: by the real clock, with nobody waiting for it."""

    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot)
        self.backend.clock = _WallClock()

    def _bot_scope(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Leave the bot's tasks and timers to the event loop. simcord takes over those that begin in its scope."""
        return self.time_context()

    def _notify_dispatch_observers(self, interaction: Any) -> None:
        """Lift Discord's three seconds, so that a busy computer's late answer still counts."""
        interaction.initial_response_deadline = None


class _WallClock(Clock):
    def __init__(self) -> None:
        super().__init__()
        self._start = self._epoch.timestamp()

    @property
    def elapsed(self) -> float:
        return time.time() - self._start

    @elapsed.setter
    def elapsed(self, _seconds: float) -> None:
        """Ignore the change: real time cannot be set."""


async def wait_until(condition: Callable[[], object], seconds: float) -> None:
    """Wait for a condition, as simcord signals nothing. Raises TimeoutError."""
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)


class Demo:
    """A server with the bot, one channel and its threads. `people` are the members whom a visitor can play."""

    def __init__(self, env: simcord.Env, names: Sequence[str]) -> None:
        self.env: Any = env
        self._backend = env.backend
        self._backend.bot_user.name = "Trotter"
        self.guild = env.create_guild("Game night")
        self.channel = self.guild.create_text_channel("games")
        self.members: dict[int, simcord.MemberActor] = {}
        admin = self.guild.create_role("Admin", permissions=discord.Permissions(administrator=True))
        self.guild.create_role("Players", mentionable=True)
        self.people = [self.add_member(names[0], roles=[admin]), *map(self.add_member, names[1:])]
        self._turn = asyncio.Lock()  # simcord takes one action at a time

    @property
    def services(self) -> Services:
        services: Services = self.env.bot.services
        return services

    @property
    def revision(self) -> int:
        """A number that grows whenever anything in the server may have changed."""
        return len(self._backend.transcript)

    def add_member(
        self, name: str, user_id: int | None = None, roles: Sequence[simcord.RoleHandle] = ()
    ) -> simcord.MemberActor:
        with patch.object(self._backend, "snowflake", return_value=user_id or self._backend.snowflake()):
            user = self.env.create_user(name)
        member = self.members[user.id] = self.guild.add_member(user, roles=roles)
        return member

    def user_names(self) -> dict[int, str]:
        return {user.id: user.name for user in self._backend.users.values()}

    def channels(self) -> dict[int, simcord.ChannelHandle]:
        """Return the channel and then its threads, by id."""
        return {channel.id: channel for channel in (self.channel, *self.channel.threads)}

    def channel_state(self, channel_id: int) -> Channel:
        return self._backend.get_channel(channel_id)

    def messages(self, channel_id: int, viewer_id: int | None = None) -> list[Message]:
        """Return a channel's public messages and the viewer's private ones, the oldest first."""
        return [each for each in self._backend.messages.get(channel_id, {}).values() if each.visible_to(viewer_id)]

    def message(self, message_id: int) -> Message:
        for held in self._backend.messages.values():
            if message_id in held:
                return held[message_id]
        raise NotDone("That message has been deleted.")

    def file(self, path: str) -> bytes | None:
        """Return the attachment or emoji at a path on Discord's file server. simcord keeps no emoji's image."""
        for stem, url in self.services.gallery.urls.items():
            if url.endswith(f"/{path}"):
                return pictures()[stem]
        return self._backend.cdn.get(f"{CDN_BASE}/{path}")

    async def post(self, screen: Screen) -> discord.Message:
        """Send a screen to the channel as the bot."""
        channel: discord.PartialMessageable = self.env.bot.get_partial_messageable(self.channel.id)
        return await channel.send(**screen.as_message())

    async def say(self, member: simcord.MemberActor, channel: simcord.ChannelHandle, text: str) -> None:
        async with self._turn:
            await member.send(channel, text)

    async def run(
        self, member: simcord.MemberActor, channel: simcord.ChannelHandle, name: str, options: Mapping[str, object]
    ) -> None:
        """Run a slash command, and wait for the bot's answer."""
        async with self._turn:
            result = await member.slash(channel, name, **options)
        await _answer_to(result)

    async def autocomplete(
        self,
        member: simcord.MemberActor,
        channel: simcord.ChannelHandle,
        name: str,
        option: str,
        typed: str,
        filled: dict[str, object],
    ) -> list[dict[str, Any]]:
        """Return the choices that the bot offers for an option."""
        result = await _autocomplete_result(member, channel, name, option, typed, filled)
        await _answer_to(result)
        return result.autocomplete_choices or []

    async def press(
        self, member: simcord.MemberActor, message_id: int, custom_id: str, values: Sequence[str] | None = None
    ) -> None:
        """Press a button, or choose `values` in a menu, and wait for the bot's answer.

        As on Discord, the id is sent even if the message has been redrawn without it. simcord's `click` would refuse.
        """
        kind = discord.ComponentType.button if values is None else discord.ComponentType.select
        data = {"custom_id": custom_id, "component_type": kind.value} | ({} if values is None else {"values": values})
        await _answer_to(await _component_interaction(member, self.message(message_id), data))


async def _answer_to(result: simcord.InteractionResult) -> None:
    try:
        await wait_until(lambda: result.acknowledged, ANSWER_SECONDS)
    except TimeoutError:
        raise NotDone("The bot did not answer.") from None
