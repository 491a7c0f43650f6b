"""Records when the bot was down, which does not count against a daily streak.

A stored job is the heartbeat: it is due every few minutes, so the bot was down for as long as it is late.
"""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.schema import jobs
from bot.storage.schema.daily import downtimes
from bot.tables.table import NO_SERVER

HEARTBEAT_JOB = "heartbeat"
HEARTBEAT_SECONDS = 300
LATE_SECONDS = 30  # a heartbeat that is later than this was missed


class Downtime:
    """Keeps the heartbeat, and adds up the time that it has missed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def start_heartbeat(self, connection: AsyncConnection, now: float) -> None:
        """Schedule the first heartbeat, unless there has been one."""
        first = {"kind": HEARTBEAT_JOB, "subject": "", "guild_id": NO_SERVER, "due_at": now + HEARTBEAT_SECONDS}
        await connection.execute(self._database.upsert(jobs).on_conflict_do_nothing(), first)

    async def beat(self, due_at: float, now: float, *, connected: bool) -> float:
        """Record the time since the last heartbeat as downtime if this one is late or Discord is out of reach.

        Return when the next is due.
        """
        if now - due_at > LATE_SECONDS or not connected:
            insert = self._database.upsert(downtimes).values(began_at=due_at - HEARTBEAT_SECONDS, ended_at=now)
            repeated = insert.on_conflict_do_update(index_elements=downtimes.primary_key, set_={"ended_at": now})
            async with self._database.write() as connection:
                await connection.execute(repeated)
        return now + HEARTBEAT_SECONDS

    async def seconds_up(self, connection: AsyncConnection, since: float, now: float) -> float:
        """Return for how long the bot has been up between two times."""
        down = await connection.execute(sa.select(downtimes).where(downtimes.c.ended_at > since))
        return now - since - float(sum(max(min(ended, now) - max(began, since), 0) for began, ended in down))
