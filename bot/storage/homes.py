"""Stores each server's home channel, and which of its mornings and months have been dealt with."""

from datetime import date
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.jobs import JobStore
from bot.storage.posts import Post, PostStore
from bot.storage.schedule import Schedule
from bot.storage.schema import games, servers
from bot.storage.schema.schedule import homes
from bot.tables.schedule import Home
from bot.tables.table import Phase

MORNING_JOB, MONTH_JOB, MORNING_POST = "morning", "month", "morning-post"

_HOME = sa.select(*homes.c[Home._fields]).where(homes.c.guild_id == sa.bindparam("guild_id"))


class Homes:
    """Reads and changes homes. Each has a job for its next morning, and one for the end of its month."""

    def __init__(self, database: Database, jobs: JobStore, posts: PostStore, schedule: Schedule) -> None:
        self._database = database
        self._jobs = jobs
        self._posts = posts
        self._schedule = schedule

    async def find(self, guild_id: int) -> Home | None:
        async with self._database.read() as connection:
            row = (await connection.execute(_HOME, {"guild_id": guild_id})).first()
        return Home(*row)._replace(zone=ZoneInfo(row.zone)) if row else None

    async def save(self, home: Home, now: float) -> None:
        """Store a home. Its first morning and its first end of a month are the next to come."""
        key, row = {"guild_id": home.guild_id}, home._asdict() | {"zone": home.zone.key}
        done = {
            "morning_done": home.latest_morning(now).toordinal(),
            "month_done": home.first_of_month(now).toordinal(),
        }
        async with self._jobs.write() as connection:
            # Retention erases only the servers that have a row in `servers`.
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), key)
            await connection.execute(self._database.upsert(homes).on_conflict_do_nothing(), row | done)
            before = (await connection.execute(sa.select(homes).filter_by(**key).with_for_update())).mappings().one()
            done = {column: max(day, before[column]) for column, day in done.items()}  # a new zone repeats no day
            await connection.execute(homes.update().filter_by(**key).values(row | done))
            if before["zone"] != home.zone.key:
                await self._schedule.change_zone_in(connection, home.guild_id, home.zone, now)
            await self._jobs.put(connection, MORNING_JOB, home.guild_id, home.guild_id, home.next_morning(now))
            await self._jobs.put(connection, MONTH_JOB, home.guild_id, home.guild_id, home.end_of_month(now))

    async def remove(self, guild_id: int) -> int:
        """Delete a server's home with its events, and return how many events there were."""
        async with self._jobs.write() as connection:
            await connection.execute(homes.delete().filter_by(guild_id=guild_id))
            for kind in (MORNING_JOB, MONTH_JOB):
                await self._jobs.cancel(connection, kind, guild_id)
            return await self._schedule.remove_in(connection, guild_id)

    async def update(self, guild_id: int, **values: int | None) -> None:
        """Store new values for fields of a home that no job depends on."""
        async with self._database.write() as connection:
            await connection.execute(homes.update().filter_by(guild_id=guild_id).values(values))

    async def post_morning(self, home: Home, day: date) -> None:
        """Have a day's morning post sent, unless that day is dealt with."""
        async with self._jobs.write() as connection:
            if await _claim(connection, home, homes.c.morning_done, day):
                post = Post(MORNING_POST, f"{home.guild_id}:{day}", home.guild_id, home.channel_id)
                await self._posts.add(connection, post)

    async def games_finished(self, guild_id: int, since: float, until: float) -> int:
        """Count the games that got a result in a server between two moments."""
        query = sa.select(sa.func.count()).select_from(games).filter_by(guild_id=guild_id, ending=Phase.FINISHED.value)
        async with self._database.read() as connection:
            return await connection.scalar(query.where(games.c.ended_at > since, games.c.ended_at <= until)) or 0


async def _claim(connection: AsyncConnection, home: Home, done: sa.ColumnElement[int], day: date) -> bool:
    """Mark a day as dealt with. Return False if it was already."""
    claim = homes.update().filter_by(guild_id=home.guild_id).where(done < day.toordinal())
    return bool((await connection.execute(claim.values({done: day.toordinal()}))).rowcount)
