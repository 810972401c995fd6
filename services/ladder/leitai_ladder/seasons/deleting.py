"""Deleting a season that nobody has entered."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import tables
from leitai_ladder.files import MatchFiles
from leitai_ladder.ladder import Caller, Ladder, count, fetch
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import boards, entries, matches, pairings, seasons

DELETED_SEASON = "Deleted season"
"""How its line of the admins' log begins, which is all that is left of it."""


def delete_season(
    ladder: Ladder, caller: Caller, request: pb.DeleteSeasonRequest
) -> pb.DeleteSeasonResponse:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        name = settings_of(season).name
        its_entries = sa.select(entries.c.id).filter_by(season_id=season.id)
        if count(db, its_entries.where(entries.c.team_id.is_not(None))):
            message = f"Teams have uploaded to {name}, so it cannot be deleted. Close it instead."
            raise LeitaiError("SEASON_NOT_EMPTY", message)
        stored = db.execute(
            sa.select(matches.c.prefix, boards.c.players)
            .join_from(matches, pairings)
            .join(boards)
            .where(matches.c.season_id == season.id, matches.c.prefix.is_not(None))
        ).all()
        # Rows that refer to others go first.
        for table in reversed(tables.metadata.sorted_tables):
            if "season_id" in table.c:
                db.execute(table.delete().filter_by(season_id=season.id))
            elif "entry_id" in table.c:
                db.execute(table.delete().where(table.c.entry_id.in_(its_entries)))
        db.execute(seasons.delete().filter_by(id=season.id))
        record(ladder, db, caller, f"{DELETED_SEASON} {season.id}, {name}.")
    for prefix, seat_count in stored:
        MatchFiles(ladder.blobs, prefix).delete(seat_count)
    return pb.DeleteSeasonResponse()
