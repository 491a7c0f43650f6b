"""Stores a server's scheduled events, their occurrences, and who is coming.

Each change commits together with the jobs and posts that follow from it, and checks the stage that it starts from, so
one that is repeated does nothing.
"""

from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from datetime import time
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.jobs import JobStore
from bot.storage.posts import Post, PostStore
from bot.storage.schema import posts
from bot.storage.schema.schedule import events, homes, occurrences, sign_ups
from bot.storage.schema.totals import unlisted
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.schedule import (
    BEFORE_THE_LOBBY,
    LATEST_START_SECONDS,
    MOST_EVENTS,
    UNFINISHED,
    Event,
    Occurrence,
    Stage,
)
from bot.words import Message, nearest_language

EVENT_JOB, CARD_POST, CALL_POST = "event", "event-card", "event-call"
PINGS_PER_CALL = 60  # more mentions might not fit in one message
NO_HOME = Message(
    "Events need a home channel and a time zone. Someone with Manage Server sets them with `/settings home`."
)

NewId = Callable[[float], int]  # makes the id of a game that opens at this time


class Schedule:
    """Reads and changes events. One that is not paused has exactly one unfinished occurrence."""

    def __init__(self, database: Database, jobs: JobStore, post_store: PostStore) -> None:
        self._database = database
        self._jobs = jobs
        self._posts = post_store

    async def events(self, guild_id: int) -> list[tuple[Event, Occurrence | None]]:
        """Return a server's events, each with its next occurrence: the soonest first, and paused ones last."""
        async with self._database.read() as connection:
            stored = await _events(connection, guild_id)
            coming = await _occurrences(connection, guild_id, UNFINISHED) if stored else []
        planned = [(stored.pop(each.event_id), each) for each in coming if each.event_id in stored]
        return [*planned, *((event, None) for event in stored.values())]

    async def add(self, event: Event, now: float, new_id: NewId) -> Occurrence:
        """Store an event and return its first occurrence. Raises Refusal."""
        async with self._changing(event.guild_id) as (connection, zone):
            if zone is None:
                raise Refusal(NO_HOME)
            others = (await _events(connection, event.guild_id)).values()
            if any((other.kind, other.weekday, other.at) == (event.kind, event.weekday, event.at) for other in others):
                raise Refusal(Message("That event is already on the schedule. `/schedule list` shows it."))
            if len(others) >= MOST_EVENTS:
                raise Refusal(
                    Message("A server can have {most} events. Remove one with `/schedule list`.", most=MOST_EVENTS)
                )
            await connection.execute(events.insert(), event._asdict() | {"at": f"{event.at:%H:%M}"})
            return await self._plan(connection, event, now, zone, new_id)

    async def remove(self, guild_id: int, event_id: int) -> None:
        async with self._changing(guild_id) as (connection, _zone):
            await self.remove_in(connection, guild_id, event_id)

    async def remove_in(self, connection: AsyncConnection, guild_id: int, event_id: int | None = None) -> int:
        """Remove an event, or all of a server's, and return how many went. A lobby that is open stays open."""
        for occurrence in await _occurrences(connection, guild_id, BEFORE_THE_LOBBY):
            if event_id in (None, occurrence.event_id):
                await self._end(connection, occurrence, Stage.CANCELLED)
        delete = events.delete().filter_by(guild_id=guild_id)
        return (await connection.execute(delete if event_id is None else delete.filter_by(id=event_id))).rowcount

    async def resume(self, guild_id: int, event_id: int, now: float, new_id: NewId) -> None:
        """Plan the next occurrence of an event that paused because nobody came."""
        async with self._changing(guild_id) as (connection, zone):
            event = (await _events(connection, guild_id)).get(event_id)
            if zone and event and event.paused:
                await connection.execute(events.update().filter_by(id=event_id).values(misses=0))
                await self._plan(connection, event, now, zone, new_id)

    async def change_zone_in(self, connection: AsyncConnection, guild_id: int, zone: ZoneInfo, now: float) -> None:
        """Move what is coming to the same local times in another zone. Whoever has signed up stays."""
        stored = await _events(connection, guild_id)
        for occurrence in await _occurrences(connection, guild_id, BEFORE_THE_LOBBY):
            card_at, starts_at = stored[occurrence.event_id].next_times(now, zone)
            await self._update(connection, occurrence, card_at=card_at, starts_at=starts_at)
            await self._jobs.put(connection, EVENT_JOB, occurrence.id, guild_id)

    async def move_cards_in(self, connection: AsyncConnection, guild_id: int, channel_id: int) -> list[int]:
        """Have the cards that still take names posted in another channel, and return the ids of their old messages."""
        old_ids = []
        for occurrence in await _occurrences(connection, guild_id, [Stage.ANNOUNCED]):
            card = Post(CARD_POST, str(occurrence.id), guild_id, channel_id)
            await self._posts.add(connection, card)  # it was dropped if its channel was deleted
            move = posts.update().filter_by(kind=card.kind, subject=card.subject)
            move = move.values(channel_id=channel_id, moving=True).returning(posts.c.message_id)
            if message_id := await connection.scalar(move):
                old_ids.append(message_id)
        return old_ids

    async def occurrence(self, occurrence_id: int) -> Occurrence | None:
        async with self._database.read() as connection:
            row = (await connection.execute(sa.select(occurrences).filter_by(id=occurrence_id))).first()
        return _occurrence(row) if row else None

    async def announce(self, occurrence: Occurrence, home_id: int) -> None:
        """Have an occurrence's card posted in the home channel."""
        async with self._changing(occurrence.guild_id) as (connection, _zone):
            if await self._update(connection, occurrence, stage=Stage.ANNOUNCED):
                await self._posts.add(connection, Post(CARD_POST, str(occurrence.id), occurrence.guild_id, home_id))

    async def opened(self, occurrence: Occurrence, home_id: int, channel_id: int, starts_at: float) -> None:
        """Store where an occurrence's lobby is and when it starts, and have people called to it."""
        async with self._changing(occurrence.guild_id) as (connection, _zone):
            if await self._update(connection, occurrence, stage=Stage.OPEN, channel_id=channel_id, starts_at=starts_at):
                for first in range(0, await _count_sign_ups(connection, occurrence.id) or 1, PINGS_PER_CALL):
                    call = Post(CALL_POST, f"{occurrence.id}:{first}", occurrence.guild_id, home_id)
                    await self._posts.add(connection, call)

    async def finish(self, occurrence: Occurrence, stage: Stage, now: float, new_id: NewId) -> None:
        """Store how an occurrence ended, and plan the next unless its event is over or pauses."""
        async with self._changing(occurrence.guild_id) as (connection, zone):
            event = (await _events(connection, occurrence.guild_id)).get(occurrence.event_id)
            if not (await self._end(connection, occurrence, stage) and event and zone):
                return
            if event.once:
                await connection.execute(events.delete().filter_by(id=event.id))
                return
            misses = {Stage.NOBODY: event.misses + 1, Stage.HELD: 0, Stage.TOO_FEW: 0}.get(stage, event.misses)
            await connection.execute(events.update().filter_by(id=event.id).values(misses=misses))
            if not event._replace(misses=misses).paused:
                await self._plan(connection, event, max(occurrence.starts_at, now - LATEST_START_SECONDS), zone, new_id)

    async def delete(self, occurrence: Occurrence) -> None:
        """Delete an occurrence that has ended."""
        async with self._database.write() as connection:
            await connection.execute(occurrences.delete().filter_by(id=occurrence.id))

    async def coming(self, occurrence: Occurrence) -> list[Person]:
        """Return who has signed up, in order, leaving out those who are off the boards."""
        hidden = sa.select(unlisted.c.user_id).filter_by(guild_id=occurrence.guild_id)
        query = sa.select(sign_ups.c.user_id, sign_ups.c.name).filter_by(occurrence_id=occurrence.id)
        query = query.where(sign_ups.c.user_id.not_in(hidden)).order_by(sign_ups.c.at, sign_ups.c.user_id)
        async with self._database.read() as connection:
            return [Person(*row) for row in await connection.execute(query)]

    async def sign_up(self, occurrence: Occurrence, person: Person, now: float, most: int) -> None:
        """Put a person among those who are coming, unless the lobby has opened. Raises Refusal if it is full."""
        row = {"occurrence_id": occurrence.id, "guild_id": occurrence.guild_id, "at": now, **person._asdict()}
        async with self._changing(occurrence.guild_id) as (connection, _zone):
            if await self._update(connection, occurrence, stage=Stage.ANNOUNCED):
                await connection.execute(self._database.upsert(sign_ups).on_conflict_do_nothing(), row)
                if await _count_sign_ups(connection, occurrence.id) > most:
                    raise Refusal(
                        Message("All {most} places are spoken for, but some may be free at the start.", most=most)
                    )

    async def withdraw(self, user_id: int, occurrence_id: int | None = None) -> None:
        """Take a person off one card, or off all."""
        delete = sign_ups.delete().filter_by(user_id=user_id).returning(sign_ups.c.occurrence_id)
        if occurrence_id is not None:
            delete = delete.filter_by(occurrence_id=occurrence_id)
        async with self._jobs.write() as connection:
            for changed in list(await connection.scalars(delete)):
                await self._posts.redraw(connection, CARD_POST, changed)

    @asynccontextmanager
    async def _changing(self, guild_id: int) -> AsyncIterator[tuple[AsyncConnection, ZoneInfo | None]]:
        """Open a transaction that holds the lock on a server's home, and yield it with the home's zone, if any."""
        async with self._jobs.write() as connection:
            zone = await connection.scalar(sa.select(homes.c.zone).filter_by(guild_id=guild_id).with_for_update())
            yield connection, ZoneInfo(zone) if zone else None

    async def _plan(
        self, connection: AsyncConnection, event: Event, after: float, zone: ZoneInfo, new_id: NewId
    ) -> Occurrence:
        language = (
            await connection.execute(sa.select(homes.c.language).filter_by(guild_id=event.guild_id))
        ).scalar_one()
        times = event.next_times(after, zone)
        planned = Occurrence(0, event.guild_id, event.id, event.kind, event.target, language, *times)
        planned = planned._replace(id=new_id(planned.opens_at))
        await connection.execute(occurrences.insert(), planned._asdict())
        await self._jobs.put(connection, EVENT_JOB, planned.id, event.guild_id, planned.card_at)
        return planned

    async def _update(self, connection: AsyncConnection, occurrence: Occurrence, **values: object) -> bool:
        """Change an occurrence and redraw its card. Return False if its stage or time has changed since it was read."""
        as_read = occurrences.update().filter_by(
            id=occurrence.id, stage=occurrence.stage, starts_at=occurrence.starts_at
        )
        if changed := bool((await connection.execute(as_read.values(values))).rowcount):
            await self._posts.redraw(connection, CARD_POST, occurrence.id)
        return changed

    async def _end(self, connection: AsyncConnection, occurrence: Occurrence, stage: Stage) -> bool:
        if ended := await self._update(connection, occurrence, stage=stage):
            await connection.execute(sign_ups.delete().filter_by(occurrence_id=occurrence.id))
        return ended


