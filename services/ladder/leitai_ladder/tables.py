"""The ladder's tables as they are now. A test holds them equal to the migrations.

Times are seconds since 1970. A `key` is a name without its letter case, to compare and search by.
"""

from pathlib import Path
from typing import Any

import sqlalchemy as sa

MIGRATIONS = Path(__file__).parent / "migrations"
metadata = sa.MetaData()
Row = sa.Row[*tuple[Any, ...]]

# SQLite numbers a key by itself only if it is called INTEGER, which there has 64 bits anyway.
_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _table(name: str, *parts: Any) -> sa.Table:
    """An id is never used twice, since someone may still hold that of a deleted row."""
    key = sa.Column("id", _WHOLE, primary_key=True)
    return sa.Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _column(name: str, kind: Any, default: object = None, **more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, default=default, **more)


def _link(name: str, table: str, *, nullable: bool = False, **more: Any) -> sa.Column[int]:
    return sa.Column(name, _WHOLE, sa.ForeignKey(f"{table}.id"), nullable=nullable, **more)


def _record() -> list[sa.Column[int]]:
    counts = [_column(name, _WHOLE, 0) for name in ("games", "wins", "draws", "losses")]
    return [*counts, _column("repeats", _WHOLE, 0, server_default="0")]


site = _table("site", _column("settings", sa.JSON))

teams = _table(
    "teams",
    _column("name", sa.Text),
    _column("key", sa.Text),
    # A roster named it, so only admins change who is in it.
    _column("fixed", sa.Boolean, False),
    # At a season's final or close, its entries pass to copies of their teams, with its id here.
    _column("frozen_in", _WHOLE, 0),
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
    _link("team_id", "teams", index=True),
    # Higher for those who joined their team later.
    _column("joined", _WHOLE, 0, server_default="0"),
    # By the ids of the teams that it has left: its `joined` there, for if it comes back.
    _column("joined_before", sa.JSON, {}, server_default="{}"),
    # An OpenID Connect provider's issuer and subject.
    sa.Column("identity", sa.Text, index=True, unique=True),
    # Of the site's rules, as it last accepted them.
    _column("rules_digest", sa.Text, "", server_default=""),
    _column("created_at", sa.Double),
)

# The members of a frozen team.
alumni = sa.Table(
    "alumni",
    metadata,
    _link("team_id", "teams", primary_key=True),
    _link("account_id", "accounts", primary_key=True, index=True),
)

credentials = _table(
    "credentials",
    _column("digest", sa.Text, unique=True),
    _column("kind", sa.Text),
    _link("account_id", "accounts", index=True),
    _column("label", sa.Text, ""),
    _column("uses", _WHOLE, 1),
    # Of the kind "return": the team that its account has left, and may go back to.
    sa.Column("former_team_id", _WHOLE),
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
    # Numbers all that changes a rating, results and new versions, so that it can be replayed.
    _column("events", _WHOLE, 0),
    _column("matches", _WHOLE, 0),
    _column("final_matches", _WHOLE, 0),
    _column("final_played", _WHOLE, 0),
    # It has been closed, though it may since have been locked for a final.
    _column("frozen", sa.Boolean, False, server_default=sa.false()),
    _column("created_at", sa.Double),
)

boards = _table(
    "boards",
    _link("season_id", "seasons"),
    _column("name", sa.Text),
    _column("players", _WHOLE),
    _column("rows", _WHOLE),
    _column("cols", _WHOLE),
    _column("state", sa.Text),
    _column("json", sa.Text),
    sa.UniqueConstraint("season_id", "name"),
)

entries = _table(
    "entries",
    _link("season_id", "seasons"),
    _link("team_id", "teams", nullable=True, index=True),
    _column("name", sa.Text),
    _column("key", sa.Text),
    _column("about", sa.Text, ""),
    # "owner" or "admin".
    sa.Column("retired_by", sa.Text),
    # The reason.
    sa.Column("disqualified", sa.Text),
    # The account that it follows from team to team.
    sa.Column("brought_by", _WHOLE),
    # The version that was picked for the final, until it came into a team with a pick of its own.
    sa.Column("former_pick_id", _WHOLE),
    # The number of the active version, or 0.
    _column("version", _WHOLE, 0),
    # Before the allowance for shared boards, which `rating` has.
    _column("mu", sa.Double),
    _column("sigma", sa.Double),
    _column("rating", sa.Double),
    *_record(),
    # By its matches' clusters: how many rated games it has had there.
    _column("boards", sa.JSON, {}, server_default="{}"),
    _column("version_games", _WHOLE, 0),
    _column("paired_at", sa.Double, 0.0),
    sa.UniqueConstraint("season_id", "key"),
)

versions = _table(
    "versions",
    _link("entry_id", "entries"),
    _column("number", _WHOLE),
    _column("state", sa.Text),
    _column("file_name", sa.Text, ""),
    _column("size_bytes", _WHOLE, 0),
    sa.Column("source_digest", sa.Text),
    # Null once the build has been removed.
    sa.Column("built_digest", sa.Text, index=True),
    _column("built_bytes", _WHOLE, 0, server_default="0"),
    sa.Column("built_in", sa.Text),
    _column("code", sa.Text, ""),
    _column("message", sa.Text, ""),
    _column("remedy", sa.Text, ""),
    _column("warnings", sa.JSON, []),
    _column("log", sa.Text, ""),
    sa.Column("trial_match_id", _WHOLE),
    # When it became active, among the season's events.
    sa.Column("event", _WHOLE),
    _column("picked", sa.Boolean, False),
    _column("created_at", sa.Double),
    sa.UniqueConstraint("entry_id", "number"),
)

