"""Lists and describes entries and versions, with rating histories and head-to-head records.

No query here grows with the number of matches.
"""

import math

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_core.models.weight_classes import class_name, class_of
from leitai_core.rating.records import HeadToHead, Verdict, verdicts
from leitai_ladder.accounts.membership import team_ids_of
from leitai_ladder.accounts.profiles import members_of
from leitai_ladder.context import Caller, Ladder, count, fetch, page, timestamp, unknown
from leitai_ladder.entries.states import HAS_PLAYED
from leitai_ladder.runners import seasons_without_runner, shown_state
from leitai_ladder.seasons.details import IS_RANKED, describe_season
from leitai_ladder.seasons.settings import classes_of
from leitai_ladder.seasons.standings import (
    TEAM_NAME,
    class_tables,
    final_standings,
    ladder_table,
    standing_in,
)
from leitai_ladder.tables import (
    Row,
    entries,
    jobs,
    matches,
    meetings,
    seasons,
    seats,
    teams,
    versions,
)
from leitai_ladder.work.enqueue import INTAKE
from leitai_ladder.work.results import meeting_of

_MAX_VERSIONS = 50
_HISTORY_POINTS = 60
_MAX_OPPONENTS = 20
_OWNER_FIELDS = (
    *("file_name", "size_bytes", "code", "message", "remedy", "warnings"),
    *("trial_match_id", "picked", "model_bytes"),
)


def describe_version(version: Row, season: Row, *, owned: bool) -> pb.Version:
    limit = class_of(version.model_bytes, classes_of(season))
    return pb.Version(
        id=version.id,
        entry_id=version.entry_id,
        number=version.number,
        state=version.state,
        created_at=timestamp(version.created_at),
        weight_class=class_name(limit) if limit else "",
        **{name: getattr(version, name) for name in _OWNER_FIELDS if owned},
    )


def describe_entry(db: sa.Connection, caller: Caller, entry_id: int) -> pb.Entry:
    query = sa.select(entries, TEAM_NAME).outerjoin(teams).where(entries.c.id == entry_id)
    if (entry := db.execute(query).first()) is None:
        raise unknown("entry", entry_id)
    owned, season = caller.owns(entry.team_id), fetch(db, seasons, entry.season_id)
    shown = (
        sa.select(*(column for column in versions.c if column is not versions.c.log))
        .filter_by(entry_id=entry.id)
        .where(sa.true() if owned else versions.c.state.in_(HAS_PLAYED))
        .order_by((versions.c.picked | (versions.c.state == "active")).desc())
        .order_by(versions.c.number.desc())
        .limit(_MAX_VERSIONS)
    )
    newest_first = sorted(db.execute(shown), key=lambda version: -version.number)
    members = members_of(db, [entry.team_id])[entry.team_id] if owned else []
    return pb.Entry(
        id=entry.id,
        season_id=entry.season_id,
        name=entry.name,
        about=entry.about,
        team_id=entry.team_id,
        team=entry.team,
        anchor=entry.team_id is None,
        retired=entry.retired_by is not None,
        disqualified=entry.disqualified,
        owned=owned,
        members=[pb.Member(account_id=each.id, name=each.name) for each in members],
        brought_by=(owned and entry.brought_by) or 0,
        standing=standing_in(db, ladder_table(season), entry.id),
        class_standing=standing_in(db, class_tables(season), entry.id),
        versions=[describe_version(each, season, owned=owned) for each in newest_first],
    )


def list_entries(
    ladder: Ladder, caller: Caller, request: pb.ListEntriesRequest
) -> pb.ListEntriesResponse:
    if request.every_team or request.account_id:
        caller.require_admin()
    query = sa.select(entries.c.id).where(entries.c.team_id.is_not(None))
    query = query.order_by(entries.c.id.desc())
    if request.season_id:
        query = query.filter_by(season_id=request.season_id)
    if not request.every_team:
        its_teams = team_ids_of(request.account_id or caller.account_id)
        query = query.where(entries.c.team_id.in_(its_teams))
    with ladder.database.reading() as db:
        ids = db.scalars(page(query, request) if request.every_team else query).all()
        found = [describe_entry(db, caller, each) for each in ids]
        return pb.ListEntriesResponse(entries=found, total=count(db, query))


