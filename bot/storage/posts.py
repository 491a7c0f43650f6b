"""Stores the messages that the bot posts by itself, so that each lands once and can be kept up to date."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.jobs import AT_ONCE, JobStore
from bot.storage.schema import posts
from bot.storage.shards import Shards


class Post(NamedTuple):
    """Where a message is, or is to go. Its text is not stored: it is drawn from its subject when it is sent."""

    kind: str
    subject: str
    guild_id: int
    channel_id: int
    message_id: int | None = None
    moving: bool = False
    old_message_id: int | None = None


class PostStore:
    """Keeps each post's row. Every change schedules a job of the post's own kind, which draws it."""

    def __init__(self, database: Database, jobs: JobStore) -> None:
        self._database = database
        self._jobs = jobs

    async def add(self, connection: AsyncConnection, post: Post, due_at: float = AT_ONCE) -> None:
        """Store a post as part of a `jobs.write` transaction, unless it is there. Give a `message_id` to adopt one."""
        await connection.execute(self._database.upsert(posts).on_conflict_do_nothing(), post._asdict())
        await self._jobs.put(connection, post.kind, post.subject, post.guild_id, due_at)

    async def redraw(self, connection: AsyncConnection, kind: str, subject: object, *, move: bool = False) -> None:
        """Have a post drawn again, as part of a `jobs.write` transaction. With `move`, at the bottom of its channel."""
        change = posts.update().filter_by(kind=kind, subject=str(subject)).values(moving=move or posts.c.moving)
        if (guild_id := await connection.scalar(change.returning(posts.c.guild_id))) is not None:
            await self._jobs.put(connection, kind, subject, guild_id)

    async def refresh(self, kind: str, subject: object, *, move: bool = False) -> None:
        """Do `redraw` in a transaction of its own."""
        async with self._jobs.write() as connection:
            await self.redraw(connection, kind, subject, move=move)

    async def find(self, kind: str, subject: object) -> Post | None:
        async with self._database.read() as connection:
            row = (await connection.execute(sa.select(posts).filter_by(kind=kind, subject=str(subject)))).first()
        return Post(*row) if row else None

    async def posted(self, shards: Shards) -> list[Post]:
        """Return the posts of these shards that have a message."""
        query = sa.select(posts).where(shards.own(posts.c.guild_id), posts.c.message_id.is_not(None))
        async with self._database.read() as connection:
            return [Post(*row) for row in await connection.execute(query)]

    async def update(self, post: Post, **values: int | None) -> Post:
        """Store new values for some fields of a post, and return it with them."""
        async with self._database.write() as connection:
            await connection.execute(posts.update().filter_by(kind=post.kind, subject=post.subject).values(values))
        return post._replace(**values)  # type: ignore[arg-type]

    async def remove(self, post: Post) -> None:
        """Stop looking after a post. Its message stays as it is."""
        async with self._database.write() as connection:
            await connection.execute(posts.delete().filter_by(kind=post.kind, subject=post.subject))
