"""Plans a season's final, shows the plan, and starts it."""

import math
from dataclasses import dataclass
from random import Random

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.rating.final import fixtures
from leitai_ladder.entries.states import withdraw
from leitai_ladder.ladder import Caller, Ladder, count, fetch, update
from leitai_ladder.people.membership import freeze_teams
from leitai_ladder.seasons.overview import BOARD_HEADERS, IS_RANKED, describe_board, require_state
from leitai_ladder.seasons.standings import TEAM_NAME
from leitai_ladder.tables import Row, entries, finalists, jobs, seasons, teams, versions
from leitai_ladder.work.scheduling import CHALLENGE, IS_PLAYING, Pairing, schedule

_GAMES = 40
_MOST_MATCHES = 100_000


@dataclass(frozen=True)
class _Plan:
    draw: str
    """Seeds the choice of boards and opponents, but not the matches themselves."""
    field: list[Row]
    boards: list[Row]
    too_large: list[Row]
    pairings: list[Pairing]

    @property
    def token(self) -> str:
        """From which the same plan can be made again, and any change to it is noticed."""
        contents = repr((self.pairings, [each.id for each in self.too_large]))
        return f"{self.draw}-{digest_of(contents.encode())[-16:]}"


def contenders(db: sa.Connection, season: Row) -> list[Row]:
    """Each team's version for the final, and each anchor's."""
    found = db.execute(
        sa.select(versions, *entries.c["team_id", "name"], TEAM_NAME)
        .join_from(versions, entries)
        .outerjoin(teams)
        .where(entries.c.season_id == season.id)
        .where(IS_RANKED if season.state == "closed" else IS_PLAYING & (versions.c.code == ""))
        .where(versions.c.picked | (versions.c.state == "active"))
        .order_by(versions.c.picked.desc(), entries.c.rating.desc(), versions.c.id)
    )
    firsts: dict[object, Row] = {}
    for version in found:
        firsts.setdefault(version.team_id or version.built_in, version)
    # Not by rating, which moves between a preview and the start.
    return sorted(firsts.values(), key=lambda version: version.entry_id)


def preview_final(
    ladder: Ladder, caller: Caller, request: pb.PreviewFinalRequest
) -> pb.PreviewFinalResponse:
    with ladder.database.reading() as db:
        season = fetch(db, seasons, request.season_id, "season")
        require_state(season, ladder.now(), "preview its final", "open", "locked")
        plan = _plan(db, season, request, _draw(ladder))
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
        boards=map(describe_board, plan.boards),
        boards_left_out=map(describe_board, plan.too_large),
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
    plan = _plan(db, season, request, request.plan.partition("-")[0] or _draw(ladder))
    _require_as_previewed(plan, request.plan)
    if any(each.source_digest and not each.built_digest for each in plan.field):
        raise LeitaiError("STILL_ADMITTING", "A finalist has yet to be built again. Wait.")
    for job in db.execute(its_jobs.filter_by(priority=CHALLENGE)).all():
        withdraw(db, job)
    # So that no later change of teams can change whose a finalist is.
    freeze_teams(db, season.id)
    db.execute(finalists.delete().filter_by(season_id=season.id))
    rows = [{"entry_id": it.entry_id, "version_id": it.id} for it in plan.field]
    db.execute(finalists.insert().values(season_id=season.id), rows)
    scheduled = schedule(ladder, db, season, "final", plan.pairings)
    update(db, seasons, season.id, state="final", final_matches=len(scheduled), final_played=0)


def _draw(ladder: Ladder) -> str:
    return f"{ladder.dice.getrandbits(64):x}"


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
    db: sa.Connection, season: Row, asked: pb.PreviewFinalRequest | pb.MoveSeasonRequest, draw: str
) -> _Plan:
    field = [each for each in contenders(db, season) if each.team_id or asked.with_anchors]
    games, dice = asked.games or _GAMES, Random(draw)
    every_board = _boards(db, season.id, games, dice)
    if not (boards := [each for each in every_board if each.players <= len(field)]):
        raise LeitaiError(
            "TOO_FEW_FINALISTS",
            f"The final's smallest board has {every_board[0].players} seats, and the finalists "
            f"number {len(field)}. Let the built-in bots take part, or hold a smaller board.",
        )
    pairings, size = [], 0
    for board, players in fixtures(len(field), [each.players for each in boards], games, dice):
        pairings.append(
            Pairing(boards[board].id, [(field[n].entry_id, field[n].id) for n in players])
        )
        if (size := size + len(players)) > _MOST_MATCHES:
            message = f"That final would take over {_MOST_MATCHES:,} matches. Ask for fewer games."
            raise LeitaiError("FINAL_TOO_LONG", message)
    return _Plan(draw, field, boards, every_board[len(boards) :], pairings)


def _boards(db: sa.Connection, season_id: int, games: int, dice: Random) -> list[Row]:
    """Those held, smallest first. With none, one for each round, of the fewest seats in play."""
    its_own = BOARD_HEADERS.filter_by(season_id=season_id).order_by("players", "id")
    if held := list(db.execute(its_own.filter_by(state="held"))):
        return held
    in_play = db.execute(its_own.filter_by(state="in_play")).all()
    smallest = [board for board in in_play if board.players == in_play[0].players]
    rounds = math.ceil(games / in_play[0].players ** 2)
    return dice.sample(smallest, min(rounds, len(smallest)))
