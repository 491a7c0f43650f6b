"""Answers one interaction. Whatever its handler does, it is acknowledged in time and never left hanging."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from types import TracebackType
from typing import Self

import discord

from bot.storage.engines.database import Damaged, StorageError
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.table import NO_SERVER
from bot.ui.kit import discord_errors
from bot.ui.kit.mentions import edit_mentions, post_mentions
from bot.ui.kit.screen import Screen
from bot.words import Message, _, nearest_language, speaking

log = logging.getLogger(__name__)

PATIENCE = 1.8  # seconds before deferring; Discord allows 3, and the network needs some of them
READING_SECONDS = 1  # a click on a message that is younger was aimed at what was there before
DATABASE_DOWN = Message(
    "That didn't go through: my database is not answering. Nothing is lost, so try again in a moment."
)
DATABASE_DAMAGED = Message("My database is damaged. Please tell whoever hosts me to restore the latest backup.")
UNKNOWN_CHANNEL = Message("I can't play in this kind of channel yet. Try a text channel or a thread.")
ON_ITS_WAY = Message("Discord has not taken the scorepad yet. If it does not appear, use that command again.")
UNKNOWN_BUTTON = Message("I don't recognise that button. `/help` shows what I can do.")
BROKEN = Message("Something went wrong on my side. Your game is safe, so please try again.")


class Reply:
    """Wraps an interaction for `async with`. It defers if the block is slow, and answers an exception privately.

    Only the first answer is free: anything after it is a follow-up, of which a channel gets about 30 a minute.
    """

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.user_id = interaction.user.id
        self.guild_id = NO_SERVER if _is_direct(interaction) else interaction.guild_id or NO_SERVER
        self.language = nearest_language(interaction.locale.value)
        self._lock = asyncio.Lock()  # the timer and the handler must not both answer first
        self._defer_timer: asyncio.TimerHandle | None = None
        self._deferring: asyncio.Task[None] | None = None
        self._thinking = False  # a private placeholder is showing
        self._will_tell = False
        self._gone: discord.NotFound | None = None  # why the token is of no more use
        self._message_gone: discord.NotFound | None = None  # why `edit` is
        self._follow_up: int | None = None  # what `post` answered with, if it came too late to be the first answer
        self._speaking = speaking(self.language)
        self.forced_private = False  # Discord showed what `post` answered with to the asker alone
        self.told_first = False  # the first answer is a message from `tell`, which `retell` and `retract` can reach

    async def __aenter__(self) -> Self:
        self._speaking.__enter__()
        self.defer_after(PATIENCE)
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        try:
            if isinstance(error, Exception):
                await self.tell(self._explain(error))
            elif error is None:
                await self.defer()
                if self._thinking:
                    await self.tell(ON_ITS_WAY)
        except discord_errors.FAILURES as failure:
            channel_id = self.interaction.channel_id
            log.warning("Could not answer in channel %s: %s", channel_id, discord_errors.describe(failure))
        finally:
            self._speaking.__exit__(None, None, None)
            if self._defer_timer:
                self._defer_timer.cancel()
        return isinstance(error, Exception)

    @property
    def channel_id(self) -> int:
        """The channel's id. Raises Refusal in a kind of channel that discord.py does not know, and gives no id for."""
        if self.interaction.channel_id is None:
            raise Refusal(UNKNOWN_CHANNEL)
        return self.interaction.channel_id

    @property
    def answered(self) -> bool:
        """Whether the first answer has been given, or is on its way."""
        return self.interaction.response.is_done() or self._lock.locked()

    @property
    def person(self) -> Person:
        return Person(self.user_id, self.interaction.user.display_name)

    @property
    def clicked(self) -> int | None:
        """The id of the message whose button or select was used, or None for a command."""
        return self.interaction.message.id if self.interaction.message else None

    @property
    def is_second_tap(self) -> bool:
        """Whether the clicked message answers another click, and appeared too recently to have been read."""
        message = self.interaction.message
        origin = message and message.interaction_metadata
        if not (message and origin and origin.type is discord.InteractionType.component):
            return False
        return (self.interaction.created_at - message.created_at).total_seconds() < READING_SECONDS

    @property
    def on_private_message(self) -> bool:
        """Whether only this person sees what `edit` changes."""
        return self.forced_private or bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    def require_server(self) -> None:
        if self.guild_id == NO_SERVER:
            raise Refusal(_("That works only in a server that has added me. `/help` shows what works here."))

    def may(self, permission: str) -> bool:
        """Return whether the person has this permission here."""
        granted = self.interaction.permissions
        return self.interaction.guild_id is not None and (granted.administrator or bool(getattr(granted, permission)))

    def will_tell(self) -> None:
        """Make a slow click defer with a private placeholder, so that `tell` needs no follow-up."""
        self._will_tell = True

    def defer_after(self, seconds: float) -> None:
        """Defer if no answer has been sent in so many seconds."""
        if self._defer_timer:
            self._defer_timer.cancel()
        self._defer_timer = asyncio.get_running_loop().call_later(seconds, self._defer_now)

    async def defer(self, *, placeholder: bool = False) -> None:
        """Acknowledge the interaction without answering, unless that is done. A command always gets a `placeholder`."""
        with suppress(*discord_errors.FAILURES):
            async with self._token():
                if not self.interaction.response.is_done():
                    # For a command this fixes the placeholder as private, which suits a refusal; `post` works round it.
                    await self.interaction.response.defer(ephemeral=True, thinking=placeholder)
                    self._thinking = placeholder or self.clicked is None

    async def tell(self, screen: Screen | str) -> None:
        """Answer privately."""
        message = (Screen(str(screen)) if isinstance(screen, str) else screen).as_message()
        async with self._token():
            if self._thinking:
                await self.interaction.edit_original_response(attachments=message.pop("files", []), **message)
                self._thinking, self.told_first = False, True
            elif self.interaction.response.is_done():
                await self.interaction.followup.send(**message, ephemeral=True)
            else:
                await self.interaction.response.send_message(**message, ephemeral=True)
                self.told_first = True

    async def retell(self, text: str) -> None:
        """Change the text of a private first answer."""
        async with self._editing():
            await self.interaction.edit_original_response(content=text)

    async def retract(self) -> None:
        """Delete a private first answer."""
        async with self._editing():
            await self.interaction.delete_original_response()

    async def post(self, screen: Screen, pings: Collection[int] = ()) -> int:
        """Answer in the channel. Returns the new message's id."""
        message = screen.as_message() | post_mentions(screen, pings)
        async with self._token():
            if not self.interaction.response.is_done():
                answer = await self.interaction.response.send_message(**message)
                self.forced_private = answer.is_ephemeral()
                return answer.message_id or 0
            if self._thinking:
                with speaking(self.language):
                    await self.interaction.edit_original_response(content=_("Sorry for the wait. Here it comes."))
                self._thinking = False
            follow_up: discord.WebhookMessage = await self.interaction.followup.send(**message, wait=True)
            self._follow_up, self.forced_private = follow_up.id, follow_up.flags.ephemeral
            self._message_gone = None
            return follow_up.id

    async def edit(self, screen: Screen) -> None:
        """Change the message that was clicked, or the one that `post` answered with."""
        message = screen.as_edit() | edit_mentions(screen)
        async with self._editing():
            if not self.interaction.response.is_done():
                await self.interaction.response.edit_message(**message)
            elif self._follow_up:
                await self.interaction.followup.edit_message(self._follow_up, **message)
            else:
                await self.interaction.edit_original_response(**message)

    @asynccontextmanager
    async def _token(self) -> AsyncIterator[None]:
        """Hold the token for a request. Once it is unknown to Discord, which forbids trying again, fail at once."""
        async with self._lock:
            if self._gone:
                raise self._gone.with_traceback(None)
            try:
                yield
            except discord.NotFound as error:
                self._gone = error if discord_errors.token_is_dead(error) else None
                raise

    @asynccontextmanager
    async def _editing(self) -> AsyncIterator[None]:
        """Hold the token to change its message. Once that is gone, fail at once."""
        async with self._token():
            if self._message_gone:
                raise self._message_gone.with_traceback(None)
            try:
                yield
            except discord.NotFound as error:
                self._message_gone = error
                raise

    def _defer_now(self) -> None:
        self._deferring = asyncio.create_task(self.defer(placeholder=self._will_tell))

    def _explain(self, error: Exception) -> str:
        """Return what to tell the person about an error, and log it unless it is a refusal."""
        if isinstance(error, Refusal):
            return str(error)
        channel_id = self.interaction.channel_id
        if isinstance(error, Damaged):
            log.error("The database failed a request from channel %s: %s", channel_id, error)
            return str(DATABASE_DAMAGED)
        if isinstance(error, StorageError):
            log.warning("The database failed a request from channel %s: %s", channel_id, error)
            return str(DATABASE_DOWN)
        if isinstance(error, discord_errors.FAILURES):
            log.warning("Discord failed a request from channel %s: %s", channel_id, discord_errors.describe(error))
            return _("Discord would not take my answer. Please try again.")
        log.error("A request from channel %s failed", channel_id, exc_info=error)
        return str(BROKEN)


def _is_direct(interaction: discord.Interaction) -> bool:
    """Return whether an interaction comes from a DM, or from a server that has not added the bot."""
    if interaction.guild_id is None:
        return True
    if interaction.client.get_guild(interaction.guild_id):
        return False
    return interaction.is_user_integration() or not interaction.is_guild_integration()
