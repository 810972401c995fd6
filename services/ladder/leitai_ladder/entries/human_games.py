"""Unrated games that a person plays by hand, against a built-in bot or their own team's entry."""

from typing import Any

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai.v1.accounts_pb2 import Site
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.context import DAY_SECONDS, Caller, Ladder, count, fetch, forbidden, unknown
from leitai_ladder.entries.matches import describe_matches
from leitai_ladder.runners import Fleet
from leitai_ladder.seasons.details import BOARD_HEADERS, require_state, require_unfrozen
from leitai_ladder.seasons.settings import cartridge_of, work_limits
from leitai_ladder.site.settings import require_accepted_rules, site_settings
from leitai_ladder.tables import (
    Row,
    entries,
    human_seats,
    jobs,
    matches,
    pairings,
    seasons,
    versions,
)
from leitai_ladder.work.enqueue import IS_PLAYING, schedule_human_game
from leitai_ladder.work.human_jobs import HUMAN_JOBS, drop

_MAX_LISTED = 20
_NOT_THEIR_DOING = ("no_runner", "fault", "")
"""A game that is dropped for one of these reasons costs nothing of the allowance."""


def start_human_game(
    ladder: Ladder, caller: Caller, request: pb.StartHumanGameRequest
) -> pb.StartHumanGameResponse:
    with ladder.database.writing() as db:
        season, site, now = fetch(db, seasons, request.season_id), site_settings(db), ladder.now()
        _require_available(db, season, site, now)
        require_accepted_rules(db, caller)
        chosen = _opponents(caller, season).where(entries.c.id == request.opponent_id)
        if (opponent := db.execute(chosen).first()) is None:
            raise forbidden(
                "You can play only a built-in bot of this season, or an entry of your own team "
                "that is on its ladder. Choose one of those."
            )
        in_play = BOARD_HEADERS.filter_by(season_id=season.id, state="in_play")
        if (board := db.execute(in_play.filter_by(id=request.board_id)).first()) is None:
            raise unknown("board", request.board_id)
        if request.seat >= board.players:
            message = f"{board.name} has the seats 0 to {board.players - 1}. Choose one of those."
            raise LeitaiError("BAD_SEAT", message)
        _require_allowance(db, caller, site, now)
        person = {"account_id": caller.account_id, "seat": request.seat}
        limits = _limits(season, site)
        match_id = schedule_human_game(ladder, db, season, board, limits, opponent, **person)
        return pb.StartHumanGameResponse(match=describe_matches(db, caller, [match_id])[0])


def list_human_games(
    ladder: Ladder, caller: Caller, request: pb.ListHumanGamesRequest
) -> pb.ListHumanGamesResponse:
    with ladder.database.reading() as db:
        season, site, now = fetch(db, seasons, request.season_id), site_settings(db), ladder.now()
        shown = (matches.c.season_id == season.id) | (matches.c.state == "scheduled")
        latest = _games_of(caller).where(shown).order_by(matches.c.id.desc()).limit(_MAX_LISTED)
        response = pb.ListHumanGamesResponse(
            matches=describe_matches(db, caller, db.scalars(latest).all()),
            games_left=_games_left(db, caller, site, now),
            opponents=[
                pb.Entry(id=each.entry_id, name=each.name, anchor=each.team_id is None)
                for each in db.execute(_opponents(caller, season))
            ],
        )
        try:
            _require_available(db, season, site, now)
        except LeitaiError as error:
            response.unavailable = error.message
        return response


def cancel_human_game(
    ladder: Ladder, caller: Caller, request: pb.CancelHumanGameRequest
) -> pb.CancelHumanGameResponse:
    with ladder.database.writing() as db:
        if job := _own_job(db, caller, request.match_id, or_admin=True):
            drop(db, job, "cancelled")
        return pb.CancelHumanGameResponse(match=describe_matches(db, caller, [request.match_id])[0])


