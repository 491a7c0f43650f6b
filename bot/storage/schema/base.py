"""Holds what the SQL tables share.

In every table, ids are Discord's, times are seconds since 1970, and `kind` is a game's key in the catalog.
"""

import sqlalchemy as sa

metadata = sa.MetaData()


def game_id_column() -> sa.Column[int]:
    return sa.Column("game_id", sa.BigInteger, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True)
