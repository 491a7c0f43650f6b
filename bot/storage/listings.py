"""Reads a game's basic facts without replaying it."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.games import as_player
from bot.storage.schema import games, moves, players
from bot.tables.players import Player
from bot.tables.table import Phase


@dataclass(frozen=True, slots=True)
class Listing:
    """The facts about a stored game that need no replay: where it was played, by whom, and how it ended."""

    id: int
    guild_id: int
    channel_id: int
    kind: str
    ending: str | None
    ended_at: float | None
    length: int  # the number of entries in its log
    players: tuple[Player, ...]
    secret: bytes = field(repr=False)

    @property
    def over(self) -> bool:
        """Return whether the game has ended for good. One that was set aside as unreadable may yet resume."""
        return self.ending in (Phase.FINISHED, Phase.STOPPED, Phase.CLOSED)

    @property
    def origin(self) -> int:
        """Return the id of the game's server, or of its channel if it is a direct game."""
        return self.guild_id or self.channel_id

    def visible_from(self, guild_id: int, channel_id: int) -> bool:
        """Return whether the game was played in this server or this channel."""
        return self.channel_id == channel_id or self.guild_id == guild_id != 0


async def look_up(database: Database, game_id: int) -> Listing | None:
    """Return a game's listing, or None if there is no such game."""
    length = sa.select(sa.func.max(moves.c.sequence) + 1).where(moves.c.game_id == game_id).scalar_subquery()
    game = sa.select(games, sa.func.coalesce(length, 0).label("length")).where(games.c.id == game_id)
    seated = sa.select(players).where(players.c.game_id == game_id).order_by(players.c.number)
    async with database.read() as connection:
        row = (await connection.execute(game)).first()
        if row is None:
            return None
        known = tuple(map(as_player, await connection.execute(seated)))
    return Listing(
        row.id, row.guild_id, row.channel_id, row.kind, row.ending, row.ended_at, row.length, known, bytes(row.secret)
    )
