"""A season's course: changing its settings, locking it, and closing it."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.entries.builds import rebuild_missing
from leitai_ladder.entries.states import withdraw
from leitai_ladder.ladder import Caller, Ladder, count, fetch, update
from leitai_ladder.people.membership import freeze_teams
from leitai_ladder.seasons.final import start_final
from leitai_ladder.seasons.final_table import store_final_table
from leitai_ladder.seasons.overview import (
    BEFORE_THE_FINAL,
    IS_RANKED,
    describe_season,
    may_play_final,
    require_state,
    require_unfrozen,
)
from leitai_ladder.seasons.settings import (
    cartridge_of,
    changed,
    has_come,
    listed,
    require_known_options,
    settings_of,
)
from leitai_ladder.site.admin_log import differences, record
from leitai_ladder.tables import Row, entries, finalists, jobs, runners, seasons
from leitai_ladder.work.scheduling import IS_PLAYING

_AT_ANY_TIME = {"name", "about", "keep_replays_days"}
_MOVED = {"open": "Opened", "locked": "Locked", "final": "Started the final of", "closed": "Closed"}
_NO_ACCOUNT = "Its team had no enabled account when the final ended."


def update_season(
    ladder: Ladder, caller: Caller, request: pb.UpdateSeasonRequest
) -> pb.UpdateSeasonResponse:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        cartridge = cartridge_of(season.cartridge_json)
        settings = changed(season.settings, request.settings, cartridge, ladder.now())
        require_known_options(request.settings, season.cartridge_json)
        if settings.get("runtimes") != season.settings.get("runtimes"):
            _require_offered(db, listed(settings["runtimes"]))
        update(db, seasons, season.id, settings=settings)
        described = describe_season(db, season.id, ladder.now())
        before, after = _values(settings_of(season)), _values(described.settings)
        _require_effect(
            season, {it for it in before | after if before.get(it) != after.get(it)}, after
        )
        if changes := differences(before, after):
            record(ladder, db, caller, f"Changed season {season.id}'s {changes}.")
        return pb.UpdateSeasonResponse(season=described)


def move_season(
    ladder: Ladder, caller: Caller, request: pb.MoveSeasonRequest
) -> pb.MoveSeasonResponse:
    to, now = text.one_of(request.state, "A season's state", _MOVED), ladder.now()
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        if to == "open":
            require_state(season, now, "open it", *BEFORE_THE_FINAL)
            require_unfrozen(season, "take uploads")
            update(db, seasons, season.id, state=to, settings=_as_if_open(season, now))
        elif to == "locked" and may_play_final(db, season):
            _lock_for_a_final(db, season, now)
        elif to == "locked":
            require_state(season, now, "lock it", "open", "locked")
            update(db, seasons, season.id, state=to)
        elif to == "final":
            require_state(season, now, "start its final", "locked")
            start_final(ladder, db, season, request)
        elif season.state != "closed":
            close(db, season)
        record(ladder, db, caller, f"{_MOVED[to]} season {season.id}.")
        return pb.MoveSeasonResponse(season=describe_season(db, season.id, now))


def close(db: sa.Connection, season: Row) -> None:
    """If its final has been played, that gets its table."""
    is_whole = season.state == "final" and is_final_over(db, season)
    for job in db.execute(jobs.select().filter_by(season_id=season.id)).all():
        withdraw(db, job)
    if is_whole:
        its_finalists = sa.select(finalists.c.entry_id).filter_by(season_id=season.id)
        absent = entries.update().where(entries.c.id.in_(its_finalists), IS_RANKED, ~IS_PLAYING)
        db.execute(absent.values(disqualified=_NO_ACCOUNT))
        store_final_table(db, season.id)
    freeze_teams(db, season.id)
    # A withdrawn match counts as over, which would make a final that is cut short look finished.
    played = season.final_matches if is_whole else season.final_played
    update(db, seasons, season.id, state="closed", frozen=True, final_played=played)


def is_final_over(db: sa.Connection, season: Row) -> bool:
    """Only suspended matches are left of it."""
    left = count(db, jobs.select().filter_by(state="suspended", season_id=season.id))
    return bool(season.final_played + left >= season.final_matches)


def _lock_for_a_final(db: sa.Connection, season: Row, now: float) -> None:
    """Of a closed season. An earlier final keeps its table until the new one starts."""
    settings = {name: it for name, it in season.settings.items() if name != "closes_at"}
    update(db, seasons, season.id, state="locked", settings=settings)
    rebuild_missing(db, now)


def _as_if_open(season: Row, now: float) -> dict[str, object]:
    """Its settings, without the dates that would keep it from being open."""
    settings = dict(season.settings)
    for date, must_have_come in {"opens_at": True, "locks_at": False, "closes_at": False}.items():
        if has_come(season, date, now) != must_have_come:
            settings.pop(date, None)
    return settings


def _values(settings: pb.SeasonSettings) -> dict[str, object]:
    return {field.name: value for field, value in settings.ListFields()}


def _require_effect(season: Row, names: set[str], settings: dict[str, object]) -> None:
    """`names` are the settings that are changed."""
    if (season.state == "final" or season.frozen) and (late := names - _AT_ANY_TIME):
        why = "its final has begun" if season.state == "final" else "it has closed"
        raise LeitaiError(
            "BAD_SETTING", f"{min(late)} cannot change now: {why}. Leave it as it is."
        )
    dates = [each for each in ("opens_at", "locks_at") if each in names and settings[each]]
    if season.state == "locked" and dates:
        message = f"{dates[0]} would do nothing: the season was locked by hand. Open it first."
        raise LeitaiError("BAD_SETTING", message)


def _require_offered(db: sa.Connection, runtimes: list[str]) -> None:
    offered = {name for each in db.scalars(sa.select(runners.c.runtimes)) for name in each}
    if offered and (missing := set(runtimes) - offered):
        message = (
            f"No runner has the runtime {min(missing)}. They have: {', '.join(sorted(offered))}."
        )
        raise LeitaiError("BAD_SETTING", message)
