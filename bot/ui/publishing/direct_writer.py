"""Writes the scorepad of a direct table, which only the answers to clicks and commands can reach."""

from contextlib import suppress

from bot.tables.results import Update
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.publishing.copies import Copies
from bot.ui.publishing.plan import Plan, Step, draw_the_same
from bot.ui.publishing.writer import Writer, WritingTools


class DirectWriter(Writer):
    """Draws wherever the table was last clicked, for as long as that click's token lasts."""

    def __init__(self, tools: WritingTools, update: Update) -> None:
        super().__init__(tools, update)
        self._copies = Copies(tools.background, tools.monotonic)

    @property
    def can_draw(self) -> bool:
        return self._live_interaction() is not None

    def book_requests(self) -> float:
        return 0

    def note(self, update: Update) -> None:
        earlier = self.plan.wanted
        super().note(update)
        if self._copies and not draw_the_same(self.plan.wanted, earlier):
            self._copies.show(self._render(self.plan.wanted))

    async def answer_click(self, reply: Reply) -> None:
        await self.locate()
        assert reply.clicked
        self._adopt(self.plan.found_at(reply.clicked))
        # Edit even if nothing has changed: only then can this click's token edit the message later.
        self.plan, self._interaction = self.plan.staying().doubting(), self._through(reply)
        await self._edit(reply.clicked)

    async def catch_up(self) -> None:
        await self.locate()
        if self._next_step is Step.EDIT and self.plan.message_id:
            await self._edit(self.plan.message_id)
        await self._store()

    @property
    def _next_step(self) -> Step:
        return Step.EDIT if self.plan.step is Step.EDIT and self.can_draw else Step.NOTHING

    async def _post_as_answer(self, reply: Reply) -> None:
        """Post first, since the old message keeps its buttons if Discord shows the new one to the asker alone."""
        update = self.plan.wanted
        message_id = await reply.post(self._render(update), self.plan.pings)
        if not reply.forced_private and self.plan.message_id and not self.plan.vacated:
            self._copies.end_with(self._moved_notice())
            with suppress(*discord_errors.FAILURES):
                await self._take_buttons_off()
        self._adopt(self.plan.posted(message_id, update))
        self.drawn_at = self._tools.monotonic()

    async def _send_edit(self, message_id: int, screen: Screen) -> None:
        if interaction := self._live_interaction():
            try:
                await interaction.edit(message_id, screen)
            except discord_errors.FAILURES:
                self._interaction = None
                raise

    def _adopt(self, plan: Plan) -> None:
        if plan.message_id != (old := self.plan.message_id):
            self._copies.discard(plan.message_id)
            if old and self._interaction and not self.plan.vacated:
                self._copies.add(old, self._interaction)
                self._copies.show(self._render(plan.wanted))
            self._interaction = None
        self.plan = plan
