"""Defines the tables of the keyed hashes that outlast `/forget-me`. Each row is a scope and a hash made for it."""

import sqlalchemy as sa

from bot.storage.schema.base import metadata

hash_key = sa.Table(  # one row, made when it is first needed
    "hash_key",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("secret", sa.Text, nullable=False),
)


def _hashes(name: str, scope: str) -> sa.Table:
    columns = sa.Column(scope, sa.BigInteger, primary_key=True), sa.Column("digest", sa.Text, primary_key=True)
    return sa.Table(name, metadata, *columns, sqlite_with_rowid=False)


forgotten_removals = _hashes("forgotten_removals", "guild_id")  # an organiser took them off this server's boards
forgotten_tries = _hashes("forgotten_tries", "day")  # they have had their try at this day's puzzles
forgotten_seats = _hashes("forgotten_seats", "game_id")  # they may not join this game again
