"""Tournaments, with their entrants and matches."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _tournament_id_column() -> sa.Column[int]:
    key = sa.ForeignKey("tournaments.id", ondelete="CASCADE")
    return sa.Column("tournament_id", sa.BigInteger(), key, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("best_of", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("closes_at", sa.Double(), nullable=False),
        sa.Column("starts_itself", sa.Boolean(), nullable=False),
        sa.Column("role_id", sa.BigInteger()),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("seeds", sa.Integer(), nullable=False),
        sa.Column("milestones", sa.Integer(), nullable=False),
        sa.Column("ended_at", sa.Double()),
    )
    op.create_index("tournaments_by_guild", "tournaments", ["guild_id", "ended_at"])
    live = sa.text("ended_at IS NULL")
    op.create_index(
        "one_live_tournament_per_channel",
        "tournaments",
        ["channel_id"],
        unique=True,
        sqlite_where=live,
        postgresql_where=live,
    )
    op.create_table(
        "tournament_entrants",
        _tournament_id_column(),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("seed", sa.Integer()),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("joined_at", sa.Double(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("tournament_entrants_by_user", "tournament_entrants", ["user_id"])
    op.create_table(
        "tournament_contacts",
        _tournament_id_column(),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("organiser", sa.Boolean(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("tournament_contacts_by_user", "tournament_contacts", ["user_id"])
    op.create_table(
        "tournament_matches",
        _tournament_id_column(),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("winner", sa.Integer()),
        sa.Column("decision", sa.Text()),
        sa.Column("thread_id", sa.BigInteger()),
        sa.Column("thread_lost", sa.Boolean(), nullable=False),
        sa.Column("game_id", sa.BigInteger()),
        sa.Column("opens_at", sa.Double(), nullable=False),
        sa.Column("ready_check", sa.Boolean(), nullable=False),
        sa.Column("top_wins", sa.Integer(), nullable=False),
        sa.Column("bottom_wins", sa.Integer(), nullable=False),
        sa.Column("voids", sa.Integer(), nullable=False),
        sa.Column("trouble", sa.Text()),
        sqlite_with_rowid=False,
    )
    op.create_index("tournament_matches_by_thread", "tournament_matches", ["thread_id"])
