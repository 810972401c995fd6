"""Adds counts of games by board, the tracking of repeats and voids, and the sizes of builds.

Ratings and head-to-head records of seasons that are not closed come to allow for shared boards.
"""

import math
from collections import Counter, defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_SET_CLUSTERS = """
    UPDATE matches SET "cluster" = CASE
        WHEN (SELECT COUNT(*) FROM boards WHERE boards.season_id = matches.season_id) = 1
        THEN 'seeds ' || CAST(pairing_id % 64 AS TEXT)
        ELSE (SELECT CAST(board_id AS TEXT) FROM pairings WHERE pairings.id = matches.pairing_id)
    END
    WHERE state = 'played' AND season_id IN (SELECT id FROM seasons WHERE state <> 'closed')
"""
_RATED_SEATS = "FROM matches JOIN seats AS own ON own.match_id = matches.id"
_IS_RATED = "matches.event IS NOT NULL AND matches.cluster IS NOT NULL"


def upgrade() -> None:
    for table, name in (
        *(("entries", "repeats"), ("meetings", "repeats"), ("finalists", "repeats")),
        *(("versions", "built_bytes"), ("seats", "starved")),
    ):
        op.add_column(table, sa.Column(name, _WHOLE, nullable=False, server_default="0"))
    for table in ("entries", "meetings"):
        op.add_column(table, sa.Column("boards", sa.JSON(), nullable=False, server_default="{}"))
    for name in ("cluster", "lineup", "digest"):
        op.add_column("matches", sa.Column(name, sa.Text()))
    op.add_column("matches", sa.Column("seconds", sa.Double(), nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("leased_at", sa.Double()))
    op.add_column(
        "matches", sa.Column("is_repeat", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index("ix_matches_repeats", "matches", ["lineup", "is_repeat", "digest"])
    op.create_index("ix_versions_built_digest", "versions", ["built_digest"])
    op.create_table(
        "voids",
        sa.Column("id", _WHOLE, primary_key=True),
        sa.Column("season_id", _WHOLE, sa.ForeignKey("seasons.id"), nullable=False, index=True),
        sa.Column("match_id", _WHOLE, sa.ForeignKey("matches.id"), nullable=False),
        sa.Column("entry_id", _WHOLE, sa.ForeignKey("entries.id"), nullable=False),
        sa.Column("is_suspect", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.execute(_SET_CLUSTERS)
    _count_entries_boards(op.get_bind())
    _count_meetings_boards(op.get_bind())


def _count_entries_boards(db: sa.Connection) -> None:
    boards: dict[int, Counter[str]] = defaultdict(Counter)
    query = f"SELECT entry_id, cluster, COUNT(*) {_RATED_SEATS} WHERE {_IS_RATED} GROUP BY 1, 2"
    for entry_id, cluster, games in db.execute(sa.text(query)):
        boards[entry_id][cluster] = games
    figures = (sa.column(name, sa.Double) for name in ("mu", "sigma", "rating"))
    entries = sa.table("entries", sa.column("id"), *figures, sa.column("boards", sa.JSON))
    for entry_id, mu, sigma in db.execute(sa.select(*entries.c["id", "mu", "sigma"])).all():
        if games := boards.get(entry_id):
            shared = sum(each * (each - 1) for each in games.values()) / games.total() ** 2
            doubt = math.sqrt(sigma**2 + shared * ((25 / 3) ** 2 - sigma**2))
            rating = 25 + (mu - 25) / (1 + 2 * shared) - 3 * doubt
            db.execute(entries.update().filter_by(id=entry_id).values(boards=games, rating=rating))


def _count_meetings_boards(db: sa.Connection) -> None:
    counts = (f"SUM(CASE WHEN own.rank {sign} other.rank THEN 1 ELSE 0 END)" for sign in "<=>")
    query = f"""
        SELECT own.entry_id, other.entry_id, cluster, {", ".join(counts)} {_RATED_SEATS}
        JOIN seats AS other ON other.match_id = matches.id AND other.seat <> own.seat
        WHERE {_IS_RATED} GROUP BY 1, 2, 3
    """
    boards: dict[tuple[int, int], dict[str, list[int]]] = defaultdict(dict)
    for entry_id, opponent_id, cluster, *record in db.execute(sa.text(query)):
        boards[entry_id, opponent_id][cluster] = record
    keys = (sa.column(name, _WHOLE) for name in ("entry_id", "opponent_id"))
    meetings = sa.table("meetings", *keys, sa.column("boards", sa.JSON))
    for (entry_id, opponent_id), records in boards.items():
        met = meetings.update().filter_by(entry_id=entry_id, opponent_id=opponent_id)
        db.execute(met.values(boards=records))
