"""Challenges: unrated games that an entrant asks for, against a chosen entry on a chosen board."""

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.context import DAY_SECONDS, Caller, Ladder, count, fetch, forbidden, unknown
from leitai_ladder.entries.matches import describe_matches
from leitai_ladder.seasons.details import BOARD_HEADERS, require_state, require_unfrozen
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.site.settings import require_accepted_rules
from leitai_ladder.tables import Row, entries, matches, pairings, seasons, seats, versions
from leitai_ladder.work.enqueue import IS_PLAYING, Pairing, schedule

_MAX_LISTED = 50


def challenge(ladder: Ladder, caller: Caller, request: pb.ChallengeRequest) -> pb.ChallengeResponse:
    with ladder.database.writing() as db:
        entry = fetch(db, entries, request.entry_id)
        if not caller.is_in(entry.team_id):
            raise forbidden("That is another team's. Challenge with an entry of your own.")
        season = fetch(db, seasons, entry.season_id)
        require_state(season, ladder.now(), "take a challenge", "open", "locked")
        require_accepted_rules(db, caller)
        require_unfrozen(season, "challenge")
        if request.opponent_id == entry.id:
            raise LeitaiError("CANNOT_CHALLENGE", "An entry cannot play itself. Choose another.")
        own, other = (_active_version(db, season, each) for each in (entry.id, request.opponent_id))
        in_play = BOARD_HEADERS.filter_by(season_id=season.id, state="in_play")
        if (board := db.execute(in_play.filter_by(id=request.board_id)).first()) is None:
            raise unknown("board", request.board_id)
        if (left := _games_left(db, season, entry.team_id, ladder.now())) < board.players:
            raise LeitaiError(
                "TOO_MANY_CHALLENGES",
                f"That is {board.players} games, and your team has {left} left of the "
                f"{settings_of(season).challenges_per_day:,} that it may ask for in 24 hours. "
                "Try again later.",
                Blame.TOO_OFTEN,
            )
        pairing = Pairing(board.id, [own, *[other] * (board.players - 1)], challenger_id=entry.id)
        ids = schedule(ladder, db, season, "challenge", [pairing])
        return pb.ChallengeResponse(matches=describe_matches(db, caller, ids))


def list_challenges(
    ladder: Ladder, caller: Caller, request: pb.ListChallengesRequest
) -> pb.ListChallengesResponse:
    with ladder.database.reading() as db:
        entry = fetch(db, entries, request.entry_id)
        caller.require_owner(entry.team_id)
        season = fetch(db, seasons, entry.season_id)
        has_it = sa.exists().where(seats.c.match_id == matches.c.id, seats.c.entry_id == entry.id)
        involving = _challenges(season).where(has_it).order_by(matches.c.id.desc())
        return pb.ListChallengesResponse(
            matches=describe_matches(db, caller, db.scalars(involving.limit(_MAX_LISTED)).all()),
            games_left=_games_left(db, season, entry.team_id, ladder.now()),
        )


def _active_version(db: sa.Connection, season: Row, entry_id: int) -> tuple[int, int]:
    active = sa.select(versions.c.id).filter_by(entry_id=entry_id, state="active").join(entries)
    if (version_id := db.scalar(active.filter_by(season_id=season.id).where(IS_PLAYING))) is None:
        message = f"Entry {entry_id} is not playing in this season. Choose one from its table."
        raise LeitaiError("CANNOT_CHALLENGE", message)
    return entry_id, version_id


def _challenges(season: Row) -> sa.Select[int]:
    games = sa.select(matches.c.id).join_from(pairings, matches)
    return games.where(pairings.c.season_id == season.id, pairings.c.kind == "challenge")


def _games_left(db: sa.Connection, season: Row, team_id: int | None, now: float) -> int:
    """Return the team's remaining daily quota. Older queued games count too, to bound the queue."""
    team_entries = sa.select(entries.c.id).filter_by(season_id=season.id, team_id=team_id)
    counts = (pairings.c.created_at > now - DAY_SECONDS) | (matches.c.state == "scheduled")
    asked = count(db, _challenges(season).where(pairings.c.challenger_id.in_(team_entries), counts))
    return max(0, settings_of(season).challenges_per_day - asked)
