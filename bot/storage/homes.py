"""Stores each server's home channel, and which of its mornings have been dealt with."""

from datetime import date
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.storage.daily import day_of
from bot.storage.engines.database import Database
from bot.storage.jobs import JobStore
from bot.storage.posts import Post, PostStore
from bot.storage.schedule import Schedule
from bot.storage.schema import games, servers
from bot.storage.schema.daily import daily_server_days
from bot.storage.schema.schedule import homes
from bot.storage.standings.organising import Organising
from bot.storage.standings.seasons import current_season
from bot.tables.schedule import Home
from bot.tables.table import Phase
from bot.words import nearest_language

MORNING_JOB, MORNING_POST = "morning", "morning-post"

_HOME = sa.select(homes).where(homes.c.guild_id == sa.bindparam("guild_id"))


class Homes:
    """Reads and changes homes. Each has a job that is due at its next morning."""

    def __init__(self, database: Database, jobs: JobStore, posts: PostStore, schedule: Schedule) -> None:
        self._database = database
        self._jobs = jobs
        self._posts = posts
        self._schedule = schedule
        self._organising = Organising(database, jobs, posts)

    async def find(self, guild_id: int) -> Home | None:
        async with self._database.read() as connection:
            row = (await connection.execute(_HOME, {"guild_id": guild_id})).first()
        if row is None:
            return None
        return Home(*row)._replace(
            zone=ZoneInfo(row.zone),
            language=nearest_language(row.language),  # its catalogue may have been removed
            last_morning=date.fromisoformat(row.last_morning),
        )

    async def save(self, home: Home, now: float) -> list[int]:
        """Store a home, and return the message ids of the cards that it leaves behind in an earlier channel.

        A change of zone moves its events, and repeats no morning.
        """
        key = {"guild_id": home.guild_id}
        row = home._asdict() | {"zone": home.zone.key, "last_morning": str(home.last_morning)}
        async with self._jobs.write() as connection:
            # Retention erases only the servers that have a row in `servers`.
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), key)
            await connection.execute(self._database.upsert(homes).on_conflict_do_nothing(), row)
            before = (await connection.execute(_HOME.with_for_update(), key)).one()
            await connection.execute(
                homes.update().filter_by(**key).values(row | {"last_morning": before.last_morning})
            )
            if before.zone != home.zone.key:
                await self._schedule.change_zone_in(connection, home.guild_id, home.zone, now)
            await self._jobs.put(connection, MORNING_JOB, home.guild_id, home.guild_id)
            if before.channel_id == home.channel_id:
                return []
            return await self._schedule.move_cards_in(connection, home.guild_id, home.channel_id)

    async def remove(self, guild_id: int) -> int:
        """Delete a server's home with its events, and return how many events there were."""
        async with self._jobs.write() as connection:
            await connection.execute(homes.delete().filter_by(guild_id=guild_id))
            await self._jobs.cancel(connection, MORNING_JOB, guild_id)
            return await self._schedule.remove_in(connection, guild_id)

    async def update(self, guild_id: int, **values: int | None) -> None:
        """Store new values for fields of a home that no job depends on."""
        async with self._database.write() as connection:
            await connection.execute(homes.update().filter_by(guild_id=guild_id).values(values))

    async def pass_morning(self, home: Home, day: date, now: float, *, post: bool, end_season: bool) -> None:
        """Mark a morning as dealt with, and with that store its post and end the season. A repeat does nothing."""
        guild_id = home.guild_id
        claim = homes.update().filter_by(guild_id=guild_id).where(homes.c.last_morning < str(day))
        async with self._jobs.write() as connection:
            if not (await connection.execute(claim.values(last_morning=str(day), refused=False))).rowcount:
                return
            if post:
                await self._posts.add(connection, Post(MORNING_POST, f"{guild_id}:{day}", guild_id, home.channel_id))
            if end_season:
                season = await current_season(connection, guild_id)
                await self._organising.end_season_in(connection, guild_id, season, now, home.channel_id, home.language)

    async def games_finished(self, guild_id: int, since: float) -> int:
        """Count the games that have had a result in a server since a moment."""
        query = sa.select(sa.func.count()).select_from(games).filter_by(guild_id=guild_id, ending=Phase.FINISHED.value)
        async with self._database.read() as connection:
            return await connection.scalar(query.where(games.c.ended_at >= since)) or 0

    async def has_played(self, guild_id: int, since: float) -> bool:
        """Return whether a game has finished in a server since a moment, or a daily on a later day."""
        entered = sa.exists().where(daily_server_days.c.guild_id == guild_id, daily_server_days.c.day > day_of(since))
        async with self._database.read() as connection:
            solved = await connection.scalar(sa.select(entered))
        return bool(solved or await self.games_finished(guild_id, since))
