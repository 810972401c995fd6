"""The registry's database tables. A test checks that the migrations produce this schema."""

import sqlalchemy as sa

metadata = sa.MetaData()

releases = sa.Table(
    "releases",
    metadata,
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

signatures = sa.Table(
    "signatures",
    metadata,
    sa.Column("release_id", sa.Integer, sa.ForeignKey("releases.id"), primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("of_engine", sa.Text, nullable=False),
    sa.Column("of_release", sa.Text, nullable=False),
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("ceilings", sa.JSON, nullable=False),
)

# A game's last row names its active release. Rolling back takes that row away.
activations = sa.Table(
    "activations",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("game", sa.Text, nullable=False, index=True),
    sa.Column("release_id", sa.Integer, sa.ForeignKey("releases.id"), nullable=False),
)
