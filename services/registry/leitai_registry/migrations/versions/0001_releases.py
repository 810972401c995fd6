"""Creates the tables of releases, their signatures, and each game's ceilings and activations."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "releases",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("engine_digest", sa.Text, nullable=False, index=True),
        sa.Column("files", sa.JSON, nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("quarantine_code", sa.Text),
        sa.Column("quarantine_reason", sa.Text),
    )
    op.create_table(
        "signatures",
        sa.Column("release_id", sa.Integer, sa.ForeignKey("releases.id"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("of_engine", sa.Text, nullable=False),
        sa.Column("of_release", sa.Text, nullable=False),
    )
    op.create_table(
        "games",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("ceilings", sa.JSON, nullable=False),
    )
    op.create_table(
        "activations",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("game", sa.Text, nullable=False, index=True),
        sa.Column("release_id", sa.Integer, sa.ForeignKey("releases.id"), nullable=False),
    )
