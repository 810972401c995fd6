"""Changes a season's settings and state (open, locked, final, closed), and deletes a season."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.season_settings import ALWAYS_EDITABLE
from leitai_ladder import tables, text
from leitai_ladder.accounts.membership import freeze_teams
from leitai_ladder.context import Caller, Ladder, count, fetch, update
from leitai_ladder.entries.builds import rebuild_missing
from leitai_ladder.entries.states import withdraw
from leitai_ladder.files import MatchFiles, stored_match_files
from leitai_ladder.seasons import details
from leitai_ladder.seasons.final import start_final, store_final_table
from leitai_ladder.seasons.rating_rebuild import rebuild_class_ratings
from leitai_ladder.seasons.settings import (
    bad_setting,
    date_has_passed,
    listed,
    merge_settings,
    settings_of,
)
from leitai_ladder.site.admin_log import describe_changes, record
from leitai_ladder.tables import Row, entries, finalists, jobs, matches, runners, seasons
from leitai_ladder.work.enqueue import IS_PLAYING

_LOG_VERBS = {
    "open": "Opened",
    "locked": "Locked",
    "final": "Started the final of",
    "closed": "Closed",
}
_NO_ACCOUNT = "Its team had no enabled account when the final ended."
DELETED_SEASON = "Deleted season"
"""The prefix of a deletion's line in the admin log, which is the season's only trace."""


def update_season(
    ladder: Ladder, caller: Caller, request: pb.UpdateSeasonRequest
) -> pb.UpdateSeasonResponse:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id)
        now = ladder.now()
        settings = merge_settings(season.settings, request.settings, season.cartridge_json, now)
        if settings.get("runtimes") != season.settings.get("runtimes"):
            _require_runtimes_available(db, listed(settings.get("runtimes", "")))
        update(db, seasons, season.id, settings=settings)
        updated = fetch(db, seasons, season.id)
        before, after = _values(settings_of(season)), _values(settings_of(updated))
        changed = {name for name in before | after if before.get(name) != after.get(name)}
        _require_changeable(season, changed, after)
        if "metered" in changed:
            _change_clock(db, season)
        if "weight_classes" in changed:
            rebuild_class_ratings(db, updated)
        if changes := describe_changes(before, after):
            record(ladder, db, caller, f"Changed season {season.id}'s {changes}.")
        return pb.UpdateSeasonResponse(season=details.describe_season(db, season.id, now))


def move_season(
    ladder: Ladder, caller: Caller, request: pb.MoveSeasonRequest
) -> pb.MoveSeasonResponse:
    to, now = text.one_of(request.state, "A season's state", _LOG_VERBS), ladder.now()
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id)
        if to == "open":
            details.require_state(season, now, "open it", *details.BEFORE_THE_FINAL)
            details.require_unfrozen(season, "take uploads")
            update(db, seasons, season.id, state=to, settings=_settings_for_reopening(season, now))
        elif to == "locked" and details.may_play_final(db, season):
            _lock_for_a_final(db, season, now)
        elif to == "locked":
            details.require_state(season, now, "lock it", "open", "locked")
            update(db, seasons, season.id, state=to)
        elif to == "final":
            details.require_state(season, now, "start its final", "locked")
            start_final(ladder, db, season, request)
        elif season.state != "closed":
            close(db, season)
        record(ladder, db, caller, f"{_LOG_VERBS[to]} season {season.id}.")
        return pb.MoveSeasonResponse(season=details.describe_season(db, season.id, now))


def close(db: sa.Connection, season: Row) -> None:
    """Close a season, cancel its jobs, and store its final's table if the final was completed."""
    is_complete = season.state == "final" and is_final_over(db, season)
    _withdraw_jobs(db, season)
    if is_complete:
        its_finalists = sa.select(finalists.c.entry_id).filter_by(season_id=season.id)
        is_absent = entries.c.id.in_(its_finalists) & details.IS_RANKED & ~IS_PLAYING
        db.execute(entries.update().where(is_absent).values(disqualified=_NO_ACCOUNT))
        store_final_table(db, season.id)
    freeze_teams(db, season.id)
    # A withdrawn match counts as over, which would make a final that is cut short look finished.
    played = season.final_matches if is_complete else season.final_played
    update(db, seasons, season.id, state="closed", frozen=True, final_played=played)


