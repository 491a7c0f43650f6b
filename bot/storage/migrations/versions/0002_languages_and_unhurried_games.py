"""A game's language, whether its timer was asked for, and whether its thread's title may name someone."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("games", sa.Column("language", sa.Text(), nullable=False, server_default="en"))
    op.add_column("games", sa.Column("timer_chosen", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("games", sa.Column("thread_may_have_name", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE games SET thread_may_have_name = true WHERE parent_id IS NOT NULL")
