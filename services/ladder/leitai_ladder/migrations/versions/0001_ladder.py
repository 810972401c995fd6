"""Creates the tables of accounts, seasons, entries, matches and the job queue."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "runners",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("runtimes", sa.JSON(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "seasons",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("release_digest", sa.Text(), nullable=False),
        sa.Column("engine_digest", sa.Text(), nullable=False),
        sa.Column("cartridge_json", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("events", _WHOLE, nullable=False),
        sa.Column("matches", _WHOLE, nullable=False),
        sa.Column("final_matches", _WHOLE, nullable=False),
        sa.Column("final_played", _WHOLE, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "site",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "teams",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fixed", sa.Boolean(), nullable=False),
        sa.Column("frozen_in", _WHOLE, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key", "frozen_in"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "accounts",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("full_name", sa.Text(), nullable=False),
        sa.Column("full_key", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("admin", sa.Boolean(), nullable=False),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.Column("team_id", _WHOLE, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["team_id"],
            ["teams.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_accounts_team_id"), "accounts", ["team_id"], unique=False)
    op.create_table(
        "boards",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("players", _WHOLE, nullable=False),
        sa.Column("rows", _WHOLE, nullable=False),
        sa.Column("cols", _WHOLE, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("json", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("season_id", "name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entries",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("team_id", _WHOLE, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("retired_by", sa.Text(), nullable=True),
        sa.Column("version", _WHOLE, nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("games", _WHOLE, nullable=False),
        sa.Column("wins", _WHOLE, nullable=False),
        sa.Column("draws", _WHOLE, nullable=False),
        sa.Column("losses", _WHOLE, nullable=False),
        sa.Column("version_games", _WHOLE, nullable=False),
        sa.Column("paired_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.ForeignKeyConstraint(
            ["team_id"],
            ["teams.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("season_id", "key"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_entries_team_id"), "entries", ["team_id"], unique=False)
    op.create_table(
        "alumni",
        sa.Column("team_id", _WHOLE, nullable=False),
        sa.Column("account_id", _WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["accounts.id"],
        ),
        sa.ForeignKeyConstraint(
            ["team_id"],
            ["teams.id"],
        ),
        sa.PrimaryKeyConstraint("team_id", "account_id"),
    )
    op.create_index(op.f("ix_alumni_account_id"), "alumni", ["account_id"], unique=False)
    op.create_table(
        "credentials",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("account_id", _WHOLE, nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("uses", _WHOLE, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["accounts.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_credentials_account_id"), "credentials", ["account_id"], unique=False)
    op.create_index(op.f("ix_credentials_expires_at"), "credentials", ["expires_at"], unique=False)
    op.create_table(
        "meetings",
        sa.Column("entry_id", _WHOLE, nullable=False),
        sa.Column("opponent_id", _WHOLE, nullable=False),
        sa.Column("games", _WHOLE, nullable=False),
        sa.Column("wins", _WHOLE, nullable=False),
        sa.Column("draws", _WHOLE, nullable=False),
        sa.Column("losses", _WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["entries.id"],
        ),
        sa.ForeignKeyConstraint(
            ["opponent_id"],
            ["entries.id"],
        ),
        sa.PrimaryKeyConstraint("entry_id", "opponent_id"),
    )
    op.create_index(
        "ix_meetings_most", "meetings", ["entry_id", "games", "opponent_id"], unique=False
    )
    op.create_table(
        "pairings",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("board_id", _WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("seed", _WHOLE, nullable=False),
        sa.Column("limits", sa.JSON(), nullable=False),
        sa.Column("replays", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"],
            ["boards.id"],
        ),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_pairings_expiry",
        "pairings",
        ["season_id", "kind", "replays", "created_at"],
        unique=False,
    )
    op.create_table(
        "versions",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("entry_id", _WHOLE, nullable=False),
        sa.Column("number", _WHOLE, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("file_name", sa.Text(), nullable=False),
        sa.Column("size_bytes", _WHOLE, nullable=False),
        sa.Column("source_digest", sa.Text(), nullable=True),
        sa.Column("built_digest", sa.Text(), nullable=True),
        sa.Column("built_in", sa.Text(), nullable=True),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("remedy", sa.Text(), nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("log", sa.Text(), nullable=False),
        sa.Column("trial_match_id", _WHOLE, nullable=True),
        sa.Column("event", _WHOLE, nullable=True),
        sa.Column("picked", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["entries.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("entry_id", "number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "finalists",
        sa.Column("entry_id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("version_id", _WHOLE, nullable=False),
        sa.Column("rank", _WHOLE, nullable=False),
        sa.Column("rank_best", _WHOLE, nullable=False),
        sa.Column("rank_worst", _WHOLE, nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("games", _WHOLE, nullable=False),
        sa.Column("wins", _WHOLE, nullable=False),
        sa.Column("draws", _WHOLE, nullable=False),
        sa.Column("losses", _WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["entries.id"],
        ),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["versions.id"],
        ),
        sa.PrimaryKeyConstraint("entry_id"),
    )
    op.create_index(op.f("ix_finalists_season_id"), "finalists", ["season_id"], unique=False)
    op.create_table(
        "matches",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("pairing_id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("event", _WHOLE, nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("turns", _WHOLE, nullable=False),
        sa.Column("played_at", sa.Double(), nullable=True),
        sa.Column("prefix", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["pairing_id"],
            ["pairings.id"],
        ),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_matches_listing", "matches", ["season_id", "state", "id"], unique=False)
    op.create_index(op.f("ix_matches_pairing_id"), "matches", ["pairing_id"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("id", _WHOLE, nullable=False),
        sa.Column("season_id", _WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("version_id", _WHOLE, nullable=True),
        sa.Column("match_id", _WHOLE, nullable=True),
        sa.Column("priority", _WHOLE, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("runner", sa.Text(), nullable=False),
        sa.Column("tries", _WHOLE, nullable=False),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"],
            ["matches.id"],
        ),
        sa.ForeignKeyConstraint(
            ["season_id"],
            ["seasons.id"],
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["versions.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lease"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_line", "jobs", ["state", "season_id", "priority", "id"], unique=False)
    op.create_index(op.f("ix_jobs_match_id"), "jobs", ["match_id"], unique=False)
    op.create_index(op.f("ix_jobs_version_id"), "jobs", ["version_id"], unique=False)
    op.create_table(
        "seats",
        sa.Column("match_id", _WHOLE, nullable=False),
        sa.Column("seat", _WHOLE, nullable=False),
        sa.Column("entry_id", _WHOLE, nullable=False),
        sa.Column("version_id", _WHOLE, nullable=False),
        sa.Column("rank", _WHOLE, nullable=False),
        sa.Column("score", _WHOLE, nullable=False),
        sa.Column("strikes", _WHOLE, nullable=False),
        sa.Column("forfeit", sa.Text(), nullable=False),
        sa.Column("game", _WHOLE, nullable=True),
        sa.Column("mu", sa.Double(), nullable=True),
        sa.Column("sigma", sa.Double(), nullable=True),
        sa.Column("rating_change", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["entries.id"],
        ),
        sa.ForeignKeyConstraint(
            ["match_id"],
            ["matches.id"],
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["versions.id"],
        ),
        sa.PrimaryKeyConstraint("match_id", "seat"),
    )
    op.create_index("ix_seats_history", "seats", ["entry_id", "game"], unique=False)
    op.create_index("ix_seats_listing", "seats", ["entry_id", "match_id"], unique=False)