pairings = _table(
    "pairings",
    _link("season_id", "seasons"),
    _link("board_id", "boards"),
    _column("kind", sa.Text),
    _column("seed", _WHOLE),
    # The season's limits when it was scheduled, so that all its games are alike.
    _column("limits", sa.JSON),
    # As a Match's `replay`.
    _column("replays", sa.Text, "waiting"),
    # Of a challenge: the entry that asked for it.
    sa.Column("challenger_id", _WHOLE, index=True),
    _column("created_at", sa.Double),
    sa.Index("ix_pairings_expiry", "season_id", "kind", "replays", "created_at"),
)

matches = _table(
    "matches",
    _link("pairing_id", "pairings", index=True),
    _link("season_id", "seasons"),
    _column("kind", sa.Text),
    _column("state", sa.Text, "scheduled"),
    sa.Column("event", _WHOLE),
    _column("reason", sa.Text, ""),
    _column("turns", _WHOLE, 0),
    sa.Column("played_at", sa.Double),
    # How the paths of its replay and logs begin, among the blobs.
    sa.Column("prefix", sa.Text),
    # How long its runner had it.
    _column("seconds", sa.Double, 0.0, server_default="0"),
    # The same for games that share their luck. Null in a season that took no account of that.
    sa.Column("cluster", sa.Text),
    # The ids of its versions, in their order.
    sa.Column("lineup", sa.Text),
    # The same for a game that repeats another.
    sa.Column("digest", sa.Text),
    _column("is_repeat", sa.Boolean, False, server_default=sa.false()),
    sa.Index("ix_matches_repeats", "lineup", "is_repeat", "digest"),
    sa.Index("ix_matches_listing", "season_id", "state", "id"),
)

seats = sa.Table(
    "seats",
    metadata,
    _link("match_id", "matches", primary_key=True),
    _column("seat", _WHOLE, primary_key=True),
    _link("entry_id", "entries"),
    _link("version_id", "versions"),
    _column("rank", _WHOLE, 0),
    _column("score", _WHOLE, 0),
    _column("strikes", _WHOLE, 0),
    _column("forfeit", sa.Text, ""),
    _column("starved", _WHOLE, 0, server_default="0"),
    # If it was rated: which of the entry's games it was, and the rating after it.
    sa.Column("game", _WHOLE),
    sa.Column("mu", sa.Double),
    sa.Column("sigma", sa.Double),
    sa.Column("rating_change", sa.Double),
    sa.Index("ix_seats_listing", "entry_id", "match_id"),
    sa.Index("ix_seats_history", "entry_id", "game"),
)

meetings = sa.Table(
    "meetings",
    metadata,
    _link("entry_id", "entries", primary_key=True),
    _link("opponent_id", "entries", primary_key=True),
    *_record(),
    # By its matches' clusters: the wins, draws and losses there.
    _column("boards", sa.JSON, {}, server_default="{}"),
    sa.Index("ix_meetings_most", "entry_id", "games", "opponent_id"),
)

finalists = sa.Table(
    "finalists",
    metadata,
    _link("entry_id", "entries", primary_key=True),
    _link("season_id", "seasons", index=True),
    _link("version_id", "versions"),
    # The rest is 0 until the final has been played to its end.
    *(_column(name, _WHOLE, 0) for name in ("rank", "rank_best", "rank_worst")),
    *(_column(name, sa.Double, 0.0) for name in ("mu", "sigma")),
    *_record(),
)

# A job's row is deleted in the transaction that stores its result, which therefore happens once.
jobs = _table(
    "jobs",
    _link("season_id", "seasons"),
    _column("kind", sa.Text),
    _link("version_id", "versions", nullable=True, index=True),
    _link("match_id", "matches", nullable=True, index=True),
    _column("priority", _WHOLE),
    # As a Job's, or "suspended" for a final's match of an entry that may not play just now.
    _column("state", sa.Text, "queued"),
    # When it may be claimed, when its lease lapses, or when it was set aside.
    _column("due_at", sa.Double),
    sa.Column("lease", sa.Text, unique=True),
    sa.Column("leased_at", sa.Double),
    _column("runner", sa.Text, ""),
    _column("tries", _WHOLE, 0),
    _column("fault", sa.Text, ""),
    _column("created_at", sa.Double),
    sa.Index("ix_jobs_line", "state", "season_id", "priority", "id"),
)

# A row for each seat of each recent try at a match that broke off after its bots had started.
voids = _table(
    "voids",
    _link("season_id", "seasons", index=True),
    _link("match_id", "matches"),
    _link("entry_id", "entries"),
    # Its bot could have been the cause.
    _column("is_suspect", sa.Boolean),
    _column("seconds", sa.Double),
    _column("created_at", sa.Double),
)

announcements = _table("announcements", _column("text", sa.Text), _column("created_at", sa.Double))

# It names accounts by id alone, so that a deleted account leaves no name in it.
admin_log = _table(
    "admin_log",
    _column("admin_id", _WHOLE),
    _column("what", sa.Text),
    sa.Column("account_id", _WHOLE),
    _column("created_at", sa.Double),
)

# The site's forms that are being acted on, or have been.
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
    _column("seen_at", sa.Double),
)
