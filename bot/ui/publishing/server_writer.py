"""Writes the scorepad of a table in a server, where the bot can post, edit and delete by itself."""

import asyncio
from contextlib import suppress
from functools import partial

import discord

from bot.runtime.background import retry
from bot.tables.results import Update
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, message_link
from bot.ui.publishing.messengers import ByBotToken, Messenger, with_nonce
from bot.ui.publishing.plan import Plan, Step
from bot.ui.publishing.writer import Stored, Writer, WritingTools
from bot.words import _, listed, speaking

RETRIES, LONGEST_RETRY_SECONDS = 60, 20
REFUSED_DELETIONS = 4  # further tries
REMEMBERED_DELETIONS = 4


class ServerWriter(Writer):
    """Uses the last click's token while that lasts, since it is outside the bot's rate limit, then the bot token."""

    def __init__(self, tools: WritingTools, update: Update) -> None:
        super().__init__(tools, update)
        self._leftovers: tuple[int, ...] = ()  # earlier scorepads and pings, to be deleted
        self._pings: tuple[int, ...] = ()  # the messages that called the player to this decision
        self._deleted: tuple[int, ...] = ()  # the last few that are gone or going, which late clicks still name

    @property
    def can_draw(self) -> bool:
        return True

    def book_requests(self) -> float:
        step = self.plan.step
        edits = step in (Step.EDIT, Step.MOVE_DOWN) and not self._live_interaction()
        requests = edits + (step in (Step.POST, Step.MOVE_DOWN, Step.PING))
        return self._tools.pacer.book(requests) if requests else 0

    def note(self, update: Update) -> None:
        version = self.table.version
        super().note(update)
        if self.table.version != version:
            self._leftovers, self._pings = self._leftovers + self._pings, ()

    async def answer_click(self, reply: Reply) -> None:
        await self.locate()
        clicked = reply.clicked
        assert clicked
        if clicked < (self.plan.message_id or 0):
            self._leftovers += (clicked,)
        else:
            self._adopt(self.plan.found_at(clicked))  # if that is news, another process or a crashed one posted it
            if self.plan.behind and not self.plan.vacated:
                self._interaction = self._through(reply)  # only now: a token edits what it was first answered with
                await (self._vacate() if self.plan.step is Step.MOVE_DOWN else self._edit(clicked))
        self._delete_leftovers()

    async def catch_up(self) -> None:
        await self.locate()
        match self.plan.step, self.plan.message_id:
            case Step.EDIT, int(message_id):
                await self._edit(message_id)
            case Step.POST, None:
                await self._tools.placements.mark_scorepad_moving(self.table.id)
                await self._post_with_bot_token()
            case Step.POST | Step.MOVE_DOWN, _:
                await self._move_down()
            case Step.PING, int(message_id):
                await self._ping(message_id)
        if self._to_store.final and self._stored != self._to_store:
            await self._tell_parent_channel()
        await self._store()

    @property
    def _next_step(self) -> Step:
        return self.plan.step

    async def _post_as_answer(self, reply: Reply) -> None:
        with suppress(*discord_errors.FAILURES):
            await self._take_buttons_off()
        self.plan = self.plan.to_move()  # what is left to do if the answer fails
        await self._post(self._through(reply))

    async def _send_edit(self, message_id: int, screen: Screen) -> None:
        if interaction := self._live_interaction():
            try:
                await interaction.edit(message_id, screen)
            except discord_errors.FAILURES as error:
                self._interaction = None
                if discord_errors.will_pass(error) or discord_errors.message_is_gone(error):
                    raise
            else:
                return
        await self._bot_token().edit(message_id, screen)

    def _adopt(self, plan: Plan) -> None:
        if plan.message_id != (old := self.plan.message_id):
            self._interaction = None
            self._leftovers += (old,) if old else ()
        self.plan = plan

    async def _store(self, *, final: bool = False) -> None:
        await super()._store(final=final)
        self._delete_leftovers()

    async def _vacate(self) -> None:
        """Store that the scorepad is moving, so that a restart finishes the move, and take its buttons off."""
        await self._tools.placements.mark_scorepad_moving(self.table.id)
        await self._take_buttons_off()

    async def _move_down(self) -> None:
        """Repost the scorepad at the bottom of the channel, or edit the old one if posting is not allowed."""
        with suppress(discord.NotFound, discord.Forbidden):
            await self._vacate()
        try:
            await self._post_with_bot_token()
        except discord.HTTPException as error:
            if discord_errors.will_pass(error) or discord_errors.channel_is_gone(error):
                raise
            self.plan = self.plan.staying()
            if message_id := self.plan.message_id:
                await self._tools.placements.save_scorepad(self.table.id, message_id, final=False)
                await self._edit(message_id)
            if self.plan.moving:  # nor may it edit
                raise

    async def _post_with_bot_token(self) -> None:
        assert self._stored
        stored = await self._tools.placements.scorepad_id(self.table.id)
        if stored and stored != self._stored.message_id:  # another process has moved it
            self._adopt(self.plan.posted(stored, None))
            self._stored = Stored(stored, final=False)
            return
        in_doubt, self._post_in_doubt = self._post_in_doubt, True
        try:
            # Build the nonce without game state, so that Discord drops a retry after a crash.
            await with_nonce(f"{self.table.id}:{stored}", partial(self._post, self._bot_token()))
        except discord.HTTPException as error:
            self._post_in_doubt = in_doubt or error.status >= 500
            raise
        self._post_in_doubt = False
        if in_doubt:
            self.doubt_what_is_shown()

    async def _post(self, messenger: Messenger, nonce: str = "") -> int:
        update = self.plan.wanted
        message_id = await messenger.post(self._render(update), self.plan.pings, nonce)
        self._adopt(self.plan.posted(message_id, update))
        self.drawn_at = self._tools.monotonic()
        return message_id

    async def _ping(self, scorepad_id: int) -> None:
        """Call the player in turn with a link to the scorepad. The call is deleted once they have moved."""
        table, pings = self.table, self.plan.pings_apart
        with speaking(table.setup.language):
            turn = _("{who}, your turn", who=listed(f"<@{user_id}>" for user_id in pings))
        screen = Screen(f"{turn} {message_link(table.setup.guild_id, table.setup.channel_id, scorepad_id)}")
        identity = f"{table.id}:ping:{table.version}:{len(self._pings)}"
        posted = await with_nonce(identity, partial(self._bot_token().post, screen, pings))
        self.plan = self.plan.pinged()
        if self.table.version == table.version:
            self._pings += (posted,)
        else:
            self._leftovers += (posted,)

    async def _tell_parent_channel(self) -> None:
        """Put the result in the message that the game's thread hangs from."""
        setup = self.table.setup
        with speaking(setup.language):
            notice = await self._tools.notice(self.table)
        if notice and setup.parent_id:
            with suppress(discord.NotFound, discord.Forbidden):  # it was deleted, or the thread is someone else's
                # A thread has the id of its first message.
                await self._bot_token(setup.parent_id).edit(setup.channel_id, notice)

    def _delete_leftovers(self) -> None:
        """Delete earlier scorepads, once their successor is stored: sooner, a crash could leave none."""
        if self._stored == self._to_store:
            leftovers, self._leftovers = self._leftovers, ()
            for message_id in leftovers:  # in the background, since a slow deletion would freeze the live scorepad
                if message_id not in self._deleted:
                    self._deleted = (*self._deleted[1 - REMEMBERED_DELETIONS :], message_id)
                    self._tools.background.spawn(("delete", message_id), partial(self._delete, message_id))

    async def _delete(self, message_id: int) -> None:
        refusals = 0

        async def delete() -> None:
            await asyncio.sleep(self._tools.pacer.book(1))
            await self._bot_token().delete(message_id)

        def should_retry(error: Exception) -> bool:
            nonlocal refusals
            if isinstance(error, discord.Forbidden):  # the message may still have its buttons
                refusals += 1
                return refusals <= REFUSED_DELETIONS
            return isinstance(error, discord_errors.FAILURES) and discord_errors.will_pass(error)

        try:
            await retry(delete, should_retry=should_retry, longest_wait=LONGEST_RETRY_SECONDS, attempts=RETRIES + 1)
        except discord_errors.FAILURES as error:
            if not isinstance(error, discord.NotFound):  # it is still there, so a click on it tries again
                self._deleted = tuple(other for other in self._deleted if other != message_id)

    def _bot_token(self, channel_id: int | None = None) -> ByBotToken:
        setup = self.table.setup
        channel = self._tools.client.get_partial_messageable(channel_id or setup.channel_id, guild_id=setup.guild_id)
        return ByBotToken(channel)
