"""The one writer of a scorepad: it takes the steps of its plan, and stores where the message is."""

import asyncio
import hashlib
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.runtime.background import Background
from bot.storage.placements import Placements
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.publishing.copies import Copies
from bot.ui.publishing.messengers import TOKEN_SECONDS, ByBotToken, ByInteraction, Messenger
from bot.ui.publishing.plan import Plan, Step, look_alike
from bot.words import _, speaking

NONCES = 5  # for one post, since that of a message that was deleted is refused


class WritingTools(NamedTuple):
    client: discord.Client
    placements: Placements
    render: Callable[[Update], Screen]
    now: Callable[[], float]
    notice: Callable[[Table], Screen | None] = lambda _table: None  # for the parent channel, once the game has ended


class _Stored(NamedTuple):
    message_id: int | None
    final: bool  # the game's last scorepad has been drawn


class Writer:
    """Hold `lock` around every coroutine. Each draws the latest update, so no frame comes out of order."""

    __slots__ = (
        "_copies", "_deadline_set_at", "_interaction", "_leftovers", "_plan", "_post_in_doubt", "_rehearsed", "_stored",
        "_tools", "drawn_at", "lock",
    )  # fmt: skip

    def __init__(self, tools: WritingTools, update: Update, background: Background | None = None) -> None:
        self._tools = tools
        self._plan = Plan(update)
        self._stored: _Stored | None = None  # None until it has been read
        self._interaction: ByInteraction | None = None  # the latest that can edit the message
        self._copies = Copies(background or Background(), tools.now)
        self._post_in_doubt = False  # one may have landed unheard, and repeating it brings that one back
        self._leftovers: tuple[int, ...] = ()
        self._rehearsed: tuple[Update, Screen] | None = None
        self._deadline_set_at = tools.now()
        self.drawn_at = 0.0
        self.lock = asyncio.Lock()

    def __repr__(self) -> str:
        return f"the scorepad of game {self.table.id}"

    @property
    def plan(self) -> Plan:
        return self._plan

    @property
    def table(self) -> Table:
        return self._plan.wanted.table

    @property
    def settled(self) -> bool:
        return (self._plan.step is Step.NOTHING or self._stranded) and self._stored == self._to_store

    @property
    def tokenless(self) -> bool:
        return self.table.direct and not self._live_interaction()

    @property
    def requests_due(self) -> int:
        """How many requests `catch_up` will make with the bot token."""
        step = Step.NOTHING if self.table.direct else self._plan.step
        edits = step in (Step.EDIT, Step.MOVE_DOWN) and not self._live_interaction()
        return edits + (step in (Step.POST, Step.MOVE_DOWN))

    @property
    def bot_token(self) -> ByBotToken:
        setup = self.table.setup
        return ByBotToken(self._tools.client.get_partial_messageable(setup.channel_id, guild_id=setup.guild_id))

    def note(self, update: Update) -> None:
        earlier, self._plan = self._plan.wanted, self._plan.wanting(update)
        if self._plan.wanted.deadline != earlier.deadline:
            self._deadline_set_at = self._tools.now()
        if self._copies and not look_alike(self._plan.wanted, earlier):
            self._copies.show(self._render(self._plan.wanted))

    def rehearse(self, update: Update) -> None:
        """Draw what may be wanted in a moment."""
        self._rehearsed = update, self._render(update)

    def allow_for_outage(self, began: float) -> None:
        now = self._tools.now()
        if (plan := self._plan.delayed(now - max(began, self._deadline_set_at))) is not self._plan:
            self._plan, self._deadline_set_at = plan, now

    def nudge(self, version: int, pings: tuple[int, ...]) -> None:
        self._plan = self._plan.nudged(version, pings)

    def saw_message(self, message_id: int) -> None:
        self._plan = self._plan.after_message(message_id)

    def was_deleted(self) -> None:
        self._plan, self._interaction = self._plan.deleted(), None

    def doubt_what_is_shown(self) -> None:
        self._plan = self._plan.doubting()

    def take_leftovers(self) -> Collection[int]:
        """Earlier messages to delete. None until their successor is stored, or a crash could leave no scorepad."""
        if self._stored != self._to_store or self.table.direct:
            return ()
        leftovers, self._leftovers = self._leftovers, ()
        return leftovers

    async def answer_click(self, reply: Reply) -> None:
        """Draw in answer to a click, which costs the one request that the click needs anyway."""
        await self.locate()
        clicked, direct = reply.clicked, self.table.direct
        assert clicked
        if clicked < (self._plan.message_id or 0) and not direct:
            self._leftovers += (clicked,)
            return
        # If that is news, another process or a crashed one posted it. A direct table is wherever it was last clicked.
        self._adopt(self._plan.found_at(clicked))
        if direct:
            self._plan = self._plan.staying().doubting()  # the token is worth the edit
        if self._plan.behind and not self._plan.vacated:
            # Only now: a token edits whatever its interaction was first answered with.
            earlier, self._interaction = self._interaction, self._through(reply)
            await (self._vacate() if self._plan.step is Step.MOVE_DOWN else self._edit(clicked))
            del earlier  # freeing it takes a while, so not before the answer

    async def answer_command(self, reply: Reply, *, new: bool) -> None:
        """Post the scorepad in answer to a command, in place of any earlier one."""
        if new:
            self._stored = self._stored or _Stored(None, final=False)
        await self.locate()
        if self.table.direct:
            await self._post_directly(reply)
        else:
            with suppress(*discord_errors.FAILURES):
                await self._take_buttons_off()
            self._plan = self._plan.to_move()  # what is left to do if the answer fails
            await self._post(self._through(reply))
            self._interaction = self._through(reply)
        await self._store()

    async def catch_up(self) -> None:
        """Each step can be repeated after a failure."""
        await self.locate()
        match Step.NOTHING if self._stranded else self._plan.step, self._plan.message_id:
            case Step.EDIT, int(message_id):
                await self._edit(message_id)
            case Step.POST, None:
                await self._tools.placements.mark_scorepad_moving(self.table.id)
                await self._post_with_bot_token()
            case Step.POST | Step.MOVE_DOWN, _:
                await self._move_down()
        if self._to_store.final and self._stored != self._to_store:
            await self._tell_parent_channel()
        await self._store()

    async def give_up(self) -> None:
        """Discord refuses. The next change or click tries again, but a restart need not."""
        self._plan = self._plan.staying()
        await self._store(final=not self.table.live)

    async def _edit(self, message_id: int) -> None:
        update = self._plan.wanted
        try:
            await self._send_edit(message_id, self._draw(update))
        except discord.HTTPException as error:
            if discord_errors.message_is_gone(error):
                self.was_deleted()
            elif discord_errors.needs_a_new_message(error):
                self._plan = self._plan.to_move()
            else:
                raise
        else:
            self._plan, self.drawn_at = self._plan.edited(message_id, update), self._tools.now()

    async def _send_edit(self, message_id: int, screen: Screen) -> None:
        if interaction := self._live_interaction():
            try:
                await interaction.edit(message_id, screen)
            except discord_errors.FAILURES as error:
                self._interaction = None
                if discord_errors.will_pass(error) or discord_errors.message_is_gone(error) or self.table.direct:
                    raise
            else:
                return
        if not self.table.direct:
            await self.bot_token.edit(message_id, screen)

    async def _post_directly(self, reply: Reply) -> None:
        """The old message keeps its buttons if Discord shows the new one to the asker alone."""
        update = self._plan.wanted
        message_id = await reply.post(self._draw(update), self._plan.pings)
        if not reply.forced_private:
            with suppress(*discord_errors.FAILURES):
                await self._take_buttons_off()
        self._adopt(self._plan.posted(message_id, update))
        self._interaction, self.drawn_at = self._through(reply), self._tools.now()

    async def _vacate(self) -> None:
        await self._tools.placements.mark_scorepad_moving(self.table.id)
        await self._take_buttons_off()

    async def _move_down(self) -> None:
        with suppress(discord.NotFound, discord.Forbidden):
            await self._vacate()
        try:
            await self._post_with_bot_token()
        except discord.HTTPException as error:
            if discord_errors.will_pass(error) or discord_errors.channel_is_gone(error):
                raise
            self._plan = self._plan.staying()
            if message_id := self._plan.message_id:
                await self._tools.placements.save_scorepad(self.table.id, message_id, final=False)
                await self._edit(message_id)
            if self._plan.moving:  # nor may it edit
                raise

    async def _take_buttons_off(self) -> None:
        """Before each new post, so that two scorepads are never live at once."""
        if (message_id := self._plan.message_id) and not self._plan.vacated:
            self.doubt_what_is_shown()
            command = f"`/{self.table.command} status`"
            with speaking(self.table.setup.language):
                notice = _("The scorepad has moved down. If you can't see it, use {command}.", command=command)
            self._copies.end_with(Screen(notice))
            try:
                await self._send_edit(message_id, Screen(notice))
            except discord.HTTPException as error:
                if not discord_errors.needs_a_new_message(error):
                    raise
            self._plan = self._plan.left(message_id)

    async def _post_with_bot_token(self) -> None:
        assert self._stored
        stored = await self._tools.placements.scorepad_id(self.table.id)
        if stored and stored != self._stored.message_id:  # another process has moved it
            self._adopt(self._plan.posted(stored, None))
            self._stored = _Stored(stored, final=False)
            return
        in_doubt, self._post_in_doubt = self._post_in_doubt, True
        for attempt in range(NONCES):
            # Of nothing that a move changes, so that a post repeated after a crash is still the same post.
            nonce = hashlib.sha256(f"{self.table.id}:{stored}:{attempt}".encode()).hexdigest()[:24]
            try:
                await self._post(self.bot_token, nonce)
                break
            except discord.HTTPException as error:
                if not discord_errors.message_is_gone(error) or attempt == NONCES - 1:
                    self._post_in_doubt = in_doubt or error.status >= 500
                    raise
        self._post_in_doubt = False
        if in_doubt:
            self.doubt_what_is_shown()

    async def _tell_parent_channel(self) -> None:
        setup = self.table.setup
        with speaking(setup.language):
            notice = self._tools.notice(self.table)
        if notice and setup.parent_id:
            parent = self._tools.client.get_partial_messageable(setup.parent_id, guild_id=setup.guild_id)
            with suppress(discord.NotFound, discord.Forbidden):  # it was deleted, or the thread is someone else's
                await ByBotToken(parent).edit(setup.channel_id, notice)  # a thread has the id of its first message

    def _draw(self, update: Update) -> Screen:
        if self._rehearsed:
            (foreseen, screen), self._rehearsed = self._rehearsed, None
            if foreseen.table is update.table and look_alike(foreseen, update):
                return screen
        return self._render(update)

    def _render(self, update: Update) -> Screen:
        with speaking(update.table.setup.language):
            return self._tools.render(update)

    async def _post(self, messenger: Messenger, nonce: str = "") -> None:
        update = self._plan.wanted
        message_id = await messenger.post(self._draw(update), self._plan.pings, nonce)
        self._adopt(self._plan.posted(message_id, update))
        self.drawn_at = self._tools.now()

    def _adopt(self, plan: Plan) -> None:
        """A plan that may have the scorepad in another message."""
        if plan.message_id != (old := self._plan.message_id):
            self._copies.discard(plan.message_id)
            if old and self._interaction and self.table.direct and not self._plan.vacated:
                self._copies.add(old, self._interaction)
                self._copies.show(self._render(plan.wanted))
            self._interaction = None
            self._leftovers += (old,) if old else ()
        self._plan = plan

    def _through(self, reply: Reply) -> ByInteraction:
        return ByInteraction(reply, self._tools.now() + TOKEN_SECONDS)

    def _live_interaction(self) -> ByInteraction | None:
        return self._interaction if self._interaction and self._tools.now() < self._interaction.expires_at else None

    @property
    def _stranded(self) -> bool:
        """Whether nothing can be done before the next click."""
        return self.tokenless or (self.table.direct and self._plan.step is not Step.EDIT)

    @property
    def _to_store(self) -> _Stored:
        return _Stored(self._plan.message_id, final=not self.table.live and self._plan.step is Step.NOTHING)

    async def locate(self) -> None:
        if self._stored is None:
            message_id, self._post_in_doubt = await self._tools.placements.locate_scorepad(self.table.id)
            self._plan = self._plan.as_stored(message_id, moving=self._post_in_doubt)
            self._stored = _Stored(message_id, final=False)

    async def _store(self, *, final: bool = False) -> None:
        due = self._to_store
        if self._stored and (final or due != self._stored):
            await self._tools.placements.save_scorepad(self.table.id, due.message_id, final=final or due.final)
            self._stored = due
