"""The daily puzzle."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "daily_puzzles",
        sa.Column("day", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("puzzles", sa.Text(), nullable=False),
    )
    op.create_table(
        "daily_tries",
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("day", sa.Integer(), primary_key=True),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.Column("marks", sa.Text(), nullable=False),
        sa.Column("cost", sa.Double(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("shared_at", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_entrants",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("day", sa.Integer(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id", "day"], ["daily_tries.user_id", "daily_tries.day"], ondelete="CASCADE"),
        sqlite_with_rowid=False,
    )
    op.create_index("daily_entrants_by_user", "daily_entrants", ["user_id", "day"])
