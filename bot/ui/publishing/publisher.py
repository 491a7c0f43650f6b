"""When each scorepad's writer writes, and what follows a failure."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

import discord

from bot.runtime.background import Background, backoff
from bot.sessions.outages import Outages, Part
from bot.storage.engines.database import StorageError
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.publishing.cards import Cards
from bot.ui.publishing.messengers import ByBotToken
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.plan import Step
from bot.ui.publishing.writer import Writer, WritingTools

log = logging.getLogger(__name__)

WAIT_FOR_WRITER = 0.25  # seconds, after which a click is deferred instead
LAG_SECONDS = 3  # a stale click this long after a redraw suggests that the redraw was lost
RETRIES, LONGEST_RETRY_SECONDS = 60, 20
SLOW_RETRY_SECONDS = 300  # for a live table, after those or after a refusal; Discord counts refusals against the bot
REFUSED_DELETIONS = 4  # further tries
CLOSING_SECONDS = 3


class Publisher:
    """Shows every committed update, and tells `outages` which scorepads do not show their decision."""

    def __init__(self, tools: WritingTools, pacer: Pacer, outages: Outages) -> None:
        self._tools = tools
        self._pacer = pacer
        self._outages = outages
        self._background = Background()
        self._writers: dict[int, Writer] = {}  # by game
        self._by_channel: dict[int, Writer] = {}
        self._due: set[Writer] = set()  # those with a write scheduled
        self._failures: Counter[Writer] = Counter()  # in a row
        self._answers_coming: Counter[int] = Counter()  # by game
        self.cards = Cards(self._background, tools.now)
        outages.listen(self)

    def __len__(self) -> int:
        return len(self._writers)

    def show(self, update: Update) -> None:
        self.cards.follow(update.table)
        self._schedule(self._note(update))

    def rehearse(self, update: Update) -> None:
        if writer := self._writers.get(update.table.id):
            writer.rehearse(update)

    def nudge(self, update: Update, *, ping: bool) -> None:
        writer, user_id = self._note(update), update.table.in_turn.user_id
        writer.nudge(update.table.version, (user_id,) if ping and user_id else ())
        self._schedule(writer)

    def call_the_invited(self, update: Update) -> None:
        """The scorepad's next post pings them."""
        table = update.table
        self._note(update).nudge(table.version, tuple(table.players[n].user_id or 0 for n in table.awaited))

    def table_in(self, channel_id: int) -> Table | None:
        return writer.table if (writer := self._by_channel.get(channel_id)) else None

    def live_tables(self) -> list[Table]:
        return [writer.table for writer in self._writers.values() if writer.table.live]

    def can_draw(self, game_id: int) -> bool:
        """A direct table cannot be drawn once its last click's token has died."""
        return game_id in self._writers and not self._writers[game_id].tokenless

    def outage_ended(self, part: Part, part_id: int, began: float) -> None:
        """What failed during it may work now."""
        if part is not Part.SCOREPAD:
            for writer in list(self._failures):
                if (part, part_id) in self._outages.parts_of(writer.table):
                    self._schedule(writer)

    def lost_for_good(self, game_id: int) -> None:
        """Its end is shown like any other update."""

    def drop(self, game_id: int) -> None:
        self.cards.drop(game_id)
        if writer := self._writers.pop(game_id, None):
            self._due.discard(writer)
            del self._failures[writer]
            self._background.unschedule(writer)
            self._outages.forget(Part.SCOREPAD, game_id)
            if self._by_channel.get(channel_id := writer.table.setup.channel_id) is writer:
                del self._by_channel[channel_id]
                self._outages.forget(Part.CHANNEL, channel_id)

    @contextmanager
    def answer_coming(self, game_id: int) -> Iterator[None]:
        """What is shown within the block waits for the block to answer with it, which saves a request."""
        self._answers_coming[game_id] += 1
        try:
            yield
        finally:
            self._answers_coming[game_id] -= 1
            if not self._answers_coming[game_id]:
                del self._answers_coming[game_id]
                if (writer := self._writers.get(game_id)) and not self._background.is_scheduled(writer):
                    self._schedule(writer)

    async def answer_click(self, update: Update, reply: Reply) -> None:
        writer = self._note(update)
        if writer.lock.locked():
            reply.defer_after(WAIT_FOR_WRITER)
        await self._write(writer, partial(writer.answer_click, reply))

    async def answer_command(self, update: Update, reply: Reply, *, new: bool) -> None:
        writer = self._note(update)
        await self._write(writer, partial(writer.answer_command, reply, new=new))

    def may_lag(self, game_id: int, *, stale_click: bool) -> bool:
        """Whether a refused click is worth a redraw."""
        writer = self._writers.get(game_id)
        if writer is None or writer.table.direct:  # which may have been clicked on any of its scorepads
            return True
        if writer.lock.locked():
            return False
        if stale_click and self._tools.now() - writer.drawn_at > LAG_SECONDS:
            writer.doubt_what_is_shown()
        return writer.plan.behind

    def link(self, game_id: int) -> str | None:
        writer = self._writers.get(game_id)
        if writer is None or writer.plan.message_id is None:
            return None
        setup = writer.table.setup
        return f"https://discord.com/channels/{setup.guild_id or '@me'}/{setup.channel_id}/{writer.plan.message_id}"

    async def settled_link(self, game_id: int) -> str | None:
        """Once a post that is under way has landed. None if the game has no scorepad."""
        if writer := self._writers.get(game_id):
            async with writer.lock:
                await writer.locate()
        return self.link(game_id)

    def saw_message(self, channel_id: int, message_id: int) -> None:
        if (writer := self._by_channel.get(channel_id)) and not writer.table.direct:
            writer.saw_message(message_id)

    def saw_deletion(self, channel_id: int, message_ids: Collection[int]) -> None:
        if (writer := self._by_channel.get(channel_id)) and writer.plan.message_id in message_ids:
            writer.was_deleted()
            self._report(writer)
            self._schedule(writer)

    async def spare_capacity(self) -> None:
        """Returns when nothing else is waiting for the bot token."""
        await asyncio.sleep(self._pacer.backlog())

    async def close(self) -> None:
        await self._background.close(CLOSING_SECONDS)

    def _note(self, update: Update) -> Writer:
        table = update.table
        if writer := self._writers.get(table.id):
            writer.note(update)
        else:
            writer = self._writers[table.id] = Writer(self._tools, update, self._background)
            if table.live:
                self._by_channel[table.setup.channel_id] = writer
        self._report(writer)
        return writer

    def _report(self, writer: Writer) -> None:
        if self._holds(writer):
            (self._outages.restore if writer.plan.playable else self._outages.cut_off)(Part.SCOREPAD, writer.table.id)

    def _holds(self, writer: Writer) -> bool:
        return self._writers.get(writer.table.id) is writer

    def _schedule(self, writer: Writer) -> None:
        if writer in self._due or writer.table.id in self._answers_coming:
            return
        if writer.settled:
            self._let_go(writer)
            return
        # The wait happens outside the lock, so it never holds up a click.
        self._due.add(writer)
        wait = self._pacer.book(requests) if (requests := writer.requests_due) else 0
        self._background.schedule(writer, wait, partial(self._catch_up, writer))

    async def _retry(self, writer: Writer) -> None:
        self._schedule(writer)

    async def _catch_up(self, writer: Writer) -> None:
        async def write() -> None:
            self._due.discard(writer)
            if self._holds(writer):
                await writer.catch_up()

        await self._write(writer, write)

    async def _write(self, writer: Writer, write: Callable[[], Awaitable[None]]) -> None:
        async with writer.lock:
            if writer.plan.step is Step.MOVE_DOWN and self._holds(writer):  # its buttons are about to go
                self._outages.cut_off(Part.SCOREPAD, writer.table.id)
            if began := self._outages.began(Part.SCOREPAD, writer.table.id):
                writer.allow_for_outage(began)
            try:
                await write()
            except (*discord_errors.FAILURES, StorageError) as error:
                self._report(writer)
                await self._failed(writer, error)
                return
            self._report(writer)
            if self._failures.pop(writer, 0) and writer not in self._due:
                self._background.unschedule(writer)  # its retry
            for message_id in writer.take_leftovers():
                self._delete_later(writer.bot_token, message_id)
        if self._holds(writer):
            self._schedule(writer)

    def _delete_later(self, messenger: ByBotToken, message_id: int, failures: int = 0) -> None:
        """Outside the lock, where a slow deletion would freeze the live scorepad."""

        async def delete() -> None:
            try:
                await messenger.delete(message_id)
            except discord_errors.FAILURES as error:
                refused = isinstance(error, discord.Forbidden)  # the message may still have its buttons
                if failures < (REFUSED_DELETIONS if refused else RETRIES * discord_errors.will_pass(error)):
                    self._delete_later(messenger, message_id, failures + 1)

        wait = max(self._pacer.book(1), backoff(failures, LONGEST_RETRY_SECONDS) if failures else 0)
        self._background.schedule(("delete", message_id), wait, delete)

    def _let_go(self, writer: Writer) -> None:
        if not writer.table.live and self._holds(writer):
            self.drop(writer.table.id)

    async def _failed(self, writer: Writer, error: Exception) -> None:
        table = writer.table
        log.warning(
            "Game %d in channel %d: not drawn: %s", table.id, table.setup.channel_id, discord_errors.describe(error)
        )
        if not self._holds(writer):
            return
        self._failures[writer] += 1
        refused = not (discord_errors.will_pass(error) or discord_errors.token_is_dead(error))
        if discord_errors.channel_is_gone(error) and table.live:
            self._outages.lose_for_good(table.id)
        try:
            if refused:
                await writer.give_up()
        except StorageError as failure:
            refused = False  # so that it is tried again
            log.warning("Game %d in channel %d: %s", table.id, table.setup.channel_id, failure)
        if writer in self._due:
            return
        if (failures := self._failures[writer]) <= RETRIES and not refused:
            self._background.schedule(writer, backoff(failures, LONGEST_RETRY_SECONDS), partial(self._retry, writer))
        elif not table.live:  # as it was drawn: it may have ended since
            self._let_go(writer)
        elif not writer.table.live:
            self._schedule(writer)
        else:
            self._background.schedule(writer, SLOW_RETRY_SECONDS, partial(self._retry, writer))
