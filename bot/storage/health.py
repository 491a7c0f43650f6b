"""Finding out whether a database is usable, without changing it."""

import os

import sqlalchemy as sa

from bot.storage.address import Address, SqliteAddress
from bot.storage.database import Database, StorageError
from bot.storage.games import SET_ASIDE
from bot.storage.opening import database_at, is_current, unusable
from bot.storage.schema import LIVE, games


async def examine(address: Address) -> str:
    """What was found. Raises Fatal."""
    if isinstance(address, SqliteAddress):
        _require_writable(address)
        if not os.path.exists(address.file):  # noqa: PTH110 - unlike Path.exists, it never raises
            return f"{address} will be created at the first start"
    database = database_at(address)
    try:
        if not await is_current(database):
            await _try_creating(database)
            return f"{address} answers, and its tables will be set up at the next start"
        async with database.write() as connection:
            await connection.execute(games.update().where(sa.false()).values(nudged_turn=0))
        counts = (sa.func.count().filter(LIVE), sa.func.count().filter(games.c.ending == SET_ASIDE))
        async with database.read() as connection:
            live, set_aside = (await connection.execute(sa.select(*counts))).one()
    except StorageError as error:
        raise unusable(address, error) from None
    finally:
        await database.close()
    return f"{address} is up to date and writable (live games: {live:,}; set aside: {set_aside:,})"


def _require_writable(address: SqliteAddress) -> None:
    folder = next(parent for parent in address.file.absolute().parents if os.path.exists(parent))  # noqa: PTH110
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise unusable(address, f"{folder} is not a folder that this user can write to")


async def _try_creating(database: Database) -> None:
    """Undone before the transaction ends."""
    probe = sa.Table("trotter_probe", sa.MetaData(), sa.Column("id", sa.Integer))
    async with database.write() as connection:
        savepoint = await connection.begin_nested()
        await connection.run_sync(probe.create)
        await savepoint.rollback()
