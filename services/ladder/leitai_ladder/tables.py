"""The ladder's database schema. A test checks that the migrations produce it.

Times are Unix timestamps. A `key` column holds a name without its case, to compare and search by.
"""

from pathlib import Path
from typing import Any

import sqlalchemy as sa

MIGRATIONS = Path(__file__).parent / "migrations"
metadata = sa.MetaData()
Row = sa.Row[*tuple[Any, ...]]

# SQLite auto-increments only a key of type INTEGER, which has 64 bits there anyway.
_INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _table(name: str, *parts: Any) -> sa.Table:
    """Define a table whose ids are never reused, since a client may hold a deleted row's id."""
    key = sa.Column("id", _INTEGER, primary_key=True)
    return sa.Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _column(name: str, kind: Any, default: object = None, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, default=default, **options)


def _foreign_key(
    name: str, table: str, *, nullable: bool = False, **options: Any
) -> sa.Column[int]:
    return sa.Column(name, _INTEGER, sa.ForeignKey(f"{table}.id"), nullable=nullable, **options)


def _record_columns() -> list[sa.Column[int]]:
    counts = [_column(name, _INTEGER, 0) for name in ("games", "wins", "draws", "losses")]
    return [*counts, _column("repeats", _INTEGER, 0, server_default="0")]


def _rating_columns() -> list[sa.Column[Any]]:
    """Return the columns of an `EntryStats`, and when the scheduler last paired it."""
    return [
        # The raw estimate. Only `rating` is corrected for games that share a board.
        _column("mu", sa.Double),
        _column("sigma", sa.Double),
        _column("rating", sa.Double),
        *_record_columns(),
        # The number of its rated games in each cluster (see `matches.cluster`).
        _column("boards", sa.JSON, {}, server_default="{}"),
        _column("version_games", _INTEGER, 0),
        _column("paired_at", sa.Double, 0.0),
    ]


site = _table("site", _column("settings", sa.JSON))

teams = _table(
    "teams",
    _column("name", sa.Text),
    _column("key", sa.Text),
    # Set by a roster import: only admins can change the team's members.
    _column("fixed", sa.Boolean, False),
    # At a season's final or close, its entries pass to frozen copies of their teams. A copy has the
    # season's id here, and a live team has 0.
    _column("frozen_in", _INTEGER, 0),
    sa.UniqueConstraint("key", "frozen_in"),
)

accounts = _table(
    "accounts",
    _column("name", sa.Text),
    _column("key", sa.Text, unique=True),
    _column("full_name", sa.Text, ""),
    _column("full_key", sa.Text, ""),
    sa.Column("password_hash", sa.Text),
    _column("admin", sa.Boolean, False),
    _column("disabled", sa.Boolean, False),
    _foreign_key("team_id", "teams", index=True),
    # Higher for those who joined their team later.
    _column("joined", _INTEGER, 0, server_default="0"),
    # Its `joined` in each team that it has left, by team id, restored if it goes back.
    _column("joined_before", sa.JSON, {}, server_default="{}"),
    # An OpenID Connect provider's issuer and subject.
    sa.Column("identity", sa.Text, index=True, unique=True),
    # The digest of the site's rules that it last accepted.
    _column("rules_digest", sa.Text, "", server_default=""),
    _column("created_at", sa.Double),
)

# The members of a frozen team.
alumni = sa.Table(
    "alumni",
    metadata,
    _foreign_key("team_id", "teams", primary_key=True),
    _foreign_key("account_id", "accounts", primary_key=True, index=True),
)

credentials = _table(
    "credentials",
    _column("digest", sa.Text, unique=True),
    _column("kind", sa.Text),
    _foreign_key("account_id", "accounts", index=True),
    _column("label", sa.Text, ""),
    _column("uses", _INTEGER, 1),
    # For the kind "return": the team that the account has left, and may go back to.
    sa.Column("former_team_id", _INTEGER),
    _column("created_at", sa.Double),
    sa.Column("expires_at", sa.Double, index=True),
)

seasons = _table(
    "seasons",
    _column("game", sa.Text),
    _column("release_digest", sa.Text),
    _column("engine_digest", sa.Text),
    _column("cartridge_json", sa.Text),
    _column("state", sa.Text),
    _column("settings", sa.JSON),
    # A counter that orders results and new versions, so that ratings can be rebuilt.
    _column("events", _INTEGER, 0),
    _column("matches", _INTEGER, 0),
    _column("final_matches", _INTEGER, 0),
    _column("final_played", _INTEGER, 0),
    # The season has been closed, though it may since have been locked for a final.
    _column("frozen", sa.Boolean, False, server_default=sa.false()),
    _column("created_at", sa.Double),
)

