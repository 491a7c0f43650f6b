"""Erasing a person, or a server."""

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import careers, games, members, players, results, rivalries, servers, settings, tallies, throws

GAMES_PER_BATCH = 20  # so that moves elsewhere get their turn in between


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def erase_person(self, user_id: int) -> None:
        """Their seats in past games stay, with no name or id, so that everyone else's results do too."""
        async with self._database.write() as connection:
            guilds = list(await connection.scalars(sa.select(members.c.guild_id).where(members.c.user_id == user_id)))
            await connection.execute(results.update().where(results.c.user_id == user_id).values(user_id=None))
            await connection.execute(players.update().where(players.c.user_id == user_id).values(user_id=None, name=""))
            owners = (
                careers.c.user_id,
                tallies.c.user_id,
                rivalries.c.user_id,
                rivalries.c.rival_id,
                members.c.user_id,
            )
            for owner in owners:
                await connection.execute(
                    owner.table.delete().where(owner.table.c.guild_id.in_(guilds), owner == user_id)
                )
        if guilds:
            await self._database.scrub()

    async def erase_server(self, guild_id: int) -> None:
        """Stops if the bot is invited back meanwhile. If it is cut short, the next call finishes the work."""
        removed = sa.select(servers).where(servers.c.guild_id == guild_id, servers.c.removed_at.is_not(None))
        batch = sa.select(games.c.id).where(games.c.guild_id == guild_id).limit(GAMES_PER_BATCH)
        while True:
            async with self._database.write() as connection:
                if not (await connection.execute(removed.with_for_update())).first():
                    return
                if not (await connection.execute(games.delete().where(games.c.id.in_(batch)))).rowcount:
                    for table in (careers, tallies, rivalries, throws, members, settings, servers):
                        await connection.execute(table.delete().where(table.c.guild_id == guild_id))
                    break
        await self._database.scrub()
