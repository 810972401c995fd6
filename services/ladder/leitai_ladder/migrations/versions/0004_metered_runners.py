"""Records which clocks each runner supports."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("metered", "metered_only"):
        op.add_column(
            "runners", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
