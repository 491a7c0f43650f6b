"""Selects the servers that belong to a process's shards."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

_SHARD_SHIFT = 2**22  # Discord's rule: a server's shard is (id >> 22) % count


class Shards(NamedTuple):
    """The ids of this process's shards, and the number of shards over all processes."""

    ids: Collection[int]
    total: int

    def own(self, guild_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
        """Return an SQL condition that is true for the servers on these shards."""
        return (guild_id // _SHARD_SHIFT % self.total).in_(self.ids)
