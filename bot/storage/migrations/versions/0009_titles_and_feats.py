"""Titles, feats, tournament results, and each winner's lowest win chance.

The leaders of the seasons that have ended get their titles.
"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _change_the_schema()
    award_earlier_titles()


def award_earlier_titles() -> None:
    _award("rating", "round(rating)")
    _award("wins", "wins_vs_people")


def _change_the_schema() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CLOSE ALL")  # in the same upgrade, 0003 leaves a cursor on `results`, which would bar altering it
    op.add_column("results", sa.Column("lowest_chance", sa.Double()))
    op.create_table(
        "titles",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("season", sa.Integer(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("sort", sa.Text(), primary_key=True),
        sa.Column("figure", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feats",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("feat", sa.Text(), primary_key=True),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("feats_by_game", "feats", ["game_id"])
    op.create_table(
        "tournament_results",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("tournament_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("ended_at", sa.Double(), nullable=False),
        sa.Column("won", sa.Boolean(), nullable=False),
        sqlite_with_rowid=False,
    )
    for table in ("titles", "feats", "tournament_results"):
        op.create_index(f"{table}_by_user", table, ["user_id"])


def _award(sort: str, figure: str) -> None:
    op.execute(f"""
        INSERT INTO titles (guild_id, user_id, season, kind, sort, figure)
        SELECT guild_id, user_id, number, kind, '{sort}', figure
        FROM (
            SELECT tallies.guild_id, user_id, number, kind, wins_vs_people, CAST({figure} AS INTEGER) AS figure,
                rank() OVER (PARTITION BY tallies.guild_id, number, kind ORDER BY {figure} DESC) AS place
            FROM seasons JOIN tallies
                ON tallies.guild_id = seasons.guild_id AND span = 'season ' || CAST(number AS TEXT)
            WHERE {figure} IS NOT NULL AND NOT EXISTS (
                SELECT 1 FROM unlisted WHERE guild_id = tallies.guild_id AND user_id = tallies.user_id
            )
        ) AS ranked
        WHERE place = 1 AND wins_vs_people > 0
    """)