boards = _table(
    "boards",
    _foreign_key("season_id", "seasons"),
    _column("name", sa.Text),
    _column("players", _INTEGER),
    _column("rows", _INTEGER),
    _column("cols", _INTEGER),
    _column("state", sa.Text),
    _column("json", sa.Text),
    sa.UniqueConstraint("season_id", "name"),
)

entries = _table(
    "entries",
    _foreign_key("season_id", "seasons"),
    _foreign_key("team_id", "teams", nullable=True, index=True),
    _column("name", sa.Text),
    _column("key", sa.Text),
    _column("about", sa.Text, ""),
    # "owner" or "admin".
    sa.Column("retired_by", sa.Text),
    # The reason for disqualification, or null.
    sa.Column("disqualified", sa.Text),
    # The account that the entry follows from team to team.
    sa.Column("brought_by", _INTEGER),
    # Its pick for the final, set aside when it moved to a team that had a pick already.
    sa.Column("former_pick_id", _INTEGER),
    # The number of the active version, or 0.
    _column("version", _INTEGER, 0),
    *_rating_columns(),
    sa.UniqueConstraint("season_id", "key"),
)

class_ratings = sa.Table(
    "class_ratings",
    metadata,
    _foreign_key("entry_id", "entries", primary_key=True),
    # The class's limit, in bytes.
    _column("weight_class", _INTEGER, primary_key=True),
    *_rating_columns(),
)

versions = _table(
    "versions",
    _foreign_key("entry_id", "entries"),
    _column("number", _INTEGER),
    _column("state", sa.Text),
    _column("file_name", sa.Text, ""),
    _column("size_bytes", _INTEGER, 0),
    # The size of a model's two files, unpacked. Null for any other bot.
    sa.Column("model_bytes", _INTEGER),
    sa.Column("source_digest", sa.Text),
    # Null once the build has been removed.
    sa.Column("built_digest", sa.Text, index=True),
    _column("built_bytes", _INTEGER, 0, server_default="0"),
    sa.Column("built_in", sa.Text),
    _column("code", sa.Text, ""),
    _column("message", sa.Text, ""),
    _column("remedy", sa.Text, ""),
    _column("warnings", sa.JSON, []),
    _column("log", sa.Text, ""),
    sa.Column("trial_match_id", _INTEGER),
    # The season's event number at which it became active.
    sa.Column("event", _INTEGER),
    _column("picked", sa.Boolean, False),
    _column("created_at", sa.Double),
    sa.UniqueConstraint("entry_id", "number"),
)

pairings = _table(
    "pairings",
    _foreign_key("season_id", "seasons"),
    _foreign_key("board_id", "boards"),
    _column("kind", sa.Text),
    _column("seed", _INTEGER),
    # The season's limits when it was scheduled, so that all its games are alike.
    _column("limits", sa.JSON),
    # Whether its replays are available, with the values of `Match.replay` in the protos.
    _column("replays", sa.Text, "waiting"),
    # For a challenge: the entry that asked for it.
    sa.Column("challenger_id", _INTEGER, index=True),
    _column("created_at", sa.Double),
    sa.Index("ix_pairings_expiry", "season_id", "kind", "replays", "created_at"),
)

matches = _table(
    "matches",
    _foreign_key("pairing_id", "pairings", index=True),
    _foreign_key("season_id", "seasons"),
    _column("kind", sa.Text),
    _column("state", sa.Text, "scheduled"),
    sa.Column("event", _INTEGER),
    _column("reason", sa.Text, ""),
    _column("turns", _INTEGER, 0),
    sa.Column("played_at", sa.Double),
    # The path prefix of its replay and logs in the blob store.
    sa.Column("prefix", sa.Text),
    # How long its runner had it.
    _column("seconds", sa.Double, 0.0, server_default="0"),
    # Equal for games that share their luck, such as a board. Null for some older matches.
    sa.Column("cluster", sa.Text),
    # The ids of its versions, sorted.
    sa.Column("lineup", sa.Text),
    # A digest of the play, equal for a game that repeats another.
    sa.Column("digest", sa.Text),
    _column("is_repeat", sa.Boolean, False, server_default=sa.false()),
    sa.Index("ix_matches_repeats", "lineup", "is_repeat", "digest"),
    sa.Index("ix_matches_listing", "season_id", "state", "id"),
)

seats = sa.Table(
    "seats",
    metadata,
    _foreign_key("match_id", "matches", primary_key=True),
    _column("seat", _INTEGER, primary_key=True),
    _foreign_key("entry_id", "entries"),
    _foreign_key("version_id", "versions"),
    _column("rank", _INTEGER, 0),
    _column("score", _INTEGER, 0),
    _column("strikes", _INTEGER, 0),
    _column("forfeit", sa.Text, ""),
    _column("starved", _INTEGER, 0, server_default="0"),
    # If it was rated: which of the entry's games it was, and the rating after it.
    sa.Column("game", _INTEGER),
    sa.Column("mu", sa.Double),
    sa.Column("sigma", sa.Double),
    sa.Column("rating_change", sa.Double),
    sa.Index("ix_seats_listing", "entry_id", "match_id"),
    sa.Index("ix_seats_history", "entry_id", "game"),
)

