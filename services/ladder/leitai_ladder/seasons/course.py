"""A season's course: changing its settings, locking it, and closing it."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_ladder import text
from leitai_ladder.entries.states import withdraw
from leitai_ladder.ladder import Caller, Ladder, fetch, update
from leitai_ladder.seasons.final import start_final
from leitai_ladder.seasons.overview import describe_season, require_state
from leitai_ladder.seasons.settings import cartridge_of, changed, has_come
from leitai_ladder.tables import Row, entries, jobs, seasons, teams


def update_season(
    ladder: Ladder, caller: Caller, request: pb.UpdateSeasonRequest
) -> pb.UpdateSeasonResponse:
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.season_id, "season")
        settings = changed(season.settings, request.settings, cartridge_of(season.cartridge_json))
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
            require_state(season, now, "open it", "upcoming", "open", "locked")
            update(db, seasons, season.id, state=to, settings=_as_if_open(season, now))
        elif to == "locked":
            require_state(season, now, "lock it", "open", "locked")
            update(db, seasons, season.id, state=to)
        elif to == "final":
            require_state(season, now, "start its final", "locked")
            start_final(ladder, db, season, request)
        elif season.state != "closed":
            close(db, season.id)
        return pb.MoveSeasonResponse(season=describe_season(db, season.id, now))


def close(db: sa.Connection, season_id: int) -> None:
    for job in db.execute(jobs.select().filter_by(season_id=season_id)).all():
        withdraw(db, job)
    team_name = sa.select(teams.c.name).where(teams.c.id == entries.c.team_id).scalar_subquery()
    db.execute(entries.update().filter_by(season_id=season_id).values(team_name=team_name))
    update(db, seasons, season_id, state="closed")


def _as_if_open(season: Row, now: float) -> dict[str, object]:
    """Its settings, without the dates that would keep it from being open."""
    settings = dict(season.settings)
    for date, must_have_come in {"opens_at": True, "locks_at": False, "closes_at": False}.items():
        if has_come(season, date, now) != must_have_come:
            settings.pop(date, None)
    return settings
