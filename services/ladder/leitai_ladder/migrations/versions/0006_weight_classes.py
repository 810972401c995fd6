"""Adds the size of each model, and the entries' ratings within weight classes."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_COUNTS = ("games", "wins", "draws", "losses", "version_games")


def upgrade() -> None:
    op.add_column("versions", sa.Column("model_bytes", _WHOLE))
    op.create_table(
        "class_ratings",
        sa.Column("entry_id", _WHOLE, sa.ForeignKey("entries.id"), primary_key=True),
        sa.Column("weight_class", _WHOLE, primary_key=True),
        *(sa.Column(it, sa.Double(), nullable=False) for it in ("mu", "sigma", "rating")),
        *(sa.Column(it, _WHOLE, nullable=False) for it in _COUNTS),
        sa.Column("repeats", _WHOLE, nullable=False, server_default="0"),
        sa.Column("boards", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("paired_at", sa.Double(), nullable=False),
    )
