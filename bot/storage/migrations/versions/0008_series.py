"""Series of rematches."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("games", sa.Column("series_id", sa.BigInteger()))
    op.add_column("games", sa.Column("series_wins", sa.Text()))
