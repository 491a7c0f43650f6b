"""Jobs that outlive a process, messages that the bot posts by itself, and tables that it opens."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("claimed_until", sa.Double(), nullable=False, server_default="0"),
        sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("revision", sa.Integer(), nullable=False, server_default="0"),
        sqlite_with_rowid=False,
    )
    op.create_index("jobs_by_time", "jobs", ["kind", "due_at"])
    op.execute(
        "INSERT INTO jobs (kind, subject, guild_id, due_at) "
        "SELECT 'review', CAST(id AS TEXT), guild_id, 0 FROM games WHERE awaits_review"
    )
    op.create_table(
        "posts",
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("moving", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("old_message_id", sa.BigInteger()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reserved_channels",
        sa.Column("channel_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
    )
    op.add_column("games", sa.Column("format", sa.Text()))
