"""Defines the daily puzzle's tables. A day is counted from 1970, in UTC."""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

daily_puzzles = sa.Table(
    "daily_puzzles",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("puzzles", sa.Text, nullable=False),  # JSON
)

daily_tries = sa.Table(
    "daily_tries",
    metadata,
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("answers", sa.Text, nullable=False),  # a digit for each puzzle: the option that was chosen
    sa.Column("marks", sa.Text, nullable=False),  # a digit for each puzzle: 1 if it was right
    sa.Column("cost", sa.Double, nullable=False),  # the win chance given away
    sa.Column("streak", sa.Integer, nullable=False),  # days in the streak up to this one; 0 until it is finished
    sa.Column("shared_at", sa.Double),
    sa.Column("finished_at", sa.Double),  # None until then, and in the tries of version 1.0
    sqlite_with_rowid=False,
)

daily_entrants = sa.Table(
    "daily_entrants",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.ForeignKeyConstraint(["user_id", "day"], ["daily_tries.user_id", "daily_tries.day"], ondelete="CASCADE"),
    sa.Index("daily_entrants_by_user", "user_id", "day"),
    sqlite_with_rowid=False,
)

daily_server_days = sa.Table(  # the days on which someone was on a server's board
    "daily_server_days",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),
    sqlite_with_rowid=False,
)

downtimes = sa.Table(
    "downtimes",
    metadata,
    sa.Column("began_at", sa.Double, primary_key=True),
    sa.Column("ended_at", sa.Double, nullable=False),
)
