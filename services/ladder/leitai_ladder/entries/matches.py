"""Lists and describes matches, and decides who may see one."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder.context import Caller, Ladder, fetch, timestamp, unknown
from leitai_ladder.seasons.standings import TEAM_NAME
from leitai_ladder.tables import (
    accounts,
    boards,
    entries,
    human_seats,
    matches,
    pairings,
    seasons,
    seats,
    teams,
    versions,
)
from leitai_ladder.work.results import HUMAN_NAME

_PAGE_SIZE, _MAX_PAGE_SIZE = 20, 200
_PUBLIC = ("ladder", "final")


def visible_match(db: sa.Connection, caller: Caller, match_id: int) -> pb.Match:
    if not (found := describe_matches(db, caller, [match_id])):
        raise unknown("match", match_id)
    if found[0].kind not in _PUBLIC and not any(seat.owned for seat in found[0].seats):
        caller.require_owner(None)
    return found[0]


def get_match(ladder: Ladder, caller: Caller, request: pb.GetMatchRequest) -> pb.GetMatchResponse:
    with ladder.database.reading() as db:
        match = visible_match(db, caller, request.match_id)
        pairing_id = fetch(db, matches, match.id).pairing_id
        games = db.scalars(sa.select(matches.c.id).filter_by(pairing_id=pairing_id))
        return pb.GetMatchResponse(match=match, sibling_ids=sorted(set(games) - {match.id}))


def list_matches(
    ladder: Ladder, caller: Caller, request: pb.ListMatchesRequest
) -> pb.ListMatchesResponse:
    limit = min(request.limit or _PAGE_SIZE, _MAX_PAGE_SIZE)
    with ladder.database.reading() as db:
        if request.entry_id:
            number, entry = seats.c.match_id, fetch(db, entries, request.entry_id)
            query = sa.select(number).filter_by(entry_id=entry.id).join(matches)
        elif request.season_id:
            number, season = matches.c.id, fetch(db, seasons, request.season_id)
            query = sa.select(number).filter_by(season_id=season.id)
        else:
            raise LeitaiError("BAD_REQUEST", "Give a season_id or an entry_id.")
        query = query.where(matches.c.state == "played", matches.c.kind.in_(_PUBLIC))
        if request.before:
            query = query.where(number < request.before)
        ids = db.scalars(query.order_by(number.desc()).limit(limit + 1)).all()
        return pb.ListMatchesResponse(
            matches=describe_matches(db, caller, ids[:limit]),
            next_before=ids[limit - 1] if len(ids) > limit else 0,
        )


def describe_matches(db: sa.Connection, caller: Caller, ids: Collection[int]) -> list[pb.Match]:
    rows = db.execute(
        sa.select(matches, *pairings.c["replays", "limits"], boards.c.name)
        .add_columns(*seasons.c["game", "engine_digest"])
        .join_from(matches, pairings)
        .join(boards, boards.c.id == pairings.c.board_id)
        .join(seasons, seasons.c.id == matches.c.season_id)
        .where(matches.c.id.in_(ids))
        .order_by(matches.c.id.desc())
    )
    found = {
        row.id: pb.Match(
            id=row.id,
            season_id=row.season_id,
            game=row.game,
            engine_digest=row.engine_digest,
            kind=row.kind,
            state=row.state,
            board=row.name,
            reason=row.reason,
            turns=row.turns,
            played_at=timestamp(row.played_at) if row.played_at else None,
            replay=row.replays if row.prefix or row.state == "scheduled" else "none",
            repeat=row.is_repeat,
            metered=row.limits.get("metered"),
        )
        for row in rows
    }
    for seat in db.execute(
        sa.select(seats, entries.c.name, entries.c.team_id, TEAM_NAME, versions.c.number)
        .join_from(seats, entries)
        .join(versions, versions.c.id == seats.c.version_id)
        .outerjoin(teams)
        .where(seats.c.match_id.in_(ids))
        .order_by(seats.c.match_id, seats.c.seat)
    ):
        found[seat.match_id].seats.add(
            entry_id=seat.entry_id,
            entry=seat.name,
            team=seat.team,
            version=seat.number,
            owned=caller.owns(seat.team_id),
            rank=seat.rank,
            score=seat.score,
            strikes=seat.strikes,
            forfeit=seat.forfeit,
            starved=seat.starved,
            rating_change=seat.rating_change,
        )
    if by_hand := {number: it for number, it in found.items() if it.kind == "human"}:
        _add_human_seats(db, caller, by_hand)
    return list(found.values())


def _add_human_seats(db: sa.Connection, caller: Caller, found: Mapping[int, pb.Match]) -> None:
    people = sa.select(human_seats, *accounts.c["name", "team_id"]).outerjoin(accounts)
    for seat in db.execute(people.where(human_seats.c.match_id.in_(found))):
        described = pb.MatchSeat(
            entry=HUMAN_NAME,
            human=True,
            account=seat.name if caller.owns(seat.team_id) else "",
            owned=caller.admin or seat.account_id == caller.account_id,
            **{name: getattr(seat, name) for name in ("rank", "score", "strikes", "forfeit")},
        )
        found[seat.match_id].seats.insert(seat.seat, described)
