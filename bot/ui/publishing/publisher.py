"""Shows each committed change of a table on its scorepad."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from bot.sessions.outages import Outages, Part
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import message_link
from bot.ui.publishing.cards import Cards
from bot.ui.publishing.crowd import CrowdLoop, CrowdWriter
from bot.ui.publishing.direct_writer import DirectWriter
from bot.ui.publishing.hints import Hints
from bot.ui.publishing.scorepad_loop import ScorepadLoop
from bot.ui.publishing.server_writer import ServerWriter
from bot.ui.publishing.writer import WritingTools

LAG_SECONDS = 3  # a stale click this long after a redraw suggests that the redraw was lost
CLOSING_SECONDS = 3


class Publisher:
    """Holds a redraw loop for each live table's scorepad, and passes updates and Discord's events to it."""

    def __init__(self, tools: WritingTools, outages: Outages) -> None:
        self._tools = tools
        self._outages = outages
        self._loops: dict[int, ScorepadLoop] = {}  # by game
        self._by_channel: dict[int, ScorepadLoop] = {}
        self._answers_coming: Counter[int] = Counter()  # by game
        self.cards = Cards(tools.background, tools.monotonic)
        self.hints = Hints(tools.background)
        outages.listen(self)

    def __len__(self) -> int:
        return len(self._loops)

    def show(self, update: Update) -> None:
        """Draw an update in the background."""
        loop = self._loop_for(update)
        self.hints.follow(update.table)
        if self.cards.follow(update.table):
            loop.writer.plan = loop.writer.plan.to_move()
        loop.refresh()

    def nudge(self, update: Update, *, ping: bool) -> None:
        """Repost the scorepad at the bottom of the channel to remind a slow player, and ping them if `ping` is set."""
        loop, user_id = self._loop_for(update), update.table.in_turn.user_id
        loop.writer.plan = loop.writer.plan.nudged(update.table.version, (user_id,) if ping and user_id else ())
        loop.refresh()

    def call_the_invited(self, update: Update) -> None:
        """Make the scorepad's next post ping the people who are invited."""
        table, writer = update.table, self._loop_for(update).writer
        writer.plan = writer.plan.nudged(table.version, tuple(table.players[n].user_id or 0 for n in table.awaited))

    def table_in(self, channel_id: int) -> Table | None:
        return loop.writer.table if (loop := self._by_channel.get(channel_id)) else None

    def live_tables(self) -> list[Table]:
        return [loop.writer.table for loop in self._loops.values() if loop.writer.table.live]

    def games_with(self, user_id: int) -> list[int]:
        """Return the ids of the games, live or ended, that are still being drawn and that name this person."""
        return [game_id for game_id, loop in self._loops.items() if loop.writer.table.number_of(user_id) is not None]

    async def finish_writes(self) -> None:
        """Wait for the requests that are under way, which may show an older state."""
        await self._tools.background.wait_for_under_way()

    def out_of_reach_for(self, table: Table) -> float:
        """Return for how many seconds players have been unable to reach a table, or 0 if they can."""
        since = self._outages.since(table)
        return 0 if since is None else self._tools.monotonic() - since

    def can_draw(self, game_id: int) -> bool:
        """Return whether the scorepad can be changed without a click. A direct table's cannot once its token dies."""
        return game_id in self._loops and self._loops[game_id].writer.can_draw

    def outage_ended(self, part: Part, part_id: int, began: float) -> None:
        """Try again at once what failed during an outage."""
        if part is not Part.SCOREPAD:
            for loop in list(self._loops.values()):
                if loop.failures and (part, part_id) in self._outages.parts_of(loop.writer.table):
                    loop.refresh()

    def lost_for_good(self, game_id: int) -> None:
        """Do nothing: the game's end is shown like any other update."""

    def drop(self, game_id: int) -> None:
        """Stop drawing a game, and forget it."""
        self.cards.drop(game_id)
        self.hints.drop(game_id)
        if loop := self._loops.pop(game_id, None):
            loop.stop()
            if self._by_channel.get(channel_id := loop.writer.table.setup.channel_id) is loop:
                del self._by_channel[channel_id]
                self._outages.forget(Part.CHANNEL, channel_id)

    @contextmanager
    def answer_coming(self, game_id: int) -> Iterator[None]:
        """Hold back a game's redraws during the block, which will draw in its answer and so save a request."""
        self._answers_coming[game_id] += 1
        try:
            yield
        finally:
            self._answers_coming[game_id] -= 1
            if not self._answers_coming[game_id]:
                del self._answers_coming[game_id]
                if (loop := self._loops.get(game_id)) and not self._tools.background.is_scheduled(loop):
                    loop.refresh()

    async def answer_click(self, update: Update, reply: Reply) -> None:
        """Redraw the clicked scorepad as the answer to the click. A crowd's is mostly drawn in the background."""
        await self._loop_for(update).answer_click(reply)

    async def answer_command(self, update: Update, reply: Reply, *, new: bool) -> None:
        """Post the scorepad as the answer to a command. A `new` game has no earlier one to look up."""
        loop = self._loop_for(update)
        await loop.write(partial(loop.writer.answer_command, reply, new=new))

    def may_lag(self, game_id: int, *, stale_click: bool) -> bool:
        """Return whether the scorepad may be out of date, so that a refused click is worth a redraw."""
        loop = self._loops.get(game_id)
        if loop is None or not loop.writer.table.venue.bot_can_post:  # any of its scorepads may have been clicked
            return True
        if loop.lock.locked():
            return False
        if stale_click and self._tools.monotonic() - loop.writer.drawn_at > LAG_SECONDS:
            loop.writer.doubt_what_is_shown()
        return loop.writer.plan.behind and loop.writer.table.format.takes_turns  # a crowd's often is, for a moment

    def link(self, game_id: int) -> str | None:
        """Return the URL of a game's scorepad, if it is known."""
        loop = self._loops.get(game_id)
        if loop is None or (message_id := loop.writer.plan.message_id) is None:
            return None
        setup = loop.writer.table.setup
        return message_link(setup.guild_id, setup.channel_id, message_id)

    async def settled_link(self, game_id: int) -> str | None:
        """Wait for any post that is under way, then return the scorepad's URL, or None if the game has none."""
        if loop := self._loops.get(game_id):
            async with loop.lock:
                await loop.writer.locate()
        return self.link(game_id)

    def saw_message(self, channel_id: int, message_id: int) -> None:
        """Count a new message below the scorepad, which is reposted once enough have arrived."""
        if (loop := self._by_channel.get(channel_id)) and loop.writer.table.venue.bot_can_post:
            loop.writer.plan = loop.writer.plan.after_message(message_id)

    def saw_deletion(self, channel_id: int, message_ids: Collection[int]) -> None:
        """Post the channel's scorepad again if it is among the deleted messages."""
        if (loop := self._by_channel.get(channel_id)) and loop.writer.plan.message_id in message_ids:
            loop.writer.was_deleted()
            loop.report()
            loop.refresh()

    async def wait_for_backlog(self) -> None:
        """Sleep until the bot-token requests that are already reserved are due."""
        await asyncio.sleep(self._tools.pacer.backlog())

    async def close(self) -> None:
        await self._tools.background.close(CLOSING_SECONDS)

    def _loop_for(self, update: Update) -> ScorepadLoop:
        """Pass an update to its game's loop, which is made if need be."""
        table = update.table
        if loop := self._loops.get(table.id):
            loop.writer.note(update)
        else:
            crowd = not table.format.takes_turns
            writer = CrowdWriter if crowd else ServerWriter if table.venue.bot_can_post else DirectWriter
            loop = self._loops[table.id] = (CrowdLoop if crowd else ScorepadLoop)(
                writer(self._tools, update),
                self._tools.background,
                self._outages,
                answer_coming=partial(self._answers_coming.__contains__, table.id),
                on_done=partial(self.drop, table.id),
            )
            if table.live:
                self._by_channel[table.setup.channel_id] = loop
        loop.report()
        return loop
