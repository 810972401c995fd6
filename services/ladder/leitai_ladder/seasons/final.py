"""A season's final: who plays it, and its table."""

import math
from dataclasses import asdict
from itertools import groupby
from operator import attrgetter

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder.ladder import Ladder, count, update
from leitai_ladder.maths.final import Result, fixtures, placings
from leitai_ladder.seasons.overview import BOARD_HEADERS, IS_RANKED
from leitai_ladder.tables import Row, entries, finalists, jobs, matches, seasons, seats, versions
from leitai_ladder.work.scheduling import IS_PLAYING, Pairing, schedule

_GAMES = 40
_MOST_MATCHES = 100_000


def contenders(db: sa.Connection, season: Row) -> list[Row]:
    """Each team's version for the final, and each anchor's."""
    found = db.execute(
        sa.select(versions, entries.c.team_id)
        .join(entries)
        .where(entries.c.season_id == season.id)
        .where(IS_RANKED if season.state == "closed" else IS_PLAYING)
        .where(versions.c.picked | (versions.c.state == "active"))
        .order_by(versions.c.picked.desc(), entries.c.rating.desc(), versions.c.id)
    )
    firsts: dict[object, Row] = {}
    for version in found:
        firsts.setdefault(version.team_id or version.built_in, version)
    return list(firsts.values())


def start_final(
    ladder: Ladder, db: sa.Connection, season: Row, request: pb.MoveSeasonRequest
) -> None:
    intake = jobs.select().filter_by(season_id=season.id).where(jobs.c.version_id.is_not(None))
    if waiting := count(db, intake):
        raise LeitaiError(
            "STILL_ADMITTING",
            f"Uploads from before the lock are still on their way in: {waiting}. Wait for them, "
            "or see the queue for any that are set aside.",
        )
    field = [each for each in contenders(db, season) if each.team_id or request.with_anchors]
    games = request.games or _GAMES
    if any(each.source_digest and not each.built_digest for each in field):
        raise LeitaiError("STILL_ADMITTING", "A picked version has yet to be built again. Wait.")
    boards = _boards(ladder, db, season.id, len(field), games)
    pairings, size = [], 0
    seat_counts = [board.players for board in boards]
    for board, players in fixtures(len(field), seat_counts, games, ladder.dice):
        pairings.append(
            Pairing(boards[board].id, [(field[n].entry_id, field[n].id) for n in players])
        )
        if (size := size + len(players)) > _MOST_MATCHES:
            message = f"That final would take over {_MOST_MATCHES:,} matches. Ask for fewer games."
            raise LeitaiError("FINAL_TOO_LONG", message)

    db.execute(
        finalists.insert(),
        [{"season_id": season.id, "entry_id": it.entry_id, "version_id": it.id} for it in field],
    )
    scheduled = schedule(ladder, db, season, "final", pairings)
    update(db, seasons, season.id, state="final", final_matches=len(scheduled))


def final_table(db: sa.Connection, season_id: int) -> list[dict[str, object]]:
    """Rows for `finalists`, from the results. An entry that an admin has retired is left out."""
    field = sa.select(entries.c.id).join(finalists).where(finalists.c.season_id == season_id)
    entry_ids = db.scalars(field.where(IS_RANKED).order_by(entries.c.id)).all()
    places = {entry_id: place for place, entry_id in enumerate(entry_ids)}
    played = db.execute(
        sa.select(*seats.c["match_id", "entry_id", "rank"], *matches.c["digest", "cluster"])
        .join_from(seats, matches)
        .where(matches.c.season_id == season_id, matches.c.state == "played")
        .where(matches.c.kind == "final")
        .order_by(seats.c.match_id)
    )
    results = [
        Result(
            [(places[seat.entry_id], seat.rank) for seat in match if seat.entry_id in places],
            cluster,
            digest or match_id,
        )
        for (match_id, cluster, digest), match in groupby(
            played, attrgetter("match_id", "cluster", "digest")
        )
    ]
    if not (results := [result for result in results if len(result.seats) > 1]):
        return []
    return [
        {
            name: getattr(each, name)
            for name in ("games", "repeats", "rank", "rank_best", "rank_worst")
        }
        | {"entry_id": entry_ids[each.finalist], **asdict(each.rating), **asdict(each.record)}
        for each in placings(len(entry_ids), results)
    ]


def _boards(ladder: Ladder, db: sa.Connection, season_id: int, field: int, games: int) -> list[Row]:
    """Those held for the final. With none, one for each round, of the fewest seats in play."""
    its_own = BOARD_HEADERS.filter_by(season_id=season_id).order_by("players", "id")
    if not (boards := db.execute(its_own.filter_by(state="held")).all()):
        in_play = db.execute(its_own.filter_by(state="in_play")).all()
        smallest = [board for board in in_play if board.players == in_play[0].players]
        rounds = math.ceil(games / in_play[0].players ** 2)
        boards = ladder.dice.sample(smallest, min(rounds, len(smallest)))
    if field < boards[0].players:
        raise LeitaiError(
            "TOO_FEW_FINALISTS",
            f"The final's smallest board has {boards[0].players} seats, and the finalists number "
            f"{field}. Let the built-in bots take part, or hold a smaller board for it.",
        )
    return [board for board in boards if board.players <= field]
