"""A season's final: plans, previews and starts it, and computes its table from the results."""

import math
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import attrgetter
from random import Random

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.rating.final import Result, fixtures, placings
from leitai_core.rating.ratings import START_MU, START_SIGMA
from leitai_ladder.accounts.membership import freeze_teams
from leitai_ladder.context import Caller, Ladder, count, fetch, update
from leitai_ladder.entries.states import withdraw
from leitai_ladder.seasons import details
from leitai_ladder.seasons.standings import TEAM_NAME
from leitai_ladder.tables import (
    Row,
    entries,
    finalists,
    jobs,
    matches,
    seasons,
    seats,
    teams,
    versions,
)
from leitai_ladder.work import enqueue

_DEFAULT_GAMES = 40
_MAX_MATCHES = 100_000
_COUNTS = ("games", "repeats", "rank", "rank_best", "rank_worst")
_MATCH_KEY = attrgetter("match_id", "cluster", "digest")
_UNOPPOSED = {
    **dict.fromkeys(("games", "repeats", "wins", "draws", "losses"), 0),
    **dict.fromkeys(("rank", "rank_best", "rank_worst"), 1),
    "mu": START_MU,
    "sigma": START_SIGMA,
}


@dataclass(frozen=True)
class _Plan:
    draw_seed: str
    """Seeds the choice of boards and opponents, but not the matches themselves."""
    field: list[Row]
    boards: list[Row]
    too_large: list[Row]
    pairings: list[enqueue.Pairing]

    @property
    def token(self) -> str:
        """Return a token from which the plan can be made again, and which changes if it does."""
        contents = repr((self.pairings, [each.id for each in self.too_large]))
        return f"{self.draw_seed}-{digest_of(contents.encode())[-16:]}"


def final_versions(db: sa.Connection, season: Row) -> list[Row]:
    """Return the version that each team, and each anchor, would play in the final."""
    can_play = enqueue.IS_PLAYING & (versions.c.code == "")
    found = db.execute(
        sa.select(versions, *entries.c["team_id", "name"], TEAM_NAME)
        .join_from(versions, entries)
        .outerjoin(teams)
        .where(entries.c.season_id == season.id)
        .where(details.IS_RANKED if season.state == "closed" else can_play)
        .where(versions.c.picked | (versions.c.state == "active"))
        .order_by(versions.c.picked.desc(), entries.c.rating.desc(), versions.c.id)
    )
    firsts: dict[object, Row] = {}
    for version in found:
        firsts.setdefault(version.team_id or version.built_in, version)
    # Do not sort by rating, which can change between a preview and the start.
    return sorted(firsts.values(), key=lambda version: version.entry_id)


def preview_final(
    ladder: Ladder, caller: Caller, request: pb.PreviewFinalRequest
) -> pb.PreviewFinalResponse:
    with ladder.database.reading() as db:
        season = fetch(db, seasons, request.season_id)
        details.require_state(season, ladder.now(), "preview its final", "open", "locked")
        plan = _plan(db, season, request, _new_draw_seed(ladder))
        entered = sa.select(*teams.c["id", "name"]).join(entries).filter_by(season_id=season.id)
        team_names = db.execute(entered.distinct().order_by(teams.c.name)).all()
    playing = {each.team_id for each in plan.field}
    return pb.PreviewFinalResponse(
        finalists=[
            pb.Finalist(
                entry_id=it.entry_id,
                entry=it.name,
                team=it.team,
                version=it.number,
                picked=it.picked,
            )
            for it in plan.field
        ],
        boards=map(details.describe_board, plan.boards),
        boards_left_out=map(details.describe_board, plan.too_large),
        teams_left_out=[name for team_id, name in team_names if team_id not in playing],
        matches=sum(len(each.players) for each in plan.pairings),
        plan=plan.token,
    )


def start_final(
    ladder: Ladder, db: sa.Connection, season: Row, request: pb.MoveSeasonRequest
) -> None:
    its_jobs = jobs.select().filter_by(season_id=season.id)
    if waiting := count(db, its_jobs.where(jobs.c.version_id.is_not(None))):
        raise LeitaiError(
            "STILL_ADMITTING",
            f"Versions are still being built or tried: {waiting}. Wait for them, or see the queue "
            "for any that are set aside.",
        )
    plan = _plan(db, season, request, request.plan.partition("-")[0] or _new_draw_seed(ladder))
    _require_as_previewed(plan, request.plan)
    if any(each.source_digest and not each.built_digest for each in plan.field):
        raise LeitaiError("STILL_ADMITTING", "A finalist has yet to be built again. Wait.")
    for job in db.execute(its_jobs.filter_by(priority=enqueue.CHALLENGE)).all():
        withdraw(db, job)
    # Freeze the teams, so that no later move changes who owns a finalist.
    freeze_teams(db, season.id)
    db.execute(finalists.delete().filter_by(season_id=season.id))
    rows = [{"entry_id": it.entry_id, "version_id": it.id} for it in plan.field]
    db.execute(finalists.insert().values(season_id=season.id), rows)
    scheduled = enqueue.schedule(ladder, db, season, "final", plan.pairings)
    update(db, seasons, season.id, state="final", final_matches=len(scheduled), final_played=0)


