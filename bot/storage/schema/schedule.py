"""Defines the tables of a server's home channel and its scheduled events."""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

homes = sa.Table(
    "homes",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("zone", sa.Text, nullable=False),  # an IANA name
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("last_morning", sa.Text, nullable=False),  # a local date, such as "2027-01-31"
    sa.Column("role_id", sa.BigInteger),
    sa.Column("morning", sa.Boolean, nullable=False),
    sa.Column("monthly_seasons", sa.Boolean, nullable=False),
    sa.Column("refused", sa.Boolean, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),  # of the interaction that added it
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("weekday", sa.Integer),  # Monday is 0, and NULL is every day
    sa.Column("at", sa.Text, nullable=False),  # local time, such as "20:30"
    sa.Column("once", sa.Boolean, nullable=False),
    sa.Column("target", sa.Integer),
    sa.Column("misses", sa.Integer, nullable=False),
    sa.Index("events_by_guild", "guild_id"),
)

occurrences = sa.Table(
    "occurrences",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("event_id", sa.BigInteger, nullable=False),  # the event may have been removed
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("target", sa.Integer),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("card_at", sa.Double, nullable=False),
    sa.Column("starts_at", sa.Double, nullable=False),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("channel_id", sa.BigInteger),
    sa.Index("occurrences_by_guild", "guild_id"),
)

sign_ups = sa.Table(
    "sign_ups",
    metadata,
    sa.Column("occurrence_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Index("sign_ups_by_user", "user_id"),
    sqlite_with_rowid=False,
)
