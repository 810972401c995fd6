"""Stores a match's result, and updates its entries' ratings and head-to-head records."""

from collections.abc import Sequence
from dataclasses import astuple

import sqlalchemy as sa
from msgspec import Struct

from leitai_core.rating.entry_stats import EntryStats, after_match, pairwise_records
from leitai_core.rating.records import HeadToHead, Record
from leitai_ladder import text
from leitai_ladder.context import count, fetch, update
from leitai_ladder.seasons.class_ratings import rate_in_class
from leitai_ladder.seasons.settings import cartridge_of
from leitai_ladder.tables import (
    Row,
    boards,
    entries,
    human_seats,
    matches,
    meetings,
    pairings,
    seasons,
    seats,
)

HUMAN_NAME = "human"
"""What a person's seat is called, in a replay and in place of an entry's name."""
_SEED_CLUSTERS = 64


class SeatResult(Struct):
    strikes: int
    forfeit: str | None
    starved: int = 0


class Result(Struct):
    """The fields of a replay that the ladder stores in its database."""

    engine_digest: str
    seed: int
    ranks: list[int]
    scores: list[int]
    reason: str
    turns: int
    seats: list[SeatResult]
    match_id: str = ""
    """The referee's id for the match, used only in log lines."""
    forks: list[object] = []
    """Read only to refuse a fork, whose bots did not play from the start."""


def by_seat(db: sa.Connection, match_id: int, column: sa.ColumnElement[int]) -> Sequence[int]:
    """Return one column of a match's seats, in seat order."""
    return db.scalars(sa.select(column).filter_by(match_id=match_id).order_by(seats.c.seat)).all()


def human_seat_of(db: sa.Connection, match_id: int) -> int | None:
    """Return the seat that a person plays in a match, if one does."""
    seat: int | None = db.scalar(sa.select(human_seats.c.seat).filter_by(match_id=match_id))
    return seat


def store_result(
    db: sa.Connection,
    match_id: int,
    result: Result,
    now: float,
    *,
    prefix: str | None = None,
    digest: str | None = None,
) -> None:
    """Store and rate a result. A forfeit, or a replay too large to keep, has no files or digest."""
    match = fetch(db, matches, match_id)
    human_seat = human_seat_of(db, match_id) if match.kind == "human" else None
    for seat, each in enumerate(result.seats):
        outcome = {"rank": result.ranks[seat], "score": result.scores[seat]}
        conduct = {"strikes": each.strikes, "forfeit": each.forfeit or ""}
        if seat == human_seat:
            db.execute(human_seats.update().filter_by(match_id=match_id), outcome | conduct)
        else:
            this_seat = seats.update().filter_by(match_id=match_id, seat=seat)
            db.execute(this_seat, outcome | conduct | {"starved": each.starved})
    board_id = fetch(db, pairings, match.pairing_id).board_id
    cluster = _cluster(db, match, board_id)
    if match.kind == "ladder":
        lineup = " ".join(map(str, sorted(by_seat(db, match_id, seats.c.version_id))))
        is_repeat = digest is not None and _is_repeat(db, match, lineup, board_id, digest)
        _rate(db, match_id, result.ranks, cluster, is_repeat=is_repeat)
        season = fetch(db, seasons, match.season_id)
        rate_in_class(db, season, match_id, result.ranks, cluster, is_repeat=is_repeat)
        event = next_event(db, match.season_id)
        update(db, matches, match_id, event=event, lineup=lineup, is_repeat=is_repeat)
        update(db, seasons, match.season_id, matches=seasons.c.matches + 1)
    ending = {"reason": text.clipped(result.reason, 200), "turns": result.turns, "cluster": cluster}
    end_match(db, match_id, state="played", played_at=now, prefix=prefix, digest=digest, **ending)


def end_match(db: sa.Connection, match_id: int, **values: object) -> None:
    update(db, matches, match_id, **values)
    match = fetch(db, matches, match_id)
    if not count(db, matches.select().filter_by(pairing_id=match.pairing_id, state="scheduled")):
        update(db, pairings, match.pairing_id, replays="ready")
    if match.kind == "final":
        update(db, seasons, match.season_id, final_played=seasons.c.final_played + 1)


def next_event(db: sa.Connection, season_id: int) -> int:
    counted = seasons.update().filter_by(id=season_id).values(events=seasons.c.events + 1)
    event: int = db.execute(counted.returning(seasons.c.events)).scalar_one()
    return event


def seat_rating(before: EntryStats, after: EntryStats) -> dict[str, float]:
    change = after.shown.conservative - before.shown.conservative
    return {"game": after.games, "rating_change": change, **vars(after.shown)}


def meeting_of(row: Row) -> HeadToHead:
    by_board = {board: Record(*counts) for board, counts in row.boards.items()}
    return HeadToHead(row.wins, row.draws, row.losses, by_board, row.repeats)


def meeting_row(pair: tuple[int, int], record: HeadToHead) -> dict[str, object]:
    by_board = {board: astuple(each) for board, each in record.boards.items()}
    ids = {"entry_id": pair[0], "opponent_id": pair[1]}
    return {**ids, "games": record.games, **vars(record), "boards": by_board}


def _cluster(db: sa.Connection, match: Row, board_id: int) -> str:
    """Return the key of the games that share this match's luck: usually its board.

    In a season with one board, or a game of chance, the luck is in the seeds. Pairings then go
    into a fixed number of groups, so that the stored counts stay small.
    """
    has_chance = cartridge_of(fetch(db, seasons, match.season_id).cartridge_json).chance
    if (
        not has_chance
        and count(db, sa.select(boards.c.id).filter_by(season_id=match.season_id)) > 1
    ):
        return str(board_id)
    return f"seeds {match.pairing_id % _SEED_CLUSTERS}"


def _is_repeat(db: sa.Connection, match: Row, lineup: str, board_id: int, digest: str) -> bool:
    """Return whether a game is a repeat.

    Once these versions have repeated an earlier pairing's game, every later pairing on a board that
    they have played counts as one. Otherwise a bot could vary its wins and repeat its losses, and
    have only the wins rated.
    """
    same_lineup = sa.select(matches.c.id).filter_by(lineup=lineup).limit(1)
    earlier = same_lineup.filter_by(is_repeat=False).where(matches.c.pairing_id != match.pairing_id)
    if db.scalar(earlier.filter_by(digest=digest)):
        return True
    on_this_board = earlier.join(pairings).filter_by(board_id=board_id)
    return bool(db.scalar(same_lineup.filter_by(is_repeat=True)) and db.scalar(on_this_board))


def _rate(
    db: sa.Connection, match_id: int, ranks: Sequence[int], board: str, *, is_repeat: bool
) -> None:
    seated = entries.select().join(seats).filter_by(match_id=match_id).order_by(seats.c.seat)
    players = db.execute(seated).all()
    before = [EntryStats.of(entry) for entry in players]
    for seat, after in enumerate(after_match(before, ranks, board, is_repeat=is_repeat)):
        update(db, entries, players[seat].id, **after.columns())
        this_seat = seats.update().filter_by(match_id=match_id, seat=seat)
        db.execute(this_seat, seat_rating(before[seat], after))
    for pair, game in pairwise_records([each.id for each in players], ranks):
        is_pair = sa.and_(meetings.c.entry_id == pair[0], meetings.c.opponent_id == pair[1])
        row = db.execute(meetings.select().where(is_pair)).first()
        record = (meeting_of(row) if row else HeadToHead()).after(game, board, is_repeat=is_repeat)
        write = meetings.update().where(is_pair) if row else meetings.insert()
        db.execute(write.values(meeting_row(pair, record)))