def is_final_over(db: sa.Connection, season: Row) -> bool:
    """Return whether every match of the final is either over or suspended."""
    left = count(db, jobs.select().filter_by(state="suspended", season_id=season.id))
    return bool(season.final_played + left >= season.final_matches)


def _withdraw_jobs(db: sa.Connection, season: Row) -> None:
    for job in db.execute(jobs.select().filter_by(season_id=season.id)).all():
        withdraw(db, job)


def _change_clock(db: sa.Connection, season: Row) -> None:
    """Drop the anchors' unplayed matches, which were scheduled for the other clock."""
    if details.has_uploads(db, season.id):
        raise bad_setting(
            "metered cannot change now: teams have uploaded bots, and a bot is admitted for one "
            "clock only. Make a new season with the other clock."
        )
    _withdraw_jobs(db, season)


def _lock_for_a_final(db: sa.Connection, season: Row, now: float) -> None:
    """Lock a closed season for a new final. An earlier final keeps its table until that starts."""
    settings = {name: it for name, it in season.settings.items() if name != "closes_at"}
    update(db, seasons, season.id, state="locked", settings=settings)
    rebuild_missing(db, now)


def _settings_for_reopening(season: Row, now: float) -> dict[str, object]:
    """Return the season's settings without the dates that would keep it from being open."""
    settings = dict(season.settings)
    for date, must_have_passed in {"opens_at": True, "locks_at": False, "closes_at": False}.items():
        if date_has_passed(season, date, now) != must_have_passed:
            settings.pop(date, None)
    return settings


def _values(settings: pb.SeasonSettings) -> dict[str, object]:
    return {field.name: value for field, value in settings.ListFields()}


def _require_changeable(season: Row, names: set[str], settings: dict[str, object]) -> None:
    """Refuse a change to the settings in `names` if it comes too late, or would do nothing."""
    if (season.state == "final" or season.frozen) and (late := names - ALWAYS_EDITABLE):
        why = "its final has begun" if season.state == "final" else "it has closed"
        raise bad_setting(f"{min(late)} cannot change now: {why}. Leave it as it is.")
    dates = [each for each in ("opens_at", "locks_at") if each in names and settings[each]]
    if season.state == "locked" and dates:
        why = "the season was locked by hand"
        raise bad_setting(f"{dates[0]} would do nothing: {why}. Open it first.")


def _require_runtimes_available(db: sa.Connection, runtimes: list[str]) -> None:
    offered = {name for each in db.scalars(sa.select(runners.c.runtimes)) for name in each}
    if offered and (missing := set(runtimes) - offered):
        choices = ", ".join(sorted(offered))
        raise bad_setting(f"No runner has the runtime {min(missing)}. They have: {choices}.")


def delete_season(ladder: Ladder, caller: Caller, request: pb.DeleteSeasonRequest) -> None:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id)
        name = settings_of(season).name
        its_entries = sa.select(entries.c.id).filter_by(season_id=season.id)
        if details.has_uploads(db, season.id):
            message = f"Teams have uploaded to {name}, so it cannot be deleted. Close it instead."
            raise LeitaiError("SEASON_NOT_EMPTY", message)
        stored = stored_match_files(db, matches.c.season_id == season.id)
        # Delete in reverse dependency order, to satisfy the foreign keys.
        for table in reversed(tables.metadata.sorted_tables):
            if "season_id" in table.c:
                db.execute(table.delete().filter_by(season_id=season.id))
            elif "entry_id" in table.c:
                db.execute(table.delete().where(table.c.entry_id.in_(its_entries)))
        db.execute(seasons.delete().filter_by(id=season.id))
        record(ladder, db, caller, f"{DELETED_SEASON} {season.id}, {name}.")
    for prefix, seat_count in stored:
        MatchFiles(ladder.blobs, prefix).delete(seat_count)
