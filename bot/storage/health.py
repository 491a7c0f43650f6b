"""Checks whether a database is usable, without changing it."""

import sqlalchemy as sa

from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.connections import database_at, is_current, require_writable, try_writing, unusable
from bot.storage.engines.database import Database, StorageError
from bot.storage.games import SET_ASIDE
from bot.storage.schema import LIVE, games


async def examine(address: Address) -> str:
    """Check the database, and return a line that describes its state. Raises Fatal if it is unusable."""
    if isinstance(address, SqliteAddress):
        require_writable(address)
        if not address.file.exists():
            return f"{address} will be created at the first start"
    database = database_at(address)
    try:
        if not await is_current(database):
            await _try_creating(database)
            if await _holds_games(database):
                return f"{address} will be upgraded at the next start. Older code cannot then open it, so back up first"
            return f"{address} answers, and its tables will be set up at the next start"
        async with database.write() as connection:
            await try_writing(connection)
        counts = (sa.func.count().filter(LIVE), sa.func.count().filter(games.c.ending == SET_ASIDE))
        async with database.read() as connection:
            live, set_aside = (await connection.execute(sa.select(*counts))).one()
    except StorageError as error:
        raise unusable(address, error) from None
    finally:
        await database.close()
    return f"{address} is up to date and writable (live games: {live:,}; set aside: {set_aside:,})"


async def _holds_games(database: Database) -> bool:
    async with database.read() as connection:
        return await connection.run_sync(lambda bound: sa.inspect(bound).has_table(games.name))


async def _try_creating(database: Database) -> None:
    """Check permission to create tables, by creating one and rolling that back."""
    probe = sa.Table("trotter_probe", sa.MetaData(), sa.Column("id", sa.Integer))
    async with database.write() as connection:
        savepoint = await connection.begin_nested()
        await connection.run_sync(probe.create)
        await savepoint.rollback()
