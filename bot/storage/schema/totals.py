"""Defines the tables of results and trophies, and of the running totals that standings are read from."""

import sqlalchemy as sa

from bot.storage.schema.base import game_id_column, metadata

results = sa.Table(
    "results",
    metadata,
    game_id_column(),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("player", sa.Integer, nullable=False),
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("user_id", sa.BigInteger),
    sa.Column("ended_at", sa.Double, nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.Column("score", sa.Integer, nullable=False),
    sa.Column("best_turn", sa.Integer, nullable=False),
    sa.Column("rating_before", sa.Double),
    sa.Column("rating_after", sa.Double),
    sa.Column("accuracy", sa.Double),
    sa.Column("choices", sa.Integer, nullable=False),  # how much the accuracy counts in standings: 0 with a coach
    sa.Column("luck", sa.Double),
    sa.Column("went_out", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("season", sa.Integer, nullable=False, server_default="1"),
    sa.Column("counted", sa.Boolean, nullable=False, server_default=sa.true()),  # in the running totals
    sa.Column("vs_people", sa.Boolean, nullable=False, server_default=sa.false()),  # counted for 2 or more people
    sa.Column("lowest_chance", sa.Double),  # of the winner, if the game was played to its end without a coach
    # With `kind` second, SQLite would choose this one to find a player's games, and read the whole server's.
    sa.Index("results_by_time", "guild_id", "ended_at", "kind"),
    sa.Index("results_by_user", "user_id", "guild_id", "ended_at", "kind", "rating_after"),
    sqlite_with_rowid=False,
)

seasons = sa.Table(  # ended seasons only; the current one has no row
    "seasons",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("ended_at", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)

unlisted = sa.Table(  # people who were taken off a server's boards
    "unlisted",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Index("unlisted_by_user", "user_id"),
    sqlite_with_rowid=False,
)

titles = sa.Table(  # as they were announced when their season ended
    "titles",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("season", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("sort", sa.Text, primary_key=True),  # "rating" or "wins"
    sa.Column("figure", sa.Integer, nullable=False),  # that rating, or so many wins
    sa.Index("titles_by_user", "user_id"),
    sqlite_with_rowid=False,
)

feats = sa.Table(
    "feats",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("feat", sa.Text, primary_key=True),
    sa.Column("game_id", sa.BigInteger, nullable=False),  # the first in which they did it
    sa.Index("feats_by_game", "game_id"),
    sa.Index("feats_by_user", "user_id"),
    sqlite_with_rowid=False,
)

tournament_results = sa.Table(
    "tournament_results",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("tournament_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("ended_at", sa.Double, nullable=False),
    sa.Column("won", sa.Boolean, nullable=False),
    sa.Index("tournament_results_by_user", "user_id"),
    sqlite_with_rowid=False,
)

# The rest are running totals, so that standings cost the same however many games have been played.
careers = sa.Table(
    "careers",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("rating", sa.Double),
    sa.Column("streak", sa.Integer, nullable=False),
    sa.Column("best_streak", sa.Integer, nullable=False),
    sa.Column("rarest", sa.Text),
    sa.Column("rarest_chance", sa.Double),
    sa.Column("season", sa.Integer, nullable=False, server_default="1"),  # the rating is valid in this season only
    sqlite_with_rowid=False,
)

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("span", sa.Text, primary_key=True),  # "all", or such as "season 2", "2026-12" or "2026-W52"
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("games", sa.Integer, nullable=False),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("best_turn", sa.Integer, nullable=False),
    sa.Column("rating_gain", sa.Double, nullable=False),
    sa.Column("choices", sa.Integer, nullable=False),
    sa.Column("accuracy_sum", sa.Double, nullable=False),  # of accuracy × choices
    sa.Column("reviews", sa.Integer, nullable=False),
    sa.Column("luck_sum", sa.Double, nullable=False),
    sa.Column("games_vs_people", sa.Integer, nullable=False, server_default="0"),
    sa.Column("wins_vs_people", sa.Integer, nullable=False, server_default="0"),
    sa.Column("rating", sa.Double),  # for a season's span only: the rating after its last rated game
    sqlite_with_rowid=False,
)

computer_tallies = sa.Table(
    "computer_tallies",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("level", sa.Text, primary_key=True),
    sa.Column("games", sa.Integer, nullable=False),  # with a computer of this level at the table
    sa.Column("wins", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

rivalries = sa.Table(
    "rivalries",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("rival_id", sa.BigInteger, primary_key=True),
    sa.Column("games", sa.Integer, nullable=False),
    sa.Column("ahead", sa.Integer, nullable=False),  # games in which the user placed above the rival
    sqlite_with_rowid=False,
)

throws = sa.Table(
    "throws",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("throw", sa.Text, primary_key=True),
    sa.Column("seen", sa.BigInteger, nullable=False),
    sa.Column("expected", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)
