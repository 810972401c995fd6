"""Works out a final's table from its results."""

from dataclasses import asdict
from itertools import groupby
from operator import attrgetter

import sqlalchemy as sa

from leitai_core.rating.final import Result, placings
from leitai_core.rating.ratings import START_MU, START_SIGMA
from leitai_ladder.ladder import fetch
from leitai_ladder.seasons.overview import IS_RANKED, has_whole_final
from leitai_ladder.tables import entries, finalists, matches, seasons, seats
from leitai_ladder.work.scheduling import suspend_final_matches

_COUNTS = ("games", "repeats", "rank", "rank_best", "rank_worst")
_UNOPPOSED = {
    **dict.fromkeys(("games", "repeats", "wins", "draws", "losses"), 0),
    **dict.fromkeys(("rank", "rank_best", "rank_worst"), 1),
    "mu": START_MU,
    "sigma": START_SIGMA,
}


def update_final(db: sa.Connection, season_id: int) -> None:
    """After an entry is taken out or put back: bring the final's matches or table into line."""
    suspend_final_matches(db)
    if has_whole_final(fetch(db, seasons, season_id, "season")):
        store_final_table(db, season_id)


def store_final_table(db: sa.Connection, season_id: int) -> None:
    """An entry that is retired or disqualified is left out, with every result against it."""
    field = sa.select(entries.c.id).join(finalists).where(finalists.c.season_id == season_id)
    entry_ids = set(db.scalars(field.where(IS_RANKED)))
    db.execute(finalists.update().filter_by(season_id=season_id).values(rank=0))
    for entry_id, row in _rows(_results(db, season_id, entry_ids), entry_ids).items():
        db.execute(finalists.update().filter_by(entry_id=entry_id), row)


def _results(db: sa.Connection, season_id: int, entry_ids: set[int]) -> list[Result]:
    """Their seats name entries by id."""
    # Matches from before these are of a final that was cut short.
    latest = (
        sa.select(matches.c.id)
        .filter_by(season_id=season_id, kind="final")
        .order_by(matches.c.id.desc())
        .limit(fetch(db, seasons, season_id, "season").final_matches)
    )
    played = db.execute(
        sa.select(*seats.c["match_id", "entry_id", "rank"], *matches.c["digest", "cluster"])
        .join_from(seats, matches)
        .where(matches.c.id.in_(latest.correlate(None)), matches.c.state == "played")
        .order_by(seats.c.match_id)
    )
    results = (
        Result(
            [(seat.entry_id, seat.rank) for seat in match if seat.entry_id in entry_ids],
            cluster or match_id,
            digest or match_id,
        )
        for (match_id, cluster, digest), match in groupby(
            played, attrgetter("match_id", "cluster", "digest")
        )
    )
    return [result for result in results if len(result.seats) > 1]


def _rows(results: list[Result], entry_ids: set[int]) -> dict[int, dict[str, object]]:
    if not results:
        return {each: {**_UNOPPOSED} for each in entry_ids if len(entry_ids) == 1}
    seated = sorted({entry_id for result in results for entry_id, _ in result.seats})
    places = {entry_id: place for place, entry_id in enumerate(seated)}
    numbered = [
        result._replace(seats=[(places[entry_id], rank) for entry_id, rank in result.seats])
        for result in results
    ]
    return {
        seated[each.finalist]: {name: getattr(each, name) for name in _COUNTS}
        | asdict(each.rating)
        | asdict(each.record)
        for each in placings(len(seated), numbered)
    }
