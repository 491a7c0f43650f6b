"""Writes one scorepad: takes the steps of its plan, and stores which message it is."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.runtime.background import Background
from bot.storage.placements import Placements
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.publishing.messengers import TOKEN_SECONDS, ByInteraction
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.plan import Plan, Step
from bot.words import _, speaking


class WritingTools(NamedTuple):
    """What every writer needs."""

    client: discord.Client
    placements: Placements
    render: Callable[[Update], Screen]
    notice: Callable[[Table], Awaitable[Screen | None]]  # for a thread's parent channel, once the game has ended
    monotonic: Callable[[], float]
    pacer: Pacer
    background: Background


class Stored(NamedTuple):
    """What the database says of a scorepad."""

    message_id: int | None
    final: bool  # the game's last scorepad has been drawn


class Writer(ABC):
    """Draws a table's latest update, so that no frame comes out of order. Call one coroutine at a time.

    `ServerWriter` has the bot token to draw with, and `DirectWriter` has only interactions.
    """

    def __init__(self, tools: WritingTools, update: Update) -> None:
        self.plan = Plan(update)
        self.drawn_at = 0.0
        self._tools = tools
        self._stored: Stored | None = None  # None until it has been read
        self._interaction: ByInteraction | None = None  # the latest that can edit the message
        self._post_in_doubt = False  # one may have landed unheard, and repeating it brings that one back
        self._deadline_set_at = tools.monotonic()

    @property
    def table(self) -> Table:
        return self.plan.wanted.table

    @property
    def settled(self) -> bool:
        """Whether nothing is left to draw or to store."""
        return self._next_step is Step.NOTHING and self._stored == self._to_store

    @property
    @abstractmethod
    def can_draw(self) -> bool:
        """Whether the scorepad can be changed without a click."""

    @abstractmethod
    def book_requests(self) -> float:
        """Reserve the requests that `catch_up` will make with the bot token, and return the seconds to wait."""

    @abstractmethod
    async def answer_click(self, reply: Reply) -> None:
        """Draw in answer to a click, which costs the one request that the click needs anyway."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Take the plan's next step. Each can be repeated after a failure."""

    async def answer_command(self, reply: Reply, *, new: bool) -> None:
        """Post the scorepad in answer to a command, in place of any earlier one."""
        if new:
            self._stored = self._stored or Stored(None, final=False)
        await self.locate()
        await self._post_as_answer(reply)
        self._interaction = self._through(reply)
        await self._store()

    def note(self, update: Update) -> None:
        """Make this the update to show, unless a later one is known."""
        earlier, self.plan = self.plan.wanted, self.plan.wanting(update)
        if self.plan.wanted.deadline != earlier.deadline:
            self._deadline_set_at = self._tools.monotonic()

    def allow_for_outage(self, began: float) -> None:
        """Show the deadline that the clock will give when this outage ends, which saves a second edit."""
        now = self._tools.monotonic()
        if (plan := self.plan.delayed(now - max(began, self._deadline_set_at))) is not self.plan:
            self.plan, self._deadline_set_at = plan, now

    def was_deleted(self) -> None:
        self.plan, self._interaction = self.plan.deleted(), None

    def doubt_what_is_shown(self) -> None:
        self.plan = self.plan.doubting()

    async def locate(self) -> None:
        """Read from the database which message is the scorepad, the first time."""
        if self._stored is None:
            message_id, self._post_in_doubt = await self._tools.placements.locate_scorepad(self.table.id)
            self.plan = self.plan.as_stored(message_id, moving=self._post_in_doubt)
            if message_id is None and (table := self.table).format.always_pings_the_invited:
                invited = (table.players[number].user_id for number in table.awaited)
                self.plan = self.plan.nudged(table.version, tuple(filter(None, invited)))
            self._stored = Stored(message_id, final=False)

    async def give_up(self) -> None:
        """Stop trying after Discord has refused. The next change or click tries again, but a restart need not."""
        self.plan = self.plan.staying()
        await self._store(final=not self.table.live)

    @property
    @abstractmethod
    def _next_step(self) -> Step: ...

    @abstractmethod
    async def _post_as_answer(self, reply: Reply) -> None: ...

    @abstractmethod
    async def _send_edit(self, message_id: int, screen: Screen) -> None: ...

    @abstractmethod
    def _adopt(self, plan: Plan) -> None:
        """Take on a plan that may have the scorepad in another message, and deal with the old one."""

    async def _edit(self, message_id: int) -> None:
        update = self.plan.wanted
        try:
            await self._send_edit(message_id, self._render(update))
        except discord.HTTPException as error:
            if discord_errors.message_is_gone(error):
                self.was_deleted()
            elif discord_errors.needs_a_new_message(error):
                self.plan = self.plan.to_move()
            else:
                raise
        else:
            self.plan, self.drawn_at = self.plan.edited(message_id, update), self._tools.monotonic()

    async def _take_buttons_off(self) -> None:
        """Replace the scorepad with a notice, so that two are never live at once."""
        if (message_id := self.plan.message_id) and not self.plan.vacated:
            self.doubt_what_is_shown()
            try:
                await self._send_edit(message_id, self._moved_notice())
            except discord.HTTPException as error:
                if not discord_errors.needs_a_new_message(error):
                    raise
            self.plan = self.plan.left(message_id)

    def _moved_notice(self) -> Screen:
        command = f"`/{self.table.command} status`"
        with speaking(self.table.setup.language):
            return Screen(_("The scorepad has moved down. If you can't see it, use {command}.", command=command))

    def _render(self, update: Update) -> Screen:
        with speaking(update.table.setup.language):
            return self._tools.render(update)

    def _through(self, reply: Reply) -> ByInteraction:
        return ByInteraction(reply, self._tools.monotonic() + TOKEN_SECONDS)

    def _live_interaction(self) -> ByInteraction | None:
        return (
            self._interaction if self._interaction and self._tools.monotonic() < self._interaction.expires_at else None
        )

    @property
    def _to_store(self) -> Stored:
        return Stored(self.plan.message_id, final=not self.table.live and self.plan.step is Step.NOTHING)

    async def _store(self, *, final: bool = False) -> None:
        due = self._to_store
        if self._stored and (final or due != self._stored):
            await self._tools.placements.save_scorepad(self.table.id, due.message_id, final=final or due.final)
            self._stored = due
