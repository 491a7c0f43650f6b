"""Keeps each member's stored name up to date."""

import asyncio
import logging

from cachetools import LRUCache

from bot.storage.engines.database import StorageError
from bot.storage.servers import Servers
from bot.tables.players import Person

log = logging.getLogger(__name__)

CACHED_NAMES = 50_000  # so that a name that has not changed costs no query


class Names:
    """Stores changes of display name in the background, in batches."""

    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._seen: LRUCache[int, int] = LRUCache(CACHED_NAMES)  # holds hashes, so /forget-me has nothing to erase
        self._waiting: dict[tuple[int, int], str] = {}  # by server and person
        self._writing: asyncio.Task[None] | None = None

    def saw(self, guild_id: int, person: Person) -> asyncio.Task[None] | None:
        """Note a person's current name. Return the task that stores it, or None if it is known to be unchanged."""
        who, name = hash((guild_id, person.user_id)), hash(person.name)
        if self._seen.get(who) == name:
            return None
        self._seen[who], self._waiting[guild_id, person.user_id] = name, person.name
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write())
        return self._writing

    async def close(self) -> None:
        if self._writing:
            self._writing.cancel()
            await asyncio.gather(self._writing, return_exceptions=True)

    async def _write(self) -> None:
        while self._waiting:
            names, self._waiting = self._waiting, {}
            try:
                await self._servers.rename_members(names)
            except StorageError as error:
                self._seen.clear()  # so that the next sighting tries again
                log.debug("Names were not brought up to date: %s", error)
