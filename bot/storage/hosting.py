"""Looks after the database for as long as the bot is hosted. The demo and the benchmark do without this."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.runtime.background import Background
from bot.runtime.config import Settings
from bot.storage.backups import Backups
from bot.storage.engines.address import SqliteAddress, check_disk, parse_address
from bot.storage.engines.connections import create_file, database_at, open_database, patiently
from bot.storage.engines.sqlite_files import require_own_log
from bot.storage.restoring import discard_draft

log = logging.getLogger(__name__)


@asynccontextmanager
async def hosting(settings: Settings) -> AsyncIterator[None]:
    """Refuse a database that would lose games, keep `restore` away from it, and back it up. Raises Fatal.

    Enter it before opening the database, since it has to copy an older one before that is migrated.
    """
    address = parse_address(settings.database_url)
    if warning := check_disk(address, os.environ, chosen=settings.database_chosen):
        log.warning(warning)
    if isinstance(address, SqliteAddress):
        create_file(address)
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(database_at(address))
        await patiently(address, lambda: stack.enter_async_context(database.claim(alone=False)))
        if isinstance(address, SqliteAddress):
            require_own_log(address)
            discard_draft(address)
            if settings.backup_days:
                backups, background = Backups(address, settings.backup_days), Background()
                backups.require_database()
                await (await open_database(address, before_upgrade=backups.before_upgrade)).close()
                stack.push_async_callback(background.close)
                background.spawn("backups", backups.run)
        yield
