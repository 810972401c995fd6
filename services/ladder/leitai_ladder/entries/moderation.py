"""Lets admins disqualify an entry, reinstate it, or move it to another team."""

from leitai.v1 import entries_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.membership import delete_if_unused, find_team, transfer
from leitai_ladder.context import Caller, Ladder, fetch, update
from leitai_ladder.entries.details import describe_entry
from leitai_ladder.entries.states import withdraw_work
from leitai_ladder.seasons.details import BEFORE_THE_FINAL, require_state, require_unfrozen
from leitai_ladder.seasons.final import update_final
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import entries, seasons, teams

_MAX_REASON_LENGTH = 500


def disqualify_entry(
    ladder: Ladder, caller: Caller, request: pb.DisqualifyEntryRequest
) -> pb.DisqualifyEntryResponse:
    reason = text.line(request.reason, "The reason", _MAX_REASON_LENGTH)
    with ladder.database.writing() as db:
        entry = fetch(db, entries, request.entry_id)
        update(db, entries, entry.id, disqualified=reason)
        update_final(db, entry.season_id)
        withdraw_work(db, entry.id)
        record(ladder, db, caller, f"Disqualified entry {entry.id}, {entry.name}: {reason}")
        return pb.DisqualifyEntryResponse(entry=describe_entry(db, caller, entry.id))


def reinstate_entry(
    ladder: Ladder, caller: Caller, request: pb.ReinstateEntryRequest
) -> pb.ReinstateEntryResponse:
    with ladder.database.writing() as db:
        entry = fetch(db, entries, request.entry_id)
        if entry.disqualified:
            update(db, entries, entry.id, disqualified=None)
            update_final(db, entry.season_id)
            record(ladder, db, caller, f"Reinstated entry {entry.id}, {entry.name}.")
        return pb.ReinstateEntryResponse(entry=describe_entry(db, caller, entry.id))


def move_entry(
    ladder: Ladder, caller: Caller, request: pb.MoveEntryRequest
) -> pb.MoveEntryResponse:
    with ladder.database.writing() as db:
        entry = fetch(db, entries, request.entry_id)
        season = fetch(db, seasons, entry.season_id)
        require_state(season, ladder.now(), "move an entry", *BEFORE_THE_FINAL)
        require_unfrozen(season, "move an entry")
        if not entry.team_id:
            raise LeitaiError("CANNOT_MOVE", "A built-in bot is no team's. Choose another entry.")
        left = fetch(db, teams, entry.team_id)
        if (team := find_team(db, request.team)) is None:
            message = f"There is no team {request.team[:80]!r}. Check its name."
            raise LeitaiError("TEAM_UNKNOWN", message, Blame.MISSING)
        if team.id != left.id:
            transfer(db, entry, team.id, entry.brought_by)
            delete_if_unused(db, left.id)
            moved = f"Moved entry {entry.id}, {entry.name}, from {left.name} to {team.name}."
            record(ladder, db, caller, moved)
        return pb.MoveEntryResponse(entry=describe_entry(db, caller, entry.id))
