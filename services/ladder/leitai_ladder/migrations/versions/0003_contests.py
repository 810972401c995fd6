"""Adds entry ownership, disqualifications, challenges, OIDC identities and the site's tables."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# Who brought an entry into a larger team was not recorded, so it stays the whole team's.
_SET_BROUGHT_BY = """
    UPDATE entries SET brought_by = (
        SELECT CASE WHEN COUNT(*) = 1 THEN MIN(accounts.id) END
        FROM accounts WHERE accounts.team_id = entries.team_id
    )
"""
# Nor was the order of joining. Only a team that is still named after a member shows its founder.
_SET_JOINED = """
    UPDATE accounts SET joined = 1 WHERE NOT EXISTS (
        SELECT 1 FROM teams WHERE teams.id = accounts.team_id
        AND SUBSTR(accounts.key || '@', 1, LENGTH(teams.key) + 1) = teams.key || '@'
    )
"""


def upgrade() -> None:
    for table, column in (
        ("accounts", sa.Column("joined", _WHOLE, nullable=False, server_default="0")),
        ("accounts", sa.Column("joined_before", sa.JSON(), nullable=False, server_default="{}")),
        ("accounts", sa.Column("identity", sa.Text())),
        ("accounts", sa.Column("rules_digest", sa.Text(), nullable=False, server_default="")),
        ("credentials", sa.Column("former_team_id", _WHOLE)),
        ("seasons", sa.Column("frozen", sa.Boolean(), nullable=False, server_default=sa.false())),
        ("entries", sa.Column("disqualified", sa.Text())),
        ("entries", sa.Column("brought_by", _WHOLE)),
        ("entries", sa.Column("former_pick_id", _WHOLE)),
        ("pairings", sa.Column("challenger_id", _WHOLE)),
    ):
        op.add_column(table, column)
    op.create_index("ix_accounts_identity", "accounts", ["identity"], unique=True)
    op.create_index("ix_pairings_challenger_id", "pairings", ["challenger_id"])
    op.create_table(
        "announcements",
        sa.Column("id", _WHOLE, primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "admin_log",
        sa.Column("id", _WHOLE, primary_key=True),
        sa.Column("admin_id", _WHOLE, nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("account_id", _WHOLE),
        sa.Column("created_at", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "forms",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("answer", sa.LargeBinary()),
        sa.Column("changed_at", sa.Double(), nullable=False, index=True),
    )
    op.execute(_SET_BROUGHT_BY)
    op.execute(_SET_JOINED)
    op.execute("UPDATE seasons SET frozen = (state = 'closed')")
