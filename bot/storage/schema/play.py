"""Defines the tables of games, their players and their logs."""

import sqlalchemy as sa

from bot.storage.schema.base import game_id_column, metadata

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
    sa.Column("nudged_turn", sa.Integer, nullable=False),  # the last turn that got a reminder
    sa.Column("awaits_pad", sa.Boolean, nullable=False),  # the final scorepad has yet to be drawn
    sa.Column("awaits_review", sa.Boolean, nullable=False),  # keeps a repeated review job from counting twice
    sa.Column("pad_moving", sa.Boolean, nullable=False, server_default=sa.false()),  # the scorepad is being reposted
    sa.Column("parent_id", sa.BigInteger),  # the channel of a thread that was opened for games
    sa.Column("language", sa.Text, nullable=False, server_default="en"),  # of its shared messages
    sa.Column("timer_chosen", sa.Boolean, nullable=False, server_default=sa.true()),
    # The first release put the opener's name in a thread's title, and /forget-me has to take it out.
    sa.Column("thread_may_have_name", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("format", sa.Text),  # JSON, for a table that is not in the usual format of its kind
    sa.Column("restored", sa.Boolean, nullable=False, server_default=sa.false()),  # it was live in a restored backup
    sa.Column("series_id", sa.BigInteger),  # of a rematch: the game that its series began with
    sa.Column("series_wins", sa.Text),  # JSON: the wins before this game, by player number
    sa.Index("games_by_guild", "guild_id", "ended_at", "id", "ending", "kind"),  # covers the query of /history
    sa.Index("games_by_channel", "channel_id", "ended_at"),
    sa.Index("games_by_parent", "parent_id", "ended_at"),
)

LIVE = games.c.ended_at.is_(None)
AWAITS_SCOREPAD = games.c.awaits_pad == sa.true()
AWAITS_REVIEW = games.c.awaits_review == sa.true()
sa.Index("one_live_game_per_channel", games.c.channel_id, unique=True, sqlite_where=LIVE, postgresql_where=LIVE)
sa.Index("games_awaiting_pad", games.c.id, sqlite_where=AWAITS_SCOREPAD, postgresql_where=AWAITS_SCOREPAD)
sa.Index("games_awaiting_review", games.c.id, sqlite_where=AWAITS_REVIEW, postgresql_where=AWAITS_REVIEW)


players = sa.Table(
    "players",
    metadata,
    game_id_column(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.BigInteger),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("level", sa.Text),  # a computer's level; NULL for a person
    sa.Index("players_by_user", "user_id"),
    sqlite_with_rowid=False,
)

moves = sa.Table(
    "moves",
    metadata,
    game_id_column(),
    sa.Column("sequence", sa.Integer, primary_key=True),  # being in the key, it stops two writers storing one move
    sa.Column("player", sa.Integer),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)
