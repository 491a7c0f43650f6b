"""Erases a person, a server, or old direct games."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage import schema
from bot.storage.engines.database import Database
from bot.storage.forgotten import Forgotten
from bot.storage.jobs import JobStore
from bot.storage.schema import (
    AWAITS_SCOREPAD,
    LIVE,
    careers,
    games,
    members,
    metadata,
    players,
    results,
    rivalries,
    servers,
    tallies,
)
from bot.storage.schema.totals import computer_tallies
from bot.tables.table import NO_SERVER

GAMES_PER_BATCH = 20  # short transactions let other games' moves be stored in between
SCRUB_JOB = "scrub"  # clears the disk of what was erased
_MEMBERS_TOTALS = (careers, computer_tallies, rivalries, tallies)  # large, and indexed by server first


class Erasure:
    """Deletes rows, and leaves a job to clear the disk of their traces."""

    def __init__(self, database: Database, jobs: JobStore) -> None:
        self._database = database
        self._jobs = jobs
        self.forgotten = Forgotten(database)

    async def games_to_draw(self, user_id: int) -> list[int]:
        """Return the ids of a person's games that are live, or whose final scorepad has not been drawn yet."""
        theirs = games.c.id.in_(sa.select(players.c.game_id).where(players.c.user_id == user_id))
        async with self._database.read() as connection:
            return list(await connection.scalars(sa.select(games.c.id).where(theirs, LIVE | AWAITS_SCOREPAD)))

    async def awaits_job(self, kind: str, game_ids: Collection[int]) -> bool:
        """Return whether a job of this kind is still to be finished for any of these games."""
        pending = sa.exists().where(schema.jobs.c.kind == kind, schema.jobs.c.subject.in_(list(map(str, game_ids))))
        async with self._database.read() as connection:
            return bool(await connection.scalar(sa.select(pending)))

    async def erase_person(self, user_id: int) -> None:
        """Remove a person's name, id and totals from every table.

        Their seats in past games stay, with no name or id, so that everyone else's results do too.
        """
        async with self._jobs.write() as connection:
            await self.forgotten.keep_removals_and_tries(connection, user_id)
            guilds = list(await connection.scalars(sa.select(members.c.guild_id).where(members.c.user_id == user_id)))
            await connection.execute(results.update().where(results.c.user_id == user_id).values(user_id=None))
            nameless = players.update().where(players.c.user_id == user_id).values(user_id=None, name="")
            await connection.execute(nameless)
            for owner in _columns("user_id", "rival_id"):
                theirs = owner.table.delete().where(owner == user_id)
                if owner.table in _MEMBERS_TOTALS and not _is_indexed(owner):
                    theirs = theirs.where(owner.table.c.guild_id.in_(guilds))
                await connection.execute(theirs)
            await self._scrub_later(connection)

    async def erase_direct_games(self, ended_before: float) -> None:
        old = sa.select(games.c.id).where(games.c.guild_id == NO_SERVER, games.c.ended_at < ended_before)
        batch = games.delete().where(games.c.id.in_(old.limit(GAMES_PER_BATCH)))
        while True:
            async with self._jobs.write() as connection:
                if not (await connection.execute(batch)).rowcount:
                    return
                await self._scrub_later(connection)

    async def erase_server(self, guild_id: int) -> None:
        """Delete all the data of a server that removed the bot, in batches.

        It stops if the bot is invited back meanwhile. If it is interrupted, the next call finishes the work.
        """
        removed = sa.select(servers).where(servers.c.guild_id == guild_id, servers.c.removed_at.is_not(None))
        batch = sa.select(games.c.id).where(games.c.guild_id == guild_id).limit(GAMES_PER_BATCH)
        while True:
            async with self._jobs.write() as connection:
                if not (await connection.execute(removed.with_for_update())).first():
                    return
                if not (await connection.execute(games.delete().where(games.c.id.in_(batch)))).rowcount:
                    for owner in _columns("guild_id"):
                        await connection.execute(owner.table.delete().where(owner == guild_id))
                    await self._scrub_later(connection)
                    return

    async def _scrub_later(self, connection: AsyncConnection) -> None:
        await self._jobs.put(connection, SCRUB_JOB, "", NO_SERVER)


def _columns(*names: str) -> list[sa.Column[Any]]:
    """Return every column in the schema with one of these names, so that a new table cannot be overlooked."""
    return [table.c[name] for table in reversed(metadata.sorted_tables) for name in names if name in table.c]


def _is_indexed(column: sa.Column[Any]) -> bool:
    keys: tuple[sa.PrimaryKeyConstraint | sa.Index, ...] = (column.table.primary_key, *column.table.indexes)
    return any(key.columns[0] is column for key in keys)
