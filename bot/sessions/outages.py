"""Tracks which tables players cannot reach just now. The interface reports outages, and the clocks listen."""

from collections.abc import Awaitable, Callable
from enum import IntEnum, auto
from typing import Protocol

from bot.tables.table import Table


class Part(IntEnum):
    """The things that stand between a player and a table. Each has to work."""

    SHARD = auto()
    SERVER = auto()
    CHANNEL = auto()
    SCOREPAD = auto()  # known by its game's id


class Listener(Protocol):
    def outage_ended(self, part: Part, part_id: int, began: float) -> None: ...

    def lost_for_good(self, game_id: int) -> None: ...


# Looks for an outage that nobody has reported, and reports it. Also takes for how long the table's clock has run.
Probe = Callable[[Table, float], Awaitable[None]]


async def _find_nothing(table: Table, seconds: float) -> None:
    return


def shard_of(guild_id: int, shard_count: int) -> int:
    """Return the shard that serves a server, by Discord's rule. Direct tables belong to shard 0."""
    return (guild_id >> 22) % shard_count


class Outages:
    """Holds when each current outage began, and tells its listeners when one ends."""

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._began: dict[tuple[Part, int], float] = {}
        self._listeners: list[Listener] = []
        self.shard_count = 1
        self.probe: Probe = _find_nothing

    def listen(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def cut_off(self, part: Part, part_id: int, seconds_ago: float = 0) -> None:
        """Note that an outage has begun, unless it is known."""
        if (part, part_id) not in self._began:
            self._began[part, part_id] = self._monotonic() - seconds_ago

    def restore(self, part: Part, part_id: int) -> None:
        """End an outage, if there is one."""
        if (began := self._began.pop((part, part_id), None)) is not None:
            for listener in self._listeners:
                listener.outage_ended(part, part_id, began)

    def forget(self, part: Part, part_id: int) -> None:
        """Drop an outage that no table depends on any more, without telling the listeners."""
        self._began.pop((part, part_id), None)

    def lose_for_good(self, game_id: int) -> None:
        """Report that a game can never be reached again."""
        for listener in self._listeners:
            listener.lost_for_good(game_id)

    def began(self, part: Part, part_id: int) -> float | None:
        return self._began.get((part, part_id))

    def shard_of(self, table: Table) -> int:
        return shard_of(table.setup.guild_id, self.shard_count)

    def since(self, table: Table) -> float | None:
        """Return when the table went out of reach, or None if it is in reach."""
        if not self._began:
            return None
        return min((self._began[part] for part in self.parts_of(table) if part in self._began), default=None)

    def parts_of(self, table: Table) -> tuple[tuple[Part, int], ...]:
        setup = table.setup
        return (
            (Part.SHARD, self.shard_of(table)),
            (Part.SERVER, setup.guild_id),
            (Part.CHANNEL, setup.channel_id),
            (Part.SCOREPAD, setup.id),
        )
