"""Storing a match's result, and rating it."""

from collections.abc import Sequence

import sqlalchemy as sa
from msgspec import Struct

from leitai_ladder import text
from leitai_ladder.ladder import count, fetch, update
from leitai_ladder.maths.form import Form, after_match, meetings_in
from leitai_ladder.maths.records import Record
from leitai_ladder.tables import entries, matches, meetings, pairings, seasons, seats


class SeatResult(Struct):
    strikes: int
    forfeit: str | None


class Result(Struct):
    """All that the ladder reads of a replay."""

    engine_digest: str
    seed: int
    ranks: list[int]
    scores: list[int]
    reason: str
    turns: int
    seats: list[SeatResult]
    match_id: str = ""
    """The referee's, for the log."""


def store_result(db: sa.Connection, match_id: int, result: Result, prefix: str, now: float) -> None:
    match = fetch(db, matches, match_id, "match")
    for seat, each in enumerate(result.seats):
        db.execute(
            seats.update().filter_by(match_id=match_id, seat=seat),
            {"rank": result.ranks[seat], "score": result.scores[seat]}
            | {"strikes": each.strikes, "forfeit": each.forfeit or ""},
        )
    if match.kind == "ladder":
        _rate(db, match_id, result.ranks)
        update(db, matches, match_id, event=next_event(db, match.season_id))
        update(db, seasons, match.season_id, matches=seasons.c.matches + 1)
    ending = {"reason": text.clipped(result.reason, 200), "turns": result.turns}
    end_match(db, match_id, state="played", played_at=now, prefix=prefix, **ending)


def end_match(db: sa.Connection, match_id: int, **values: object) -> None:
    update(db, matches, match_id, **values)
    match = fetch(db, matches, match_id, "match")
    if not count(db, matches.select().filter_by(pairing_id=match.pairing_id, state="scheduled")):
        update(db, pairings, match.pairing_id, replays="ready")
    if match.kind == "final":
        update(db, seasons, match.season_id, final_played=seasons.c.final_played + 1)


def next_event(db: sa.Connection, season_id: int) -> int:
    counted = seasons.update().filter_by(id=season_id).values(events=seasons.c.events + 1)
    event: int = db.execute(counted.returning(seasons.c.events)).scalar_one()
    return event


def seat_rating(before: Form, after: Form) -> dict[str, float]:
    change = after.rating.cautious - before.rating.cautious
    return {"game": after.games, "rating_change": change, **vars(after.rating)}


def meeting_row(pair: tuple[int, int], record: Record) -> dict[str, int]:
    return {"entry_id": pair[0], "opponent_id": pair[1], "games": record.games, **vars(record)}


def _rate(db: sa.Connection, match_id: int, ranks: Sequence[int]) -> None:
    seated = entries.select().join(seats).filter_by(match_id=match_id).order_by(seats.c.seat)
    players = db.execute(seated).all()
    before = [Form.of(entry) for entry in players]
    for seat, after in enumerate(after_match(before, ranks)):
        update(db, entries, players[seat].id, **after.columns())
        this_seat = seats.update().filter_by(match_id=match_id, seat=seat)
        db.execute(this_seat, seat_rating(before[seat], after))
    for (entry_id, opponent_id), record in meetings_in([each.id for each in players], ranks):
        row = meeting_row((entry_id, opponent_id), record)
        sums = {name: meetings.c[name] + row[name] for name in ("games", *vars(record))}
        met = meetings.update().filter_by(entry_id=entry_id, opponent_id=opponent_id)
        if not db.execute(met.values(sums)).rowcount:
            db.execute(meetings.insert(), row)
