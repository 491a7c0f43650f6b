"""Games that were live in a backup that has been restored."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("games", sa.Column("restored", sa.Boolean(), nullable=False, server_default=sa.false()))
