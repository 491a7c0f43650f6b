"""Writes the scorepad of a table at which a crowd plays at once, within the limits that a channel shares."""

from functools import partial

from bot.ui.kit.reply import Reply
from bot.ui.publishing.messengers import ByInteraction
from bot.ui.publishing.plan import Step
from bot.ui.publishing.scorepad_loop import ScorepadLoop
from bot.ui.publishing.server_writer import ServerWriter

REST_SECONDS = 2  # between redraws for presses, which leaves room for throws in a channel's five edits in 5 seconds
_ROUNDING = 0.001  # seconds by which a timer may ring early


class CrowdWriter(ServerWriter):
    """Draws with the bot token, since edits through an interaction may share the channel's limit on follow-ups.

    Only a lobby is also drawn as a click's first answer, which is free. In play, that is kept for the presser.
    """

    def seconds_to_rest(self) -> float:
        """Return how long the next redraw should wait. That of a throw, a new round or the end never does."""
        if self.table.live and self.plan.playable and self.plan.step is Step.EDIT:
            return self.drawn_at + REST_SECONDS - self._tools.monotonic()
        return 0

    def _live_interaction(self) -> ByInteraction | None:
        interaction = super()._live_interaction()
        return interaction if interaction and not (self.table.state or interaction.reply.answered) else None


class CrowdLoop(ScorepadLoop):
    """Lets a crowd's presses share redraws. No press waits for the scorepad, and no throw for a press."""

    writer: CrowdWriter

    async def answer_click(self, reply: Reply) -> None:
        if not (self.writer.table.state or self.lock.locked() or reply.answered):
            await super().answer_click(reply)
        elif reply.clicked != self.writer.plan.message_id:  # the writer has to look into which is the scorepad
            self._background.spawn(self, partial(self.write, partial(self.writer.answer_click, reply)))

    async def draw(self) -> None:
        if self.writer.seconds_to_rest() <= 0:
            await super().draw()

    def refresh(self) -> None:
        if (rest := self.writer.seconds_to_rest()) > 0:
            self._background.schedule(("rest", self), rest + _ROUNDING, self._try_again)
        else:
            super().refresh()

    def _click_will_draw(self) -> bool:
        return not self.writer.table.state and super()._click_will_draw()
