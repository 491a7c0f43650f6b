"""A game's language, and whether its timer was asked for."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("games", sa.Column("language", sa.Text(), nullable=False, server_default="en"))
    op.add_column("games", sa.Column("timer_chosen", sa.Boolean(), nullable=False, server_default=sa.true()))