async def redraw_cards_of(connection: AsyncConnection, store: PostStore, guild_id: int, user_id: int) -> None:
    """Have each card in a server on which a person has signed up drawn again, in a `jobs.write` transaction."""
    signed_up = sa.select(sign_ups.c.occurrence_id).filter_by(guild_id=guild_id, user_id=user_id)
    for occurrence_id in list(await connection.scalars(signed_up)):
        await store.redraw(connection, CARD_POST, occurrence_id)


async def _events(connection: AsyncConnection, guild_id: int) -> dict[int, Event]:
    rows = await connection.execute(sa.select(events).filter_by(guild_id=guild_id).order_by(events.c.id))
    return {row.id: Event(*row)._replace(at=time.fromisoformat(row.at)) for row in rows}


async def _occurrences(connection: AsyncConnection, guild_id: int, stages: Collection[Stage]) -> list[Occurrence]:
    query = sa.select(occurrences).filter_by(guild_id=guild_id).where(occurrences.c.stage.in_(stages))
    return list(map(_occurrence, await connection.execute(query.order_by(occurrences.c.starts_at))))


def _occurrence(row: Any) -> Occurrence:
    return Occurrence(*row)._replace(stage=Stage(row.stage), language=nearest_language(row.language))


async def _count_sign_ups(connection: AsyncConnection, occurrence_id: int) -> int:
    return await connection.scalar(sa.select(sa.func.count()).where(sign_ups.c.occurrence_id == occurrence_id)) or 0
