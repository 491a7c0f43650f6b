"""Runs heavy jobs one at a time, serving servers round-robin."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.tables.refusals import Refusal
from bot.words import Message

WAITING_PER_KEY = 30


@dataclass(slots=True)
class _Queue:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class FairQueue:
    """A lock that is granted round-robin among keys, such as server ids.

    Each key has its own queue, and only the front of each queue waits for the shared lock. So a busy key delays another
    by one job at most.
    """

    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()  # each busy thread takes time from the event loop, through the GIL
        self._queues: dict[Hashable, _Queue] = {}

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator[None]:
        """Wait for the lock and hold it within the block. Raises Refusal at once if the key's queue is full."""
        queue = self._queues.setdefault(key, _Queue())
        if queue.length >= WAITING_PER_KEY:
            raise Refusal(Message("Too many reviews and records are waiting here. Ask again in a moment."))
        queue.length += 1
        try:
            async with queue.front, self._one_at_a_time:
                yield
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[key]
