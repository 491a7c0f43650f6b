"""Decides when a scorepad's writer writes, and what follows a failure."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.runtime.background import Background, backoff
from bot.sessions.outages import Outages, Part
from bot.storage.engines.database import StorageError
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.publishing.plan import Step
from bot.ui.publishing.redraw import RedrawLoop
from bot.ui.publishing.server_writer import LONGEST_RETRY_SECONDS, RETRIES
from bot.ui.publishing.writer import Writer

log = logging.getLogger(__name__)

WAIT_FOR_WRITER = 0.25  # seconds, after which a click is deferred instead
SLOW_RETRY_SECONDS = 300  # after the quick retries or a refusal, since Discord counts refusals against the bot


class ScorepadLoop(RedrawLoop):
    """Keeps one scorepad up to date, and reports an outage while it does not show the decision at hand."""

    def __init__(
        self,
        writer: Writer,
        background: Background,
        outages: Outages,
        answer_coming: Callable[[], bool],
        on_done: Callable[[], None],
    ) -> None:
        """Set up the loop.

        It starts no redraw while `answer_coming()`, and calls `on_done` after the final scorepad.
        """
        super().__init__(background)
        self.writer = writer
        self._outages = outages
        self._answer_coming = answer_coming
        self._on_done = on_done
        self._stopped = False

    def __repr__(self) -> str:
        return f"the scorepad of game {self.writer.table.id}"

    def is_behind(self) -> bool:
        return not self.writer.settled

    def delay(self) -> float:
        return self.writer.book_requests()

    async def draw(self) -> None:
        if not self._stopped:
            await self.writer.catch_up()

    def refresh(self) -> None:
        if self._stopped or self._due or self._click_will_draw():
            return
        if self.writer.settled and not self.writer.table.live:
            self._on_done()
        else:
            super().refresh()

    async def answer_click(self, reply: Reply) -> None:
        """Redraw the clicked scorepad as the answer to the click."""
        if self.lock.locked():
            reply.defer_after(WAIT_FOR_WRITER)
        await self.write(partial(self.writer.answer_click, reply))

    async def write(self, write: Callable[[], Awaitable[None]]) -> None:
        async def write_and_report() -> None:
            game_id = self.writer.table.id
            if self.writer.plan.step is Step.MOVE_DOWN and not self._stopped:  # its buttons are about to go
                self._outages.cut_off(Part.SCOREPAD, game_id)
            if began := self._outages.began(Part.SCOREPAD, game_id):
                self.writer.allow_for_outage(began)
            try:
                await write()
            finally:
                self.report()

        await super().write(write_and_report)

    async def failed(self, error: Exception) -> float | None:
        table = self.writer.table
        where = f"Game {table.id} in channel {table.setup.channel_id}"
        log.warning("%s: not drawn: %s", where, discord_errors.describe(error))
        if self._stopped:
            return None
        refused = not (discord_errors.will_pass(error) or discord_errors.token_is_dead(error))
        if discord_errors.channel_is_gone(error) and table.live:
            self._outages.lose_for_good(table.id)
        try:
            if refused:
                await self.writer.give_up()
        except StorageError as failure:
            refused = False  # so that it is tried again
            log.warning("%s: %s", where, failure)
        if self.failures <= RETRIES and not refused:
            return backoff(self.failures, LONGEST_RETRY_SECONDS)
        if table.live:
            return SLOW_RETRY_SECONDS if self.writer.table.live else 0  # it may have ended meanwhile
        if not (self._due or self._stopped):
            self._on_done()
        return None

    def report(self) -> None:
        """Tell the clocks whether players can see the decision at hand."""
        if not self._stopped:
            tell = self._outages.restore if self.writer.plan.playable else self._outages.cut_off
            tell(Part.SCOREPAD, self.writer.table.id)

    def stop(self) -> None:
        """Draw no more."""
        self._stopped = True
        self._background.unschedule(self)
        self._outages.forget(Part.SCOREPAD, self.writer.table.id)

    def _click_will_draw(self) -> bool:
        return self._answer_coming()
