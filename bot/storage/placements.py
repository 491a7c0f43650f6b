"""Where each game's scorepad is on Discord."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.schema import games


class Placement(NamedTuple):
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
        """Until the next `save_scorepad`, so that a restart finishes the move."""
        async with self._database.write() as connection:
            await connection.execute(games.update().where(games.c.id == game_id).values(pad_moving=True))

    async def save_scorepad(self, game_id: int, message_id: int | None, *, final: bool) -> None:
        values = {"message_id": message_id, "pad_moving": False} | ({"awaits_pad": False} if final else {})
        async with self._database.write() as connection:
            await connection.execute(games.update().where(games.c.id == game_id), values)