def get_human_seat(
    ladder: Ladder, caller: Caller, request: pb.GetHumanSeatRequest
) -> pb.GetHumanSeatResponse:
    with ladder.database.reading() as db:
        if (job := _own_job(db, caller, request.match_id)) is None:
            return pb.GetHumanSeatResponse(state="over")
        if job.state == "queued":
            ahead = count(db, HUMAN_JOBS.filter_by(state="queued").where(jobs.c.id < job.id))
            return pb.GetHumanSeatResponse(state="queued", games_ahead=ahead)
    state = "open" if job.seat_ticket else "starting"
    return pb.GetHumanSeatResponse(state=state, address=job.seat_address, ticket=job.seat_ticket)


def _own_job(
    db: sa.Connection, caller: Caller, match_id: int, *, or_admin: bool = False
) -> Row | None:
    """Return the job of the caller's game, or None if the game is over."""
    if (seat := db.execute(human_seats.select().filter_by(match_id=match_id)).first()) is None:
        message = f"No person plays in match {match_id}. Check the number."
        raise LeitaiError("MATCH_UNKNOWN", message, Blame.MISSING)
    if seat.account_id != caller.account_id and not (or_admin and caller.admin):
        raise forbidden("That is someone else's game. Start your own from a season's page.")
    return db.execute(jobs.select().filter_by(match_id=match_id)).first()


def _require_available(db: sa.Connection, season: Row, site: Site, now: float) -> None:
    if not site.human_games_per_day:
        message = "The organiser has turned off playing by hand here. Use `leitai play` at home."
        raise LeitaiError("HUMAN_GAMES_OFF", message, Blame.FORBIDDEN)
    require_state(season, now, "play in it", "open", "locked")
    require_unfrozen(season, "play in it")
    if not Fleet.load(db, now).share_for(season):
        message = "This site has no runner for the season's clock. Tell the organiser."
        raise LeitaiError("NO_RUNNER", message)


def _require_allowance(db: sa.Connection, caller: Caller, site: Site, now: float) -> None:
    if unfinished := db.scalar(_games_of(caller).where(matches.c.state == "scheduled")):
        message = f"You are already playing match {unfinished}. Finish it, or cancel it, first."
        raise LeitaiError("ALREADY_PLAYING", message)
    if not _games_left(db, caller, site, now):
        raise LeitaiError(
            "TOO_MANY_GAMES",
            f"You have started all the games that a person may in 24 hours "
            f"({site.human_games_per_day:,}). Try again later, or use `leitai play` at home.",
            Blame.TOO_OFTEN,
        )


def _opponents(caller: Caller, season: Row) -> sa.Select[Any]:
    """Select the active versions that the caller may play, their own team's first."""
    is_built_in = entries.c.team_id.is_(None)
    return (
        sa.select(*versions.c["id", "entry_id"], *entries.c["name", "team_id"])
        .join_from(versions, entries)
        .where(versions.c.state == "active", entries.c.season_id == season.id, IS_PLAYING)
        .where(is_built_in | (entries.c.team_id == caller.team_id))
        .order_by(is_built_in, entries.c.id)
    )


def _games_of(caller: Caller) -> sa.Select[int]:
    games = sa.select(matches.c.id).join_from(human_seats, matches)
    return games.where(human_seats.c.account_id == caller.account_id)


def _games_left(db: sa.Connection, caller: Caller, site: Site, now: float) -> int:
    recent = _games_of(caller).join(pairings).where(pairings.c.created_at > now - DAY_SECONDS)
    is_free = (matches.c.state == "dropped") & matches.c.reason.in_(_NOT_THEIR_DOING)
    return max(0, site.human_games_per_day - count(db, recent.where(~is_free)))


def _limits(season: Row, site: Site) -> dict[str, Any]:
    """Return the season's limits for the bots, but in lockstep, and the site's for the person."""
    limits = work_limits(season) | {"realtime": False}
    if not cartridge_of(season.cartridge_json).limits.tick_ms:
        # Such a game's ticks have a length only in real time.
        limits.pop("tick_ms", None)
    wait_ms, total_ms = site.human_wait_minutes * 60_000, site.human_game_minutes * 60_000
    person = {"wait_ms": wait_ms, "grace_ms": wait_ms, "total_ms": total_ms, "untimed": True}
    return limits | {"human_limits": person}
