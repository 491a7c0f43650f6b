"""Stores the daily puzzle: each day's positions, people's tries, and the servers' leaderboards."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.downtime import Downtime
from bot.storage.engines.database import Database
from bot.storage.forgotten import restore_removals
from bot.storage.schema import daily_entrants, daily_puzzles, daily_tries, servers
from bot.storage.schema.daily import daily_server_days
from bot.storage.schema.totals import unlisted
from bot.storage.standings.periods import DAY_SECONDS
from bot.tables.players import Person

BOARD_ROWS = 10
SHARE_AGAIN_SECONDS = 10  # so that a double tap posts once
STREAK_SECONDS = 48 * 3600  # so that playing on each local day keeps a streak, in any time zone

_FINISHED = daily_tries.c.streak > 0
_RIGHT = sa.func.length(sa.func.replace(daily_tries.c.marks, "0", ""))


def day_of(moment: float) -> int:
    """Return the UTC day of a timestamp, counted from 1970."""
    return int(moment // DAY_SECONDS)


def oldest_open_day(moment: float) -> int:
    """Return the earliest day whose puzzles can still be answered: a try can be finished on the next day."""
    return day_of(moment) - 1


class Try(NamedTuple):
    """One person's answers to one day's puzzles."""

    day: int
    answers: tuple[int, ...] = ()
    marks: tuple[bool, ...] = ()  # whether each answer was right
    cost: float = 0  # the win chance that the answers gave away
    streak: int = 0  # days in the streak up to this one; 0 until the try is finished

    @property
    def finished(self) -> bool:
        return self.streak > 0

    def answered(self, option: int, cost: float, *, right: bool) -> "Try":
        """Return a copy with one more answer."""
        return self._replace(answers=(*self.answers, option), marks=(*self.marks, right), cost=self.cost + cost)


class Record(NamedTuple):
    """The totals of a person's finished tries."""

    days: int
    perfect_days: int
    longest_streak: int


class Entrant(NamedTuple):
    """One row of a server's daily leaderboard."""

    place: int
    person: Person
    result: Try


class Board(NamedTuple):
    """A server's leaderboard for one day."""

    entrants: list[Entrant]  # the first few, and the asker
    own: Entrant | None
    people: int


