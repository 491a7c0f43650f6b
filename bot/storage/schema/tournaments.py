"""Defines the tables of tournaments. The bracket knows people only by seed, so it stands when one is erased."""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("options", sa.Text, nullable=False),  # JSON
    sa.Column("best_of", sa.Integer, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("closes_at", sa.Double, nullable=False),
    sa.Column("starts_itself", sa.Boolean, nullable=False),
    sa.Column("role_id", sa.BigInteger),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("seeds", sa.Integer, nullable=False),
    sa.Column("milestones", sa.Integer, nullable=False),  # the card moves down when this rises
    sa.Column("ended_at", sa.Double),
    sa.Index("tournaments_by_guild", "guild_id", "ended_at"),
)

LIVE_TOURNAMENT = tournaments.c.ended_at.is_(None)
sa.Index(
    "one_live_tournament_per_channel",
    tournaments.c.channel_id,
    unique=True,
    sqlite_where=LIVE_TOURNAMENT,
    postgresql_where=LIVE_TOURNAMENT,
)


def _tournament_id_column() -> sa.Column[int]:
    key = sa.ForeignKey("tournaments.id", ondelete="CASCADE")
    return sa.Column("tournament_id", sa.BigInteger, key, primary_key=True)


tournament_entrants = sa.Table(
    "tournament_entrants",
    metadata,
    _tournament_id_column(),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("seed", sa.Integer),
    sa.Column("withdrawn", sa.Boolean, nullable=False),
    sa.Column("joined_at", sa.Double, nullable=False),
    sa.Index("tournament_entrants_by_user", "user_id"),
    sqlite_with_rowid=False,
)

tournament_contacts = sa.Table(  # until the sign-up ends: its organiser, and the people whom its card pings
    "tournament_contacts",
    metadata,
    _tournament_id_column(),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("organiser", sa.Boolean, primary_key=True),
    sa.Index("tournament_contacts_by_user", "user_id"),
    sqlite_with_rowid=False,
)

tournament_matches = sa.Table(  # `bot.tables.tournament.Match` explains the columns
    "tournament_matches",
    metadata,
    _tournament_id_column(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("winner", sa.Integer),
    sa.Column("decision", sa.Text),
    sa.Column("thread_id", sa.BigInteger),
    sa.Column("thread_lost", sa.Boolean, nullable=False),
    sa.Column("game_id", sa.BigInteger),
    sa.Column("opens_at", sa.Double, nullable=False),
    sa.Column("ready_check", sa.Boolean, nullable=False),
    sa.Column("top_wins", sa.Integer, nullable=False),
    sa.Column("bottom_wins", sa.Integer, nullable=False),
    sa.Column("voids", sa.Integer, nullable=False),
    sa.Column("trouble", sa.Text),
    sa.Index("tournament_matches_by_thread", "thread_id"),
    sqlite_with_rowid=False,
)
