"""Earlier scorepads of a direct table that kept their buttons. Someone may be watching, so each follows the game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.runtime.background import Background
from bot.ui.kit import discord_errors
from bot.ui.kit.screen import Screen
from bot.ui.publishing.messengers import ByInteraction

MOST_COPIES = 3


@dataclass(slots=True)
class _Copy:
    message_id: int
    interaction: ByInteraction
    wanted: Screen | None = None
    drawing: bool = False


class Copies:
    """Each is drawn apart from the scorepad, so that neither waits for the other, for as long as its token lasts."""

    __slots__ = ("_background", "_copies", "_now")

    def __init__(self, background: Background, now: Callable[[], float]) -> None:
        self._background = background
        self._now = now
        self._copies: list[_Copy] = []

    def __len__(self) -> int:
        return len(self._copies)

    def add(self, message_id: int, interaction: ByInteraction) -> None:
        """Private ones make way first."""
        copies = [*self._copies, _Copy(message_id, interaction)]
        self._copies = sorted(copies, key=lambda copy: not copy.interaction.reply.on_private_message)[-MOST_COPIES:]

    def discard(self, message_id: int | None) -> None:
        for copy in self._copies:
            if copy.message_id == message_id:
                copy.wanted = None
        self._copies = [copy for copy in self._copies if copy.message_id != message_id]

    def show(self, screen: Screen) -> None:
        self._copies = [copy for copy in self._copies if self._now() < copy.interaction.expires_at]
        for copy in self._copies:
            copy.wanted = screen
            if not copy.drawing:
                copy.drawing = True
                self._background.spawn(("copy", copy.message_id), partial(_catch_up, copy))

    def end_with(self, screen: Screen) -> None:
        self.show(screen)
        self._copies = []


async def _catch_up(copy: _Copy) -> None:
    while screen := copy.wanted:
        copy.wanted = None
        with suppress(*discord_errors.FAILURES):  # a click on it brings it up to date
            await copy.interaction.edit(copy.message_id, screen)
    copy.drawing = False