class Dailies:
    """Reads and writes the daily puzzle's tables."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.downtime = Downtime(database)

    async def puzzles(self, day: int) -> str | None:
        """Return a day's puzzles as JSON, or None if none are stored."""
        async with self._database.read() as connection:
            text: str | None = await connection.scalar(sa.select(daily_puzzles.c.puzzles).filter_by(day=day))
        return text

    async def offer_puzzles(self, day: int, puzzles: str) -> None:
        """Store a day's puzzles, unless some process has already stored that day's."""
        insert = self._database.upsert(daily_puzzles).on_conflict_do_nothing()
        async with self._database.write() as connection:
            await connection.execute(insert, {"day": day, "puzzles": puzzles})

    async def latest_try(self, user_id: int) -> Try | None:
        return await self._latest(daily_tries.c.user_id == user_id)

    async def try_on(self, user_id: int, day: int) -> Try:
        """Return a person's try on a day, which is empty if they have not begun."""
        return await self._latest(_of(user_id, day)) or Try(day)

    async def save_answer(self, user_id: int, after: Try, *, last: bool, now: float | None = None) -> None:
        """Store the newest answer of `after`, unless that puzzle has one already.

        `last` finishes the try, at `now` or else as its day ends.
        """
        answers = "".join(map(str, after.answers))
        marks = "".join(str(int(mark)) for mark in after.marks)
        row = {"answers": answers, "marks": marks, "cost": after.cost, "streak": 0}
        async with self._database.write() as connection:
            if last:
                row["finished_at"] = finished_at = now or _end_of(after.day)
                row["streak"] = await self._streak_before(connection, user_id, after.day, finished_at) + 1
                await self.downtime.start_heartbeat(connection, finished_at)
            if len(answers) == 1:
                insert = self._database.upsert(daily_tries).on_conflict_do_nothing()
                await connection.execute(insert, {"user_id": user_id, "day": after.day, **row})
            else:
                unanswered = daily_tries.c.answers == answers[:-1]
                await connection.execute(daily_tries.update().where(_of(user_id, after.day), unanswered).values(row))

    async def record(self, user_id: int) -> Record:
        """Return the totals of a person's finished tries."""
        perfect = sa.func.count().filter(~daily_tries.c.marks.contains("0"))
        query = sa.select(sa.func.count(), perfect, sa.func.coalesce(sa.func.max(daily_tries.c.streak), 0))
        async with self._database.read() as connection:
            return Record(*(await connection.execute(query.where(daily_tries.c.user_id == user_id, _FINISHED))).one())

    async def claim_share(self, user_id: int, day: int, now: float) -> bool:
        """Record that a person is sharing their result. Return False if they shared it moments ago."""
        since = now - sa.func.coalesce(daily_tries.c.shared_at, 0)
        due = sa.func.abs(since) >= SHARE_AGAIN_SECONDS  # the clock may have been set back
        claim = daily_tries.update().where(_of(user_id, day), due).values(shared_at=now)
        async with self._database.write() as connection:
            return bool((await connection.execute(claim)).rowcount)

    async def enter(self, guild_id: int, day: int, person: Person) -> None:
        """Put a person on a server's leaderboard, if they have finished that day's puzzles."""
        known = sa.literal(guild_id, sa.BigInteger), sa.literal(person.name, sa.Text)
        theirs = sa.select(*known, daily_tries.c.day, daily_tries.c.user_id).where(_of(person.user_id, day), _FINISHED)
        insert = self._database.upsert(daily_entrants).from_select(["guild_id", "name", "day", "user_id"], theirs)
        rename = insert.on_conflict_do_update(index_elements=daily_entrants.primary_key, set_={"name": person.name})
        async with self._database.write() as connection:
            await connection.execute(rename)
            if await connection.scalar(sa.select(theirs.exists())):
                await restore_removals(self._database, connection, guild_id, [person.user_id])
                # Retention erases only the servers that have a row in `servers`.
                for table, row in ((servers, {}), (daily_server_days, {"day": day})):
                    new = self._database.upsert(table).values(guild_id=guild_id, **row)
                    await connection.execute(new.on_conflict_do_nothing())

    async def board(self, guild_id: int, day: int, asker: int | None = None) -> Board:
        """Return a server's leaderboard for a day.

        It is sorted by most right answers, then by least win chance given away. Equal tries share a place.
        """
        merit = (_RIGHT.desc(), daily_tries.c.cost)
        ranked = (
            sa.select(
                daily_tries,
                daily_entrants.c.name,
                sa.func.rank().over(order_by=merit).label("place"),
                sa.func.row_number()
                .over(order_by=(*merit, daily_tries.c.streak.desc(), daily_tries.c.user_id))
                .label("line"),
                sa.func.count().over().label("people"),
            )
            .join_from(daily_entrants, daily_tries)
            .where(daily_entrants.c.guild_id == guild_id, daily_entrants.c.day == day)
            .where(daily_entrants.c.user_id.not_in(sa.select(unlisted.c.user_id).filter_by(guild_id=guild_id)))
            .subquery()
        )
        shown = sa.select(ranked).where((ranked.c.line <= BOARD_ROWS) | (ranked.c.user_id == asker))
        async with self._database.browse() as connection:
            rows = (await connection.execute(shown.order_by(ranked.c.line))).mappings().all()
        entrants = [Entrant(row["place"], Person(row["user_id"], row["name"]), _try(row)) for row in rows]
        own = next((entrant for entrant in entrants if entrant.person.user_id == asker), None)
        return Board(entrants, own, rows[0]["people"] if rows else 0)

    async def server_streak(self, guild_id: int, day: int) -> int:
        """Count the days in a row, up to and including this one, on which someone was on a server's board."""
        days = daily_server_days.c
        nth = sa.func.row_number().over(order_by=days.day.desc()).label("nth")
        latest = sa.select(days.day, nth).where(days.guild_id == guild_id, days.day <= day).subquery()
        unbroken = sa.select(sa.func.count()).select_from(latest).where(latest.c.day + latest.c.nth == day + 1)
        async with self._database.read() as connection:
            return await connection.scalar(unbroken) or 0

    async def expire(self, now: float) -> None:
        """Delete the puzzles of days that are closed, and their boards a day later. Tries stay, for streaks."""
        oldest = oldest_open_day(now)
        async with self._database.write() as connection:
            await connection.execute(daily_puzzles.delete().where(daily_puzzles.c.day < oldest))
            # West of UTC, a morning post that is a few hours late asks for a day that has just closed.
            await connection.execute(daily_entrants.delete().where(daily_entrants.c.day < oldest - 1))

    async def _streak_before(self, connection: AsyncConnection, user_id: int, day: int, now: float) -> int:
        """Return the streak that a person carries on by finishing a day's puzzles now, or 0 if it has lapsed."""
        earlier = sa.select(daily_tries).where(daily_tries.c.user_id == user_id, daily_tries.c.day < day, _FINISHED)
        last = (await connection.execute(earlier.order_by(daily_tries.c.day.desc()).limit(1))).first()
        if last is None:
            return 0
        waited = await self.downtime.seconds_up(connection, last.finished_at or _end_of(last.day), now)
        return int(last.streak) if last.day == day - 1 or waited <= STREAK_SECONDS else 0

    async def _latest(self, condition: sa.ColumnElement[bool]) -> Try | None:
        query = sa.select(daily_tries).where(condition).order_by(daily_tries.c.day.desc()).limit(1)
        async with self._database.read() as connection:
            row = (await connection.execute(query)).mappings().first()
        return _try(row) if row else None


def _end_of(day: int) -> float:
    return (day + 1) * DAY_SECONDS


def _of(user_id: int, day: int) -> sa.ColumnElement[bool]:
    return (daily_tries.c.user_id == user_id) & (daily_tries.c.day == day)


def _try(row: sa.RowMapping) -> Try:
    marks = tuple(mark == "1" for mark in row["marks"])
    return Try(row["day"], tuple(map(int, row["answers"])), marks, row["cost"], row["streak"])
