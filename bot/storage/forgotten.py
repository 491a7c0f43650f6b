"""Keeps `/forget-me` from undoing a removal from the boards, a try at the daily puzzle, or a seat in a live game.

Each is remembered as a keyed hash of the user id and of that one server, day or game, so no two rows can be linked.
"""

import hmac
import secrets
from collections.abc import Iterable

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.engines.database import Database
from bot.storage.schema import LIVE, daily_puzzles, daily_tries, games
from bot.storage.schema.forgotten import forgotten_removals, forgotten_seats, forgotten_tries, hash_key
from bot.storage.schema.totals import unlisted

_SECRET = sa.select(hash_key.c.secret)
_OPEN_DAYS = sa.select(daily_puzzles.c.day)  # a day's puzzles are deleted once it has closed


class Forgotten:
    """Stores and looks up the hashes of people who have been erased."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def keep_removals_and_tries(self, connection: AsyncConnection, user_id: int) -> None:
        """Hash a person's removals and their tries on open days, in the transaction that is about to erase them."""
        removed_in = sa.select(unlisted.c.guild_id).filter_by(user_id=user_id)
        tried_on = sa.select(daily_tries.c.day).where(
            daily_tries.c.user_id == user_id, daily_tries.c.day.in_(_OPEN_DAYS)
        )
        for table, scopes in ((forgotten_removals, removed_in), (forgotten_tries, tried_on)):
            for scope in list(await connection.scalars(scopes)):
                await self._keep(connection, table, scope, user_id)

    async def keep_seat(self, game_id: int, user_id: int) -> None:
        """Remember that a person may not join a live game again."""
        async with self._database.write() as connection:
            await self._keep(connection, forgotten_seats, game_id, user_id)

    async def had_seat(self, game_id: int, user_id: int) -> bool:
        return await self._has(forgotten_seats, game_id, user_id)

    async def had_try(self, day: int, user_id: int) -> bool:
        return await self._has(forgotten_tries, day, user_id)

    async def expire(self) -> None:
        """Delete the hashes of days that have closed and of games that have ended."""
        live = sa.exists().where(games.c.id == forgotten_seats.c.game_id, LIVE)
        async with self._database.write() as connection:
            await connection.execute(forgotten_tries.delete().where(forgotten_tries.c.day.not_in(_OPEN_DAYS)))
            await connection.execute(forgotten_seats.delete().where(~live))

    async def _keep(self, connection: AsyncConnection, table: sa.Table, scope: int, user_id: int) -> None:
        new_key = {"id": 1, "secret": secrets.token_hex()}
        await connection.execute(self._database.upsert(hash_key).on_conflict_do_nothing(), new_key)
        secret = (await connection.execute(_SECRET)).scalar_one()
        row = scope, _digest(secret, table, scope, user_id)
        await connection.execute(self._database.upsert(table).values(row).on_conflict_do_nothing())

    async def _has(self, table: sa.Table, scope: int, user_id: int) -> bool:
        async with self._database.read() as connection:
            if (secret := await connection.scalar(_SECRET)) is None:
                return False
            row = sa.tuple_(*table.c) == (scope, _digest(secret, table, scope, user_id))
            return bool(await connection.scalar(sa.select(sa.exists().where(row))))


async def restore_removals(
    database: Database, connection: AsyncConnection, guild_id: int, user_ids: Iterable[int]
) -> None:
    """Take off a server's boards again those of these people who were off them when they were erased.

    Call it in any transaction that puts someone on a board. The hash becomes an ordinary removal, which organisers can
    see and undo.
    """
    here = forgotten_removals.c.guild_id == guild_id
    query = sa.select(forgotten_removals.c.digest, _SECRET.scalar_subquery()).where(here)
    if not (rows := (await connection.execute(query)).all()):
        return
    digests, secret = {digest for digest, _ in rows}, rows[0][1]
    for user_id in user_ids:
        if (digest := _digest(secret, forgotten_removals, guild_id, user_id)) in digests:
            removal = {"guild_id": guild_id, "user_id": user_id}
            await connection.execute(database.upsert(unlisted).on_conflict_do_nothing(), removal)
            await connection.execute(forgotten_removals.delete().where(here, forgotten_removals.c.digest == digest))


def _digest(secret: str, table: sa.Table, scope: int, user_id: int) -> str:
    return hmac.digest(secret.encode(), f"{table.name}:{scope}:{user_id}".encode(), "sha256").hex()
