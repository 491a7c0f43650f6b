"""Heavy work, done one piece at a time, with every place getting its turn."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.tables.refusals import Refusal
from bot.words import Message

WAITING_PER_PLACE = 30


@dataclass(slots=True)
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class FairQueue:
    """Only the front of each place's line joins the common one, so a place waits for one piece of each other's."""

    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()  # threads share the interpreter with the event loop
        self._lines: dict[Hashable, _Line] = {}

    @asynccontextmanager
    async def turn(self, place: Hashable) -> AsyncIterator[None]:
        """Raises Refusal at once if the place's line is full."""
        line = self._lines.setdefault(place, _Line())
        if line.length >= WAITING_PER_PLACE:
            raise Refusal(Message("Too many reviews and records are waiting here. Ask again in a moment."))
        line.length += 1
        try:
            async with line.front, self._one_at_a_time:
                yield
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[place]
