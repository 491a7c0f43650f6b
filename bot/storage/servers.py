"""Stores each server's settings, its members' names, and whether the bot is still in it."""

import json
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import members, servers, settings
from bot.storage.shards import Shards
from bot.tables.preferences import Preferences

_MEMBERS = sa.select(members.c.guild_id, members.c.user_id, members.c.name).where(
    members.c.user_id.in_(sa.bindparam("users", expanding=True))
)
_RENAME = members.update().where(members.c.guild_id == sa.bindparam("guild"), members.c.user_id == sa.bindparam("user"))


class Servers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def preferences(self, guild_id: int) -> Preferences:
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(settings).where(settings.c.guild_id == guild_id))
            return Preferences({row.name: json.loads(row.value) for row in rows})

    async def set_preferences(self, guild_id: int, values: Mapping[str, int | str]) -> None:
        insert = self._database.upsert(settings)
        replace = insert.on_conflict_do_update(
            index_elements=settings.primary_key, set_={"value": insert.excluded.value}
        )
        rows = [{"guild_id": guild_id, "name": name, "value": json.dumps(values[name])} for name in sorted(values)]
        async with self._database.write() as connection:
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), {"guild_id": guild_id})
            await connection.execute(replace, rows)

    async def rename_members(self, names: Mapping[tuple[int, int], str]) -> None:
        """Update members' names, given by (server id, user id). People who are not stored already are ignored."""
        async with self._database.read() as connection:
            stored = await connection.execute(_MEMBERS, {"users": [user_id for _guild_id, user_id in names]})
        changed = [
            {"guild": guild_id, "user": user_id, "name": names[guild_id, user_id]}
            for guild_id, user_id, name in sorted(map(tuple, stored))
            if names.get((guild_id, user_id), name) != name
        ]
        if changed:
            async with self._database.write() as connection:
                await connection.execute(_RENAME, changed)

    async def removals(self, shards: Shards) -> Mapping[int, float | None]:
        """Return when each server of these shards removed the bot, or None for one that has not."""
        async with self._database.read() as connection:
            rows = await connection.execute(sa.select(servers).where(shards.own(servers.c.guild_id)))
            return {row.guild_id: row.removed_at for row in rows}

    async def set_removed(self, guild_ids: Collection[int], removed_at: float | None) -> None:
        """Record when these servers removed the bot, or with None that it is back in them."""
        if guild_ids:
            statement = (
                servers.update().where(servers.c.guild_id == sa.bindparam("guild")).values(removed_at=removed_at)
            )
            async with self._database.write() as connection:
                await connection.execute(statement, [{"guild": guild_id} for guild_id in sorted(guild_ids)])
