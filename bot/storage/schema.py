"""The tables. A change here needs a migration, and docs/privacy.md has to stay true."""

import sqlalchemy as sa

metadata = sa.MetaData()

# Ids are Discord's, times are seconds since 1970, and `kind` is a game's key in the catalog.
servers = sa.Table(
    "servers",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("removed_at", sa.Double),
)

settings = sa.Table(
    "settings",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),  # JSON
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),  # of the interaction that opened it
    sa.Column("guild_id", sa.BigInteger, nullable=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("rules_version", sa.Integer, nullable=False),
    sa.Column("options", sa.Text, nullable=False),  # JSON
    sa.Column("secret", sa.LargeBinary, nullable=False),
    sa.Column("ended_at", sa.Double),
    sa.Column("ending", sa.Text),  # the last phase, or "set aside"
    sa.Column("message_id", sa.BigInteger),  # the scorepad
    sa.Column("nudged_turn", sa.Integer, nullable=False),
    sa.Column("awaits_pad", sa.Boolean, nullable=False),  # the final scorepad has yet to be drawn
    sa.Column("awaits_review", sa.Boolean, nullable=False),
    sa.Column("pad_moving", sa.Boolean, nullable=False, server_default=sa.false()),  # a new one is being posted
    sa.Column("parent_id", sa.BigInteger),  # the channel of a thread that was opened for games
    sa.Index("games_by_guild", "guild_id", "ended_at", "id", "ending", "kind"),  # all that history pages through
    sa.Index("games_by_channel", "channel_id", "ended_at"),
    sa.Index("games_by_parent", "parent_id", "ended_at"),
)

LIVE = games.c.ended_at.is_(None)
AWAITS_PAD = games.c.awaits_pad == sa.true()
AWAITS_REVIEW = games.c.awaits_review == sa.true()
sa.Index("one_live_game_per_channel", games.c.channel_id, unique=True, sqlite_where=LIVE, postgresql_where=LIVE)
sa.Index("games_awaiting_pad", games.c.id, sqlite_where=AWAITS_PAD, postgresql_where=AWAITS_PAD)
sa.Index("games_awaiting_review", games.c.id, sqlite_where=AWAITS_REVIEW, postgresql_where=AWAITS_REVIEW)


def _game_id() -> sa.Column[int]:
    return sa.Column("game_id", sa.BigInteger, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True)


players = sa.Table(
    "players",
    metadata,
    _game_id(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.BigInteger),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("level", sa.Text),  # of a computer
    sa.Index("players_by_user", "user_id"),
    sqlite_with_rowid=False,
)

moves = sa.Table(
    "moves",
    metadata,
    _game_id(),
    sa.Column("sequence", sa.Integer, primary_key=True),  # the key is the guard against a second writer
    sa.Column("player", sa.Integer),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)

results = sa.Table(
    "results",
    metadata,
    _game_id(),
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
    # With `kind` second, SQLite would choose this one to find a player's games, and read the whole server's.
    sa.Index("results_by_time", "guild_id", "ended_at", "kind"),
    sa.Index("results_by_user", "user_id", "guild_id", "ended_at", "kind", "rating_after"),
    sqlite_with_rowid=False,
)

members = sa.Table(
    "members",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),  # as last seen
    sa.Index("members_by_user", "user_id"),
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
    sqlite_with_rowid=False,
)

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("span", sa.Text, primary_key=True),  # "all", a month such as "2026-12" or a week such as "2026-W52"
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("games", sa.Integer, nullable=False),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("best_turn", sa.Integer, nullable=False),
    sa.Column("rating_gain", sa.Double, nullable=False),
    sa.Column("choices", sa.Integer, nullable=False),
    sa.Column("accuracy_sum", sa.Double, nullable=False),  # of accuracy × choices
    sa.Column("reviews", sa.Integer, nullable=False),
    sa.Column("luck_sum", sa.Double, nullable=False),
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
