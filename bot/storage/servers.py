"""The servers that the bot has data for: their settings, and whether it is still in them."""

import json
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import servers, settings
from bot.storage.shards import Shards
from bot.tables.preferences import Preferences


class Servers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def preferences(self, guild_id: int) -> Preferences:
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(settings).where(settings.c.guild_id == guild_id))
            return Preferences({row.name: json.loads(row.value) for row in rows})

    async def set_preferences(self, guild_id: int, values: Mapping[str, int]) -> None:
        insert = self._database.upsert(settings)
        replace = insert.on_conflict_do_update(
            index_elements=settings.primary_key, set_={"value": insert.excluded.value}
        )
        rows = [{"guild_id": guild_id, "name": name, "value": json.dumps(values[name])} for name in sorted(values)]
        async with self._database.write() as connection:
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), {"guild_id": guild_id})
            await connection.execute(replace, rows)

    async def removals(self, shards: Shards) -> Mapping[int, float | None]:
        """For each server of these shards, when the bot was removed from it, if it was."""
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(servers).where(shards.own(servers.c.guild_id)))
            return {row.guild_id: row.removed_at for row in rows}

    async def set_removed(self, guild_ids: Collection[int], removed_at: float | None) -> None:
        if guild_ids:
            statement = (
                servers.update().where(servers.c.guild_id == sa.bindparam("guild")).values(removed_at=removed_at)
            )
            async with self._database.write() as connection:
                await connection.execute(statement, [{"guild": guild_id} for guild_id in sorted(guild_ids)])
