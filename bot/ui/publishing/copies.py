"""Redraws the earlier scorepads of a direct table, which cannot be deleted and which someone may be watching."""

from collections.abc import Callable

from bot.runtime.background import Background
from bot.ui.kit.screen import Screen
from bot.ui.publishing.messengers import ByInteraction
from bot.ui.publishing.redraw import RedrawLoop

MOST_COPIES = 3


class _Copy(RedrawLoop):
    def __init__(self, background: Background, message_id: int, interaction: ByInteraction) -> None:
        super().__init__(background)
        self.message_id = message_id
        self.interaction = interaction
        self.wanted: Screen | None = None

    def is_behind(self) -> bool:
        return self.wanted is not None

    async def draw(self) -> None:
        while screen := self.wanted:
            self.wanted = None
            await self.interaction.edit(self.message_id, screen)

    async def failed(self, error: Exception) -> None:
        """Leave it, since a click on it brings it up to date."""


class Copies:
    """Holds a few earlier scorepads, and redraws each in the background for as long as its token lasts."""

    def __init__(self, background: Background, monotonic: Callable[[], float]) -> None:
        self._background = background
        self._monotonic = monotonic
        self._copies: list[_Copy] = []

    def __len__(self) -> int:
        return len(self._copies)

    def add(self, message_id: int, interaction: ByInteraction) -> None:
        """Keep another message up to date. If there are too many, private ones are dropped first."""
        copies = [*self._copies, _Copy(self._background, message_id, interaction)]
        self._copies = sorted(copies, key=lambda copy: not copy.interaction.reply.on_private_message)[-MOST_COPIES:]

    def discard(self, message_id: int | None) -> None:
        for copy in self._copies:
            if copy.message_id == message_id:
                copy.wanted = None
        self._copies = [copy for copy in self._copies if copy.message_id != message_id]

    def show(self, screen: Screen) -> None:
        self._copies = [copy for copy in self._copies if self._monotonic() < copy.interaction.expires_at]
        for copy in self._copies:
            copy.wanted = screen
            copy.refresh()

    def end_with(self, screen: Screen) -> None:
        """Show one last screen on every copy, and forget them."""
        self.show(screen)
        self._copies = []