def get_entry(ladder: Ladder, caller: Caller, request: pb.GetEntryRequest) -> pb.GetEntryResponse:
    with ladder.database.reading() as db:
        entry = describe_entry(db, caller, request.entry_id)
        return pb.GetEntryResponse(
            entry=entry,
            season=describe_season(db, entry.season_id, ladder.now()),
            history=_history(db, entry.id),
            head_to_head=_head_to_head(db, entry.id),
            final=standing_in(db, final_standings(entry.season_id), entry.id),
        )


def get_version(
    ladder: Ladder, caller: Caller, request: pb.GetVersionRequest
) -> pb.GetVersionResponse:
    with ladder.database.reading() as db:
        version = fetch(db, versions, request.version_id)
        entry = describe_entry(db, caller, version.entry_id)
        caller.require_owner(entry.team_id or None)
        entry.ClearField("versions")
        season = fetch(db, seasons, entry.season_id)
        response = pb.GetVersionResponse(
            version=describe_version(version, season, owned=True), entry=entry, log=version.log
        )
        picks = sa.select(entries.c.name, versions.c.number).join_from(versions, entries)
        picks = picks.filter_by(season_id=entry.season_id, team_id=entry.team_id).where(IS_RANKED)
        if pick := db.execute(picks.where(versions.c.picked, versions.c.id != version.id)).first():
            response.other_pick = f"{pick.name} v{pick.number}"
        if job := db.execute(jobs.select().filter_by(version_id=version.id)).first():
            stalled = seasons_without_runner(db, ladder.now())
            response.job_state = shown_state(job, stalled)
            if response.job_state == "queued":
                queued = jobs.select().filter_by(state="queued", priority=INTAKE)
                queued = queued.where(jobs.c.season_id.not_in(stalled))
                response.jobs_ahead = count(db, queued.where(jobs.c.version_id < version.id))
        return response


def _history(db: sa.Connection, entry_id: int) -> list[pb.RatingPoint]:
    games = fetch(db, entries, entry_id).games
    sample = {math.ceil(games * n / _HISTORY_POINTS) for n in range(1, _HISTORY_POINTS + 1)}
    points = db.execute(
        sa.select(seats.c.game, seats.c.mu, seats.c.sigma, matches.c.played_at, versions.c.number)
        .join_from(seats, matches)
        .join(versions, versions.c.id == seats.c.version_id)
        .where(seats.c.entry_id == entry_id, seats.c.game.in_(sample))
        .order_by(seats.c.game)
    )
    return [
        pb.RatingPoint(games=game, at=timestamp(at), mu=mu, sigma=sigma, version=version)
        for game, mu, sigma, at, version in points
    ]


def _head_to_head(db: sa.Connection, entry_id: int) -> list[pb.HeadToHead]:
    most_met = db.execute(
        sa.select(meetings, entries.c.name)
        .join(entries, entries.c.id == meetings.c.opponent_id)
        .where(meetings.c.entry_id == entry_id)
        .order_by(meetings.c.games.desc(), meetings.c.opponent_id.desc())
        .limit(_MAX_OPPONENTS)
    ).all()
    records = [meeting_of(row) for row in most_met]
    return list(map(_describe_head_to_head, most_met, records, verdicts(records)))


def _describe_head_to_head(opponent: Row, record: HeadToHead, verdict: Verdict) -> pb.HeadToHead:
    low, high = record.interval
    return pb.HeadToHead(
        opponent_id=opponent.opponent_id,
        opponent=opponent.name,
        score=record.score,
        score_low=low,
        score_high=high,
        verdict=verdict,
        **{name: getattr(record, name) for name in ("wins", "draws", "losses", "distinct_games")},
    )