def _new_draw_seed(ladder: Ladder) -> str:
    return f"{ladder.rng.getrandbits(64):x}"


def _require_as_previewed(plan: _Plan, token: str) -> None:
    if token and token != plan.token:
        message = "The finalists or the boards have changed since the preview. Look again."
        raise LeitaiError("FINAL_CHANGED", message)
    if plan.too_large and not token:
        board = plan.too_large[0]
        raise LeitaiError(
            "BOARD_TOO_LARGE",
            f"The held board {board.name} has {board.players} seats, and the finalists number "
            f"{len(plan.field)}. Shelve it, or start the final from its preview.",
        )


def _plan(
    db: sa.Connection,
    season: Row,
    request: pb.PreviewFinalRequest | pb.MoveSeasonRequest,
    draw_seed: str,
) -> _Plan:
    field = [each for each in final_versions(db, season) if each.team_id or request.with_anchors]
    games, rng = request.games or _DEFAULT_GAMES, Random(draw_seed)
    every_board = _boards(db, season.id, games, rng)
    if not (boards := [each for each in every_board if each.players <= len(field)]):
        raise LeitaiError(
            "TOO_FEW_FINALISTS",
            f"The final's smallest board has {every_board[0].players} seats, and the finalists "
            f"number {len(field)}. Let the built-in bots take part, or hold a smaller board.",
        )
    pairings, size = [], 0
    for board, players in fixtures(len(field), [each.players for each in boards], games, rng):
        seated = [(field[n].entry_id, field[n].id) for n in players]
        pairings.append(enqueue.Pairing(boards[board].id, seated))
        if (size := size + len(players)) > _MAX_MATCHES:
            message = f"That final would take over {_MAX_MATCHES:,} matches. Ask for fewer games."
            raise LeitaiError("FINAL_TOO_LONG", message)
    return _Plan(draw_seed, field, boards, every_board[len(boards) :], pairings)


def _boards(db: sa.Connection, season_id: int, games: int, rng: Random) -> list[Row]:
    """Return the held boards, smallest first, or else a smallest board in play for each round."""
    season_boards = details.BOARD_HEADERS.filter_by(season_id=season_id).order_by("players", "id")
    if held := list(db.execute(season_boards.filter_by(state="held"))):
        return held
    in_play = db.execute(season_boards.filter_by(state="in_play")).all()
    smallest = [board for board in in_play if board.players == in_play[0].players]
    rounds = math.ceil(games / in_play[0].players ** 2)
    return rng.sample(smallest, min(rounds, len(smallest)))


def update_final(db: sa.Connection, season_id: int) -> None:
    """Update the final's matches or table after an entry is taken out or put back."""
    enqueue.suspend_final_matches(db)
    if details.has_complete_final(fetch(db, seasons, season_id)):
        store_final_table(db, season_id)


def store_final_table(db: sa.Connection, season_id: int) -> None:
    """Store the final's table, without retired or disqualified entries or their results."""
    field = sa.select(entries.c.id).join(finalists).where(finalists.c.season_id == season_id)
    entry_ids = set(db.scalars(field.where(details.IS_RANKED)))
    db.execute(finalists.update().filter_by(season_id=season_id).values(rank=0))
    for entry_id, row in _table_rows(_results(db, season_id, entry_ids), entry_ids).items():
        db.execute(finalists.update().filter_by(entry_id=entry_id), row)


def _results(db: sa.Connection, season_id: int, entry_ids: set[int]) -> list[Result]:
    """Return the latest final's results among these entries, with seats named by entry id."""
    # Any earlier matches belong to a final that was cut short.
    latest = (
        sa.select(matches.c.id)
        .filter_by(season_id=season_id, kind="final")
        .order_by(matches.c.id.desc())
        .limit(fetch(db, seasons, season_id).final_matches)
    )
    played = db.execute(
        sa.select(*seats.c["match_id", "entry_id", "rank"], *matches.c["digest", "cluster"])
        .join_from(seats, matches)
        .where(matches.c.id.in_(latest.correlate(None)), matches.c.state == "played")
        .order_by(seats.c.match_id)
    )
    results = []
    for (match_id, cluster, digest), match in groupby(played, _MATCH_KEY):
        ranks = [(seat.entry_id, seat.rank) for seat in match if seat.entry_id in entry_ids]
        if len(ranks) > 1:
            results.append(Result(ranks, cluster or match_id, digest or match_id))
    return results


def _table_rows(results: list[Result], entry_ids: set[int]) -> dict[int, dict[str, object]]:
    if not results:
        return {each: {**_UNOPPOSED} for each in entry_ids if len(entry_ids) == 1}
    seated = sorted({entry_id for result in results for entry_id, _ in result.seats})
    indices = {entry_id: index for index, entry_id in enumerate(seated)}
    numbered = [
        result._replace(seats=[(indices[entry_id], rank) for entry_id, rank in result.seats])
        for result in results
    ]
    return {
        seated[each.finalist]: {name: getattr(each, name) for name in _COUNTS}
        | asdict(each.rating)
        | asdict(each.record)
        for each in placings(len(seated), numbered)
    }
