"""Databases that releases wrote: v1.db is a backup with schema 0001, and v4.db a database in use with schema 0004."""

import shutil
from pathlib import Path

import sqlalchemy as sa

from bot.storage.engines.connections import upgrade
from bot.storage.transfer import copy_rows
from tests.support.database_contents import unmigrated

FOLDER = Path(__file__).parents[1] / "fixtures" / "databases"
V1, V4 = FOLDER / "v1.db", FOLDER / "v4.db"


async def place_v4(url):
    """Fill an empty database of either engine with v4.db's rows, in that schema."""
    if not url.startswith("postgres"):
        shutil.copyfile(V4, url.removeprefix("sqlite:///"))
        return
    async with (
        unmigrated(shutil.copyfile(V4, "v4.db")) as source,
        unmigrated(url) as target,
        source.snapshot() as reader,
        target.migration() as writer,
    ):
        await writer.run_sync(upgrade, "0004")
        await reader.run_sync((schema := sa.MetaData()).reflect)
        await copy_rows(reader, writer, lambda _share: None, schema)


async def stored_rows(url, like=None):
    """Every row by table, whatever the schema. With `like`, an earlier answer, only the columns that it has."""
    found, schema = {}, sa.MetaData()
    async with unmigrated(url) as database, database.snapshot() as connection:
        await connection.run_sync(schema.reflect)
        for name in set(like or schema.tables) - {"alembic_version"}:
            columns = sorted(like[name][0] if like and like[name] else schema.tables[name].c.keys())
            rows = await connection.execute(sa.select(*(schema.tables[name].c[column] for column in columns)))
            found[name] = sorted(map(dict, rows.mappings()), key=repr)
    return found
