"""Stores what a server's organisers decide: who is on its leaderboards, and when a season ends."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.forgotten import restore_removals
from bot.storage.jobs import JobStore
from bot.storage.posts import Post, PostStore
from bot.storage.schedule import redraw_cards_of
from bot.storage.schema import members, servers, tallies
from bot.storage.schema.totals import seasons, unlisted
from bot.storage.standings.periods import season_span
from bot.storage.standings.seasons import current_season
from bot.storage.standings.trophies import award_titles
from bot.tables.players import Person

# The kinds of post that announce a season's champions. The second waits for spare capacity.
SEASON_POST, UNHURRIED_SEASON_POST = "season ended", "season ended by itself"


class Announcement(NamedTuple):
    """The subject of a post that announces champions."""

    guild_id: int
    season: int
    language: str  # for a server that has chosen none; may be empty

    @classmethod
    def parse(cls, subject: str) -> Self:
        guild_id, season, language = subject.split(":")
        return cls(int(guild_id), int(season), language)

    @property
    def subject(self) -> str:
        return ":".join(map(str, self))


class Organising:
    """Hides people from leaderboards and ends seasons, without changing any game or total."""

    def __init__(self, database: Database, jobs: JobStore, posts: PostStore) -> None:
        self._database = database
        self._jobs = jobs
        self._posts = posts

    async def unlisted(self, guild_id: int) -> Sequence[Person]:
        """Return the people hidden from a server's leaderboards. One who never played there has an empty name."""
        member = (members.c.guild_id == unlisted.c.guild_id) & (members.c.user_id == unlisted.c.user_id)
        name = sa.func.coalesce(members.c.name, "")
        query = sa.select(unlisted.c.user_id, name).outerjoin(members, member).where(unlisted.c.guild_id == guild_id)
        async with self._database.read() as connection:
            return [Person(*row) for row in await connection.execute(query.order_by(name, unlisted.c.user_id))]

    async def is_unlisted(self, guild_id: int, user_id: int) -> bool:
        async with self._database.read() as connection:
            return bool(await connection.scalar(sa.select(unlisted).filter_by(guild_id=guild_id, user_id=user_id)))

    async def unlist(self, guild_id: int, user_id: int) -> None:
        """Hide a person from a server's leaderboards and event cards."""
        async with self._jobs.write() as connection:
            # Retention erases only the servers that have a row in `servers`.
            await connection.execute(self._database.upsert(servers).on_conflict_do_nothing(), {"guild_id": guild_id})
            await restore_removals(self._database, connection, guild_id, [user_id])  # so that `relist` is final
            row = {"guild_id": guild_id, "user_id": user_id}
            await connection.execute(self._database.upsert(unlisted).on_conflict_do_nothing(), row)
            await redraw_cards_of(connection, self._posts, guild_id, user_id)

    async def relist(self, guild_id: int, user_id: int) -> None:
        """Show a hidden person on a server's leaderboards and event cards again."""
        async with self._jobs.write() as connection:
            await connection.execute(unlisted.delete().filter_by(guild_id=guild_id, user_id=user_id))
            await redraw_cards_of(connection, self._posts, guild_id, user_id)

    async def has_games(self, guild_id: int, season: int) -> bool:
        async with self._database.browse() as connection:
            return await connection.scalar(_any_player(guild_id, season)) is not None

    async def end_season(
        self, guild_id: int, season: int, now: float, channel_id: int | None = None, language: str | None = None
    ) -> bool:
        """Do `end_season_in` in a transaction of its own, for an organiser who is waiting."""
        async with self._jobs.write() as connection:
            return await self.end_season_in(connection, guild_id, season, now, channel_id, language, urgent=True)

    async def end_season_in(
        self,
        connection: AsyncConnection,
        guild_id: int,
        season: int,
        now: float,
        channel_id: int | None,
        language: str | None = None,
        *,
        urgent: bool = False,
    ) -> bool:
        """End a season, award its titles and store their announcement for a channel, in a `jobs.write` transaction.

        Return False if it is not the current season, or no game has counted in it. Of several calls at once, only one
        succeeds. `language` is that of the announcement, unless the server has chosen one.
        """
        current = season == await current_season(connection, guild_id)
        if not current or await connection.scalar(_any_player(guild_id, season)) is None:
            return False
        ended = self._database.upsert(seasons).values(guild_id=guild_id, number=season, ended_at=now)
        if not (await connection.execute(ended.on_conflict_do_nothing())).rowcount:
            return False
        await award_titles(connection, guild_id, season)
        if channel_id:
            kind = SEASON_POST if urgent else UNHURRIED_SEASON_POST
            subject = Announcement(guild_id, season, language or "").subject
            await self._posts.add(connection, Post(kind, subject, guild_id, channel_id))
        return True


def _any_player(guild_id: int, season: int) -> sa.Select[int]:
    return sa.select(tallies.c.user_id).filter_by(guild_id=guild_id, span=season_span(season)).limit(1)