# The person's seat in a match of the kind "human". It has no row in `seats`, which are entries'.
human_seats = sa.Table(
    "human_seats",
    metadata,
    _foreign_key("match_id", "matches", primary_key=True),
    _foreign_key("season_id", "seasons"),
    _column("seat", _INTEGER),
    # Null once the account is deleted.
    _foreign_key("account_id", "accounts", nullable=True, index=True),
    *(_column(name, _INTEGER, 0) for name in ("rank", "score", "strikes")),
    _column("forfeit", sa.Text, ""),
    # The runner that took the match, when it did, and when it last renewed its lease.
    sa.Column("runner", sa.Text, index=True),
    sa.Column("started_at", sa.Double),
    sa.Column("renewed_at", sa.Double),
)

meetings = sa.Table(
    "meetings",
    metadata,
    _foreign_key("entry_id", "entries", primary_key=True),
    _foreign_key("opponent_id", "entries", primary_key=True),
    *_record_columns(),
    # The wins, draws and losses in each cluster (see `matches.cluster`).
    _column("boards", sa.JSON, {}, server_default="{}"),
    sa.Index("ix_meetings_most", "entry_id", "games", "opponent_id"),
)

finalists = sa.Table(
    "finalists",
    metadata,
    _foreign_key("entry_id", "entries", primary_key=True),
    _foreign_key("season_id", "seasons", index=True),
    _foreign_key("version_id", "versions"),
    # The rest is 0 until the final has been played to its end.
    *(_column(name, _INTEGER, 0) for name in ("rank", "rank_best", "rank_worst")),
    *(_column(name, sa.Double, 0.0) for name in ("mu", "sigma")),
    *_record_columns(),
)

# A job is deleted in the transaction that stores its result, so the result is stored only once.
jobs = _table(
    "jobs",
    _foreign_key("season_id", "seasons"),
    _column("kind", sa.Text),
    _foreign_key("version_id", "versions", nullable=True, index=True),
    _foreign_key("match_id", "matches", nullable=True, index=True),
    _column("priority", _INTEGER, index=True),
    # A `Job.state`, or "suspended" for a final's match with an entry that may not play just now.
    _column("state", sa.Text, "queued"),
    # When it may be claimed, when its lease lapses, or when it was set aside.
    _column("due_at", sa.Double),
    sa.Column("lease", sa.Text, unique=True),
    sa.Column("leased_at", sa.Double),
    _column("runner", sa.Text, ""),
    _column("tries", _INTEGER, 0),
    _column("fault", sa.Text, ""),
    # Where the match's person can join it, once its runner has opened it.
    sa.Column("seat_address", sa.Text),
    sa.Column("seat_ticket", sa.Text),
    _column("created_at", sa.Double),
    sa.Index("ix_jobs_line", "state", "season_id", "priority", "id"),
)

# Recent tries at a match that failed after its bots had started, with a row for each seat.
voids = _table(
    "voids",
    _foreign_key("season_id", "seasons", index=True),
    _foreign_key("match_id", "matches"),
    _foreign_key("entry_id", "entries"),
    # Whether this seat's bot could have caused the failure.
    _column("is_suspect", sa.Boolean),
    _column("seconds", sa.Double),
    _column("created_at", sa.Double),
)

announcements = _table("announcements", _column("text", sa.Text), _column("created_at", sa.Double))

# The log names accounts by id alone, so that a deleted account leaves no name in it.
admin_log = _table(
    "admin_log",
    _column("admin_id", _INTEGER),
    _column("what", sa.Text),
    sa.Column("account_id", _INTEGER),
    _column("created_at", sa.Double),
)

# Idempotency keys of the site's forms, with their encrypted responses.
forms = sa.Table(
    "forms",
    metadata,
    _column("key", sa.Text, primary_key=True),
    _column("state", sa.Text),
    sa.Column("answer", sa.LargeBinary),
    _column("changed_at", sa.Double, index=True),
)

runners = sa.Table(
    "runners",
    metadata,
    _column("name", sa.Text, primary_key=True),
    _column("runtimes", sa.JSON),
    # As in its last claim.
    _column("metered", sa.Boolean, False, server_default=sa.false()),
    _column("metered_only", sa.Boolean, False, server_default=sa.false()),
    _column("seen_at", sa.Double),
)
