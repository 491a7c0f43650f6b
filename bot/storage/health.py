"""Checks whether a database is usable, whole and backed up, without changing it."""

import sqlalchemy as sa

from bot.storage.backups import Backups
from bot.storage.engines.address import Address, SqliteAddress
from bot.storage.engines.connections import database_at, is_current, require_writable, try_writing, unusable
from bot.storage.engines.database import Database, StorageError
from bot.storage.engines.sqlite_files import check_file, require_own_log
from bot.storage.games import SET_ASIDE
from bot.storage.schema import LIVE, games
from bot.storage.standings.periods import DAY_SECONDS

OVERDUE_SECONDS = DAY_SECONDS + 3600


async def examine(address: Address, backup_days: int = 0) -> str:
    """Check the database, and return a line that describes its state. Raises Fatal if the bot could not use it."""
    if isinstance(address, SqliteAddress):
        require_writable(address)
        if backup_days:
            Backups(address, backup_days).require_database()
        if not address.file.exists():
            return f"{address} will be created at the first start"
        require_own_log(address)
    try:
        if isinstance(address, SqliteAddress):
            await check_file(address.file)
        async with database_at(address) as database:
            return await _describe(database)
    except StorageError as error:
        raise unusable(address, error) from None


def examine_backups(address: Address, days: int, now: float) -> tuple[str, str]:
    """Return a verdict on the database's backups, as `doctor` prints them, and what was found."""
    if not isinstance(address, SqliteAddress):
        return "note", (
            "with PostgreSQL these are your job, and the bot makes none. Switch on your provider's, "
            "and run `backup FILE` before each upgrade."
        )
    if not days:
        return "note", "off, since BACKUP_DAYS is 0. Copies that were made earlier stay until you delete them."
    backups = Backups(address, days)
    folder, latest = backups.folder.path, backups.folder.latest()
    if address.file.exists() and (obstacle := backups.obstacle()):
        return "FAIL", f"none can be made: {obstacle}. Games go on, but an upgrade will not start until that is fixed."
    if latest is None:
        return "ok", f"the bot will make one a day in {folder}, and keep each for {days} day{'s' * (days > 1)}"
    if now - latest.made_at > OVERDUE_SECONDS:
        return "warn", f"the latest, {latest.file}, is over a day old. If the bot is running, its log says why."
    return "ok", f"the latest is {latest.file}"


async def _describe(database: Database) -> str:
    address = database.address
    if not await is_current(database):
        await _try_creating(database)
        if await _holds_games(database):
            advice = "" if isinstance(address, SqliteAddress) else ", so back up first"
            return f"{address} will be upgraded at the next start. Older code cannot then open it{advice}"
        return f"{address} answers, and its tables will be set up at the next start"
    async with database.write() as connection:
        await try_writing(connection)
    counts = (sa.func.count().filter(LIVE), sa.func.count().filter(games.c.ending == SET_ASIDE))
    async with database.read() as connection:
        live, set_aside = (await connection.execute(sa.select(*counts))).one()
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
