"""Defines the tables of work that outlives a process: jobs that fall due, and messages that the bot posts by itself.

Neither holds a name or a user id, so `/forget-me` has nothing to erase here.
"""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),  # names its handler
    sa.Column("subject", sa.Text, primary_key=True),  # what it is about, such as a game's id
    sa.Column("guild_id", sa.BigInteger, nullable=False),  # the process with this server's shard runs it
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("claimed_until", sa.Double, nullable=False, server_default="0"),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),  # runs begun since one last succeeded
    sa.Column("revision", sa.Integer, nullable=False, server_default="0"),  # counts how often it was scheduled again
    sa.Index("jobs_by_time", "kind", "due_at"),
    sqlite_with_rowid=False,
)

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),  # names the function that draws it
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("message_id", sa.BigInteger),  # None until it has been posted
    sa.Column("moving", sa.Boolean, nullable=False, server_default=sa.false()),  # it is to be posted anew
    sa.Column("old_message_id", sa.BigInteger),  # left behind by a move, and still to be deleted
    sqlite_with_rowid=False,
)

reserved_channels = sa.Table(  # those in which only the bot may open a table
    "reserved_channels",
    metadata,
    sa.Column("channel_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
)
