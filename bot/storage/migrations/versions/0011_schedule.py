"""A server's home channel and scheduled events."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "homes",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("last_morning", sa.Text(), nullable=False),
        sa.Column("role_id", sa.BigInteger()),
        sa.Column("morning", sa.Boolean(), nullable=False),
        sa.Column("monthly_seasons", sa.Boolean(), nullable=False),
        sa.Column("refused", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "events",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("weekday", sa.Integer()),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("once", sa.Boolean(), nullable=False),
        sa.Column("target", sa.Integer()),
        sa.Column("misses", sa.Integer(), nullable=False),
    )
    op.create_index("events_by_guild", "events", ["guild_id"])
    op.create_table(
        "occurrences",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("event_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("target", sa.Integer()),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("card_at", sa.Double(), nullable=False),
        sa.Column("starts_at", sa.Double(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("channel_id", sa.BigInteger()),
    )
    op.create_index("occurrences_by_guild", "occurrences", ["guild_id"])
    op.create_table(
        "sign_ups",
        sa.Column("occurrence_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("sign_ups_by_user", "sign_ups", ["user_id"])
