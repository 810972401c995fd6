"""A season's course: changing its settings, locking it, and closing it."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.entries.states import withdraw
from leitai_ladder.ladder import Caller, Ladder, fetch, update
from leitai_ladder.people.teams import freeze_teams
from leitai_ladder.seasons.final import start_final
from leitai_ladder.seasons.overview import BEFORE_THE_FINAL, describe_season, require_state
from leitai_ladder.seasons.settings import cartridge_of, changed, has_come, listed
from leitai_ladder.tables import Row, jobs, runners, seasons


def update_season(
    ladder: Ladder, caller: Caller, request: pb.UpdateSeasonRequest
) -> pb.UpdateSeasonResponse:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        cartridge = cartridge_of(season.cartridge_json)
        settings = changed(season.settings, request.settings, cartridge, ladder.now())
        if settings.get("runtimes") != season.settings.get("runtimes"):
            _require_offered(db, listed(settings["runtimes"]))
        update(db, seasons, season.id, settings=settings)
        return pb.UpdateSeasonResponse(season=describe_season(db, season.id, ladder.now()))


def move_season(
    ladder: Ladder, caller: Caller, request: pb.MoveSeasonRequest
) -> pb.MoveSeasonResponse:
    to = text.one_of(request.state, "A season's state", ("open", "locked", "final", "closed"))
    now = ladder.now()
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        if to == "open":
            require_state(season, now, "open it", *BEFORE_THE_FINAL)
            update(db, seasons, season.id, state=to, settings=_as_if_open(season, now))
        elif to == "locked":
            require_state(season, now, "lock it", "open", "locked")
            update(db, seasons, season.id, state=to)
        elif to == "final":
            require_state(season, now, "start its final", "locked")
            start_final(ladder, db, season, request)
        elif season.state != "closed":
            close(db, season)
        return pb.MoveSeasonResponse(season=describe_season(db, season.id, now))


def close(db: sa.Connection, season: Row) -> None:
    for job in db.execute(jobs.select().filter_by(season_id=season.id)).all():
        withdraw(db, job)
    freeze_teams(db, season.id)
    # A withdrawn match counts as over, which would make a final that is cut short look finished.
    update(db, seasons, season.id, state="closed", final_played=season.final_played)


def _as_if_open(season: Row, now: float) -> dict[str, object]:
    """Its settings, without the dates that would keep it from being open."""
    settings = dict(season.settings)
    for date, must_have_come in {"opens_at": True, "locks_at": False, "closes_at": False}.items():
        if has_come(season, date, now) != must_have_come:
            settings.pop(date, None)
    return settings


def _require_offered(db: sa.Connection, runtimes: list[str]) -> None:
    offered = {name for each in db.scalars(sa.select(runners.c.runtimes)) for name in each}
    if offered and (missing := set(runtimes) - offered):
        message = (
            f"No runner has the runtime {min(missing)}. They have: {', '.join(sorted(offered))}."
        )
        raise LeitaiError("BAD_SETTING", message)
