"""Stores which Discord message is each game's scorepad."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import games


class Placement(NamedTuple):
    """A scorepad's message, and whether it is being replaced by a new one at the bottom of the channel."""

    message_id: int | None
    moving: bool


class Placements:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def scorepad_id(self, game_id: int) -> int | None:
        return (await self.locate_scorepad(game_id)).message_id

    async def locate_scorepad(self, game_id: int) -> Placement:
        query = sa.select(games.c.message_id, games.c.pad_moving).where(games.c.id == game_id)
        async with self._database.read() as connection:
            return Placement(*(await connection.execute(query)).first() or (None, False))

    async def mark_scorepad_moving(self, game_id: int) -> None:
        """Record that the scorepad is being reposted, so that a restart finishes that. `save_scorepad` clears it."""
        async with self._database.write() as connection:
            await connection.execute(games.update().where(games.c.id == game_id).values(pad_moving=True))

    async def save_scorepad(self, game_id: int, message_id: int | None, *, final: bool) -> None:
        """Store the scorepad's message id. `final` means that the game has ended and needs no more drawing."""
        values = {"message_id": message_id, "pad_moving": False} | ({"awaits_pad": False} if final else {})
        async with self._database.write() as connection:
            await connection.execute(games.update().where(games.c.id == game_id), values)
