"""Adds the games that people play by hand."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for name in ("seat_address", "seat_ticket"):
        op.add_column("jobs", sa.Column(name, sa.Text()))
    op.create_index("ix_jobs_priority", "jobs", ["priority"])
    op.create_table(
        "human_seats",
        sa.Column("match_id", _WHOLE, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("season_id", _WHOLE, sa.ForeignKey("seasons.id"), nullable=False),
        sa.Column("seat", _WHOLE, nullable=False),
        sa.Column("account_id", _WHOLE, sa.ForeignKey("accounts.id"), index=True),
        *(sa.Column(name, _WHOLE, nullable=False) for name in ("rank", "score", "strikes")),
        sa.Column("forfeit", sa.Text(), nullable=False),
        sa.Column("runner", sa.Text(), index=True),
        sa.Column("started_at", sa.Double()),
        sa.Column("renewed_at", sa.Double()),
    )
