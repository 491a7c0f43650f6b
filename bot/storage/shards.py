"""Which servers a process looks after."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

_SHARD_SHIFT = 2**22  # Discord's rule: a server's shard is (id >> 22) % count


class Shards(NamedTuple):
    ids: Collection[int]
    total: int

    def own(self, guild_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
        return (guild_id // _SHARD_SHIFT % self.total).in_(self.ids)
