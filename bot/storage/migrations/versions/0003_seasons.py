"""Seasons, people taken off the boards, and wins against people and against each computer.

Everything so far becomes season 1. No stored result or rating changes.
"""

from collections import Counter
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_SEATS = "results AS seat JOIN players ON players.game_id = seat.game_id AND players.number = seat.player"
_TOTALS = (
    "games, wins, best_turn, rating_gain, choices, accuracy_sum, reviews, luck_sum, games_vs_people, wins_vs_people"
)


def upgrade() -> None:
    _change_the_schema()
    _find_games_between_people()
    _count_games_between_people()
    _count_games_against_computers()
    _file_under_the_first_season()


def _change_the_schema() -> None:
    op.add_column("results", sa.Column("season", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("results", sa.Column("counted", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("results", sa.Column("vs_people", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("careers", sa.Column("season", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("tallies", sa.Column("games_vs_people", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("tallies", sa.Column("wins_vs_people", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("tallies", sa.Column("rating", sa.Double()))
    op.create_table(
        "seasons",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("ended_at", sa.Double(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "unlisted",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("unlisted_by_user", "unlisted", ["user_id"])
    op.create_table(
        "computer_tallies",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("level", sa.Text(), primary_key=True),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )


def _find_games_between_people() -> None:
    """A person is known by having no level, since one who was forgotten has no id."""
    op.execute(f"""
        UPDATE results SET vs_people = TRUE
        WHERE game_id IN (
            SELECT seat.game_id FROM {_SEATS} WHERE players.level IS NULL GROUP BY seat.game_id HAVING count(*) > 1
        ) AND EXISTS (
            SELECT 1 FROM players WHERE game_id = results.game_id AND number = results.player AND level IS NULL
        )
    """)


def _count_games_between_people() -> None:
    """In Python, because the engines have no common way to name a week."""
    connection = op.get_bind()
    games: Counter[tuple[int, str, str, int]] = Counter()
    wins = games.copy()
    played = "SELECT guild_id, kind, user_id, ended_at, place FROM results WHERE vs_people AND user_id IS NOT NULL"
    with connection.execute(sa.text(played).execution_options(yield_per=10_000)) as rows:
        for guild_id, kind, user_id, ended_at, place in rows:
            for span in datetime.fromtimestamp(ended_at, UTC).strftime("all %Y-%m %G-W%V").split():
                games[guild_id, kind, span, user_id] += 1
                wins[guild_id, kind, span, user_id] += place == 1
    update = sa.text("""
        UPDATE tallies SET games_vs_people = :games, wins_vs_people = :wins
        WHERE guild_id = :guild_id AND kind = :kind AND span = :span AND user_id = :user_id
    """)
    names = ("guild_id", "kind", "span", "user_id", "games", "wins")
    if games:
        connection.execute(update, [dict(zip(names, (*key, games[key], wins[key]), strict=True)) for key in games])


def _count_games_against_computers() -> None:
    op.execute(f"""
        INSERT INTO computer_tallies (guild_id, kind, user_id, level, games, wins)
        SELECT guild_id, kind, user_id, level, count(*), count(*) FILTER (WHERE place = 1)
        FROM results JOIN (
            SELECT DISTINCT seat.game_id, players.level FROM {_SEATS} WHERE players.level IS NOT NULL
        ) AS computers ON computers.game_id = results.game_id
        WHERE user_id IS NOT NULL
        GROUP BY guild_id, kind, user_id, level
    """)


def _file_under_the_first_season() -> None:
    op.execute(f"""
        INSERT INTO tallies (guild_id, kind, user_id, span, rating, {_TOTALS})
        SELECT guild_id, kind, user_id, 'season 1', careers.rating, {_TOTALS}
        FROM tallies JOIN careers USING (guild_id, kind, user_id)
        WHERE span = 'all'
    """)
