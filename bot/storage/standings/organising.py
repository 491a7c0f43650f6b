"""Stores what a server's organisers decide: who is on its leaderboards, and when a season ends."""

from collections.abc import Sequence

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import members, servers, tallies
from bot.storage.schema.totals import seasons, unlisted
from bot.storage.standings.periods import season_span
from bot.storage.standings.seasons import current_season
from bot.tables.players import Person


class Organising:
    """Hides people from leaderboards and ends seasons, without changing any game or total."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def unlisted(self, guild_id: int) -> Sequence[Person]:
        """Return the people hidden from a server's leaderboards. One who never played there has an empty name."""
        member = (members.c.guild_id == unlisted.c.guild_id) & (members.c.user_id == unlisted.c.user_id)
        name = sa.func.coalesce(members.c.name, "")
        query = sa.select(unlisted.c.user_id, name).outerjoin(members, member).where(unlisted.c.guild_id == guild_id)
        async with self._database.read() as connection:
            return [Person(*row) for row in await connection.execute(query.order_by(name, unlisted.c.user_id))]

    async def unlist(self, guild_id: int, user_id: int) -> None:
        """Hide a person from a server's leaderboards."""
        async with self._database.write() as connection:
            # Retention erases only the servers that have a row in `servers`.
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), {"guild_id": guild_id})
            row = {"guild_id": guild_id, "user_id": user_id}
            await connection.execute(self._database.upsert(unlisted).on_conflict_do_nothing(), row)

    async def relist(self, guild_id: int, user_id: int) -> None:
        """Show a hidden person on a server's leaderboards again."""
        async with self._database.write() as connection:
            await connection.execute(unlisted.delete().filter_by(guild_id=guild_id, user_id=user_id))

    async def has_games(self, guild_id: int, season: int) -> bool:
        played = sa.select(tallies.c.user_id).filter_by(guild_id=guild_id, span=season_span(season)).limit(1)
        async with self._database.browse() as connection:
            return await connection.scalar(played) is not None

    async def end_season(self, guild_id: int, season: int, now: float) -> bool:
        """End a season, or return False if it is not the current one. Of several calls at once, only one succeeds."""
        async with self._database.write() as connection:
            if season != await current_season(connection, guild_id):
                return False
            ended = self._database.upsert(seasons).values(guild_id=guild_id, number=season, ended_at=now)
            return bool((await connection.execute(ended.on_conflict_do_nothing())).rowcount)
