"""One writer for each scorepad, and the latest state wins. Decides when each pad writes, and what follows a failure."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from functools import partial

import discord

from bot.sessions.background import Background, backoff
from bot.storage.engines.database import StorageError
from bot.tables.update import Update
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.pad import Pad, Studio

log = logging.getLogger(__name__)

WAIT_FOR_WRITER = 0.25  # seconds, after which a click is deferred instead
LAG_SECONDS = 3  # a stale click this long after a redraw suggests that the redraw was lost
RETRIES, LONGEST_RETRY_SECONDS = 60, 20
CLOSING_SECONDS = 3


class Publisher:
    def __init__(self, studio: Studio, pacer: Pacer, abandon: Callable[[int], Awaitable[None]]) -> None:
        self._studio = studio
        self._pacer = pacer
        self._abandon = abandon
        self._background = Background()
        self._pads: dict[int, Pad] = {}  # by game
        self._by_channel: dict[int, Pad] = {}
        self._due: set[Pad] = set()  # those with a write scheduled

    def __len__(self) -> int:
        return len(self._pads)

    def show(self, update: Update) -> None:
        self._schedule(self._note(update))

    def nudge(self, update: Update, *, ping: bool) -> None:
        pad = self._pads.get(update.table.id) or self._note(update)
        if pad.update.table.version == update.table.version and (ping or pad.chatter):
            pad.move_down(update.table.in_turn.user_id if ping else None)
            self._schedule(pad)

    def drop(self, game_id: int) -> None:
        if pad := self._pads.pop(game_id, None):
            self._due.discard(pad)
            self._background.unschedule(pad)
            if self._by_channel.get(channel_id := pad.update.table.setup.channel_id) is pad:
                del self._by_channel[channel_id]

    async def answer_click(self, update: Update, reply: Reply) -> None:
        pad = self._note(update)
        if pad.writer.locked():
            reply.defer_after(WAIT_FOR_WRITER)
        await self._write(pad, partial(pad.answer_click, reply))

    async def answer_command(self, update: Update, reply: Reply, *, new: bool) -> None:
        pad = self._note(update)
        await self._write(pad, partial(pad.answer_command, reply, new=new))

    def may_lag(self, game_id: int, *, stale_click: bool) -> bool:
        """Whether a refused click is worth a redraw."""
        pad = self._pads.get(game_id)
        if pad is None or pad.writer.locked():
            return pad is None
        return pad.behind or (stale_click and self._studio.now() - pad.drawn_at > LAG_SECONDS)

    def seconds_stalled(self, game_id: int) -> float:
        pad = self._pads.get(game_id)
        return pad.stall.seconds if pad else 0

    def link(self, game_id: int) -> str | None:
        pad = self._pads.get(game_id)
        if pad is None or pad.message_id is None:
            return None
        setup = pad.update.table.setup
        return f"https://discord.com/channels/{setup.guild_id}/{setup.channel_id}/{pad.message_id}"

    def saw_message(self, channel_id: int, message_id: int) -> None:
        if (pad := self._by_channel.get(channel_id)) and pad.message_id and message_id > pad.message_id:
            pad.chatter += 1

    def saw_deletion(self, channel_id: int, message_ids: Collection[int]) -> None:
        if (pad := self._by_channel.get(channel_id)) and pad.message_id in message_ids:
            pad.was_deleted()
            self._schedule(pad)

    async def spare_capacity(self) -> None:
        """Returns when nothing else is waiting for the bot token."""
        await asyncio.sleep(self._pacer.backlog())

    async def close(self) -> None:
        await self._background.close(CLOSING_SECONDS)

    def _note(self, update: Update) -> Pad:
        table = update.table
        if pad := self._pads.get(table.id):
            pad.note(update)
            return pad
        pad = self._pads[table.id] = Pad(self._studio, update)
        if table.live:
            self._by_channel[table.setup.channel_id] = pad
        return pad

    def _schedule(self, pad: Pad) -> None:
        # The wait happens outside the writer, so it never holds up a click.
        if pad not in self._due:
            self._due.add(pad)
            wait = self._pacer.book(requests) if (requests := pad.requests_due) else 0
            self._background.schedule(pad, wait, partial(self._catch_up, pad))

    async def _retry(self, pad: Pad) -> None:
        self._schedule(pad)

    async def _catch_up(self, pad: Pad) -> None:
        async def write() -> None:
            self._due.discard(pad)
            await pad.catch_up()

        await self._write(pad, write)

    async def _write(self, pad: Pad, write: Callable[[], Awaitable[None]]) -> None:
        async with pad.writer:
            if not pad.playable:
                pad.stall.begin()
            try:
                await write()
            except (*discord_errors.FAILURES, StorageError) as error:
                await self._failed(pad, error)
                return
            pad.stall.end()
            pad.failures = 0
            if not pad.unsaved:
                self._tidy(pad)
        if pad.settled:
            self._let_go(pad)
        else:
            self._schedule(pad)

    def _tidy(self, pad: Pad) -> None:
        """Outside the writer, where a slow deletion would freeze the live scorepad."""
        litter, pad.litter = pad.litter, ()
        for message_id in litter:
            self._delete_later(pad.channel.get_partial_message(message_id))

    def _delete_later(self, message: discord.PartialMessage, failures: int = 0) -> None:
        async def delete() -> None:
            try:
                await message.delete()
            except discord_errors.FAILURES as error:
                if discord_errors.will_pass(error) and failures < RETRIES:
                    self._delete_later(message, failures + 1)

        wait = max(self._pacer.book(1), backoff(failures, LONGEST_RETRY_SECONDS) if failures else 0)
        self._background.schedule(("delete", message.id), wait, delete)

    def _let_go(self, pad: Pad) -> None:
        table = pad.update.table
        if not table.live and self._pads.get(table.id) is pad:
            self.drop(table.id)

    async def _failed(self, pad: Pad, error: Exception) -> None:
        table = pad.update.table
        log.warning(
            "Game %d in channel %d: not drawn: %s", table.id, table.setup.channel_id, discord_errors.describe(error)
        )
        pad.failures += 1
        refused = not (discord_errors.will_pass(error) or discord_errors.token_is_dead(error))
        try:
            if discord_errors.channel_is_gone(error):
                await self._abandon(table.id)
                return
            if refused:
                pad.stall.end()
                await pad.give_up()
        except StorageError as failure:
            refused = False  # so that it is tried again
            log.warning("Game %d in channel %d: %s", table.id, table.setup.channel_id, failure)
        if pad in self._due:
            return
        if pad.failures <= RETRIES and not refused:
            self._background.schedule(pad, backoff(pad.failures, LONGEST_RETRY_SECONDS), partial(self._retry, pad))
        else:
            self._let_go(pad)
