"""Keeping each person's stored name as they were last seen."""

import asyncio
import logging

from bot.storage.engines.database import StorageError
from bot.storage.servers import Servers
from bot.tables.table import Person

log = logging.getLogger(__name__)

REMEMBERED = 50_000  # sightings, so that a name that has not changed costs no query


class Names:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._seen: dict[int, int] = {}  # hashes, so that nothing here needs erasing
        self._waiting: dict[tuple[int, int], str] = {}  # by server and person
        self._writing: asyncio.Task[None] | None = None

    def saw(self, guild_id: int, person: Person) -> asyncio.Task[None] | None:
        """The work of storing the name, if it may be new."""
        who, name = hash((guild_id, person.user_id)), hash(person.name)
        if self._seen.get(who) == name:
            return None
        if len(self._seen) >= REMEMBERED:
            self._seen.clear()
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
