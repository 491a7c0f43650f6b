"""Defines the tables of servers, their settings and their members."""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

servers = sa.Table(
    "servers",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("removed_at", sa.Double),
)

settings = sa.Table(
    "settings",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),  # JSON
)

members = sa.Table(
    "members",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),  # as last seen
    sa.Index("members_by_user", "user_id"),
    sqlite_with_rowid=False,
)
