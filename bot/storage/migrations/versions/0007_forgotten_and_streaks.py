"""The keyed hashes that outlast /forget-me, and what daily streaks need."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "hash_key",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("secret", sa.Text(), nullable=False),
    )
    for table, scope in (("removals", "guild_id"), ("tries", "day"), ("seats", "game_id")):
        op.create_table(
            f"forgotten_{table}",
            sa.Column(scope, sa.BigInteger(), primary_key=True),
            sa.Column("digest", sa.Text(), primary_key=True),
            sqlite_with_rowid=False,
        )
    op.add_column("daily_tries", sa.Column("finished_at", sa.Double()))
    op.create_table(
        "daily_server_days",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("day", sa.Integer(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO daily_server_days (guild_id, day) "
        "SELECT DISTINCT guild_id, day FROM daily_entrants WHERE guild_id IN (SELECT guild_id FROM servers)"
    )
    op.create_table(
        "downtimes",
        sa.Column("began_at", sa.Double(), primary_key=True),
        sa.Column("ended_at", sa.Double(), nullable=False),
    )
