"""Lists and describes seasons and their boards, and checks what a season's state allows."""

from collections.abc import Sequence

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai.v1.work_pb2 import Runtime
from leitai_core.errors import LeitaiError
from leitai_core.game.names import normal_name, shell_word
from leitai_core.models.weight_classes import class_name
from leitai_ladder.context import Caller, Ladder, count, fetch, timestamp
from leitai_ladder.runners import Fleet
from leitai_ladder.seasons.class_ratings import active_class_ratings
from leitai_ladder.seasons.settings import classes_of, is_metered, listed, settings_of, state_of
from leitai_ladder.tables import (
    Row,
    boards,
    class_ratings,
    entries,
    finalists,
    matches,
    runners,
    seasons,
)

BEFORE_THE_FINAL = ("upcoming", "open", "locked")
IS_RANKED = sa.and_(
    entries.c.version > 0, entries.c.retired_by.is_(None), entries.c.disqualified.is_(None)
)
BOARD_HEADERS = sa.select(*(each for each in boards.c if each is not boards.c.json))
_BOARD_FIELDS = ("id", "name", "players", "rows", "cols", "state")


def describe_season(db: sa.Connection, season_id: int, now: float) -> pb.Season:
    season = fetch(db, seasons, season_id)
    return pb.Season(
        id=season.id,
        game=season.game,
        release_digest=season.release_digest,
        engine_digest=season.engine_digest,
        state=state_of(season, now),
        settings=settings_of(season),
        entries=count(db, sa.select(entries.c.id).filter_by(season_id=season.id).where(IS_RANKED)),
        matches=season.matches,
        final_matches=season.final_matches,
        final_played=season.final_played,
        created_at=timestamp(season.created_at),
        winners=_winners(db, season) if season.state == "closed" else (),
        frozen=season.frozen,
        may_play_final=may_play_final(db, season),
        runner_warning=runner_warning(db, season, now),
        weight_classes=_describe_classes(db, season),
    )


def _describe_classes(db: sa.Connection, season: Row) -> list[pb.WeightClass]:
    if not (limits := classes_of(season)):
        return []
    ranked = active_class_ratings(season).where(IS_RANKED).group_by(class_ratings.c.weight_class)
    counted = ranked.with_only_columns(class_ratings.c.weight_class, sa.func.count())
    sizes: dict[int, int] = dict(db.execute(counted).all())
    return [
        pb.WeightClass(name=class_name(it), max_bytes=it, entries=sizes.get(it, 0)) for it in limits
    ]


def has_uploads(db: sa.Connection, season_id: int) -> bool:
    its_entries = sa.select(entries.c.id).filter_by(season_id=season_id)
    return bool(db.scalar(its_entries.where(entries.c.team_id.is_not(None)).limit(1)))


def runner_warning(db: sa.Connection, season: Row, now: float) -> str:
    """Return the cause and the remedy if no live runner supports a season's clock, or else ""."""
    if season.state == "closed" or Fleet.load(db, now).share_for(season):
        return ""
    stalled = f"Nothing is admitted or played in season {season.id}"
    if is_metered(season):
        return f"{stalled}: it is metered, and no runner supports that clock. Upgrade the runners."
    if has_uploads(db, season.id) or season.state == "final" or season.frozen:
        game = shell_word(season.game)
        remedy = f"Make a new season with `leitai admin season create {game} metered=true`"
    else:
        change = "metered=true" + " realtime=false" * bool(season.settings.get("realtime"))
        remedy = f"Switch its clock with `leitai admin season set {season.id} {change}`"
    return (
        f"{stalled}: it is on the wall clock, and the runners take only metered work. {remedy}, "
        "or start a runner that has bubblewrap or pods."
    )


def has_complete_final(season: Row) -> bool:
    return bool(season.state != "final" and 0 < season.final_matches <= season.final_played)


def may_play_final(db: sa.Connection, season: Row) -> bool:
    """Return whether a closed season may have a final.

    It may if it had no complete one, or if a reinstated finalist missed games.
    """
    if season.state != "closed" or not has_complete_final(season):
        return bool(season.state == "closed")
    season_finalists = sa.select(*finalists.c["rank", "games"]).filter_by(season_id=season.id)
    field = db.execute(season_finalists.join(entries).where(IS_RANKED)).all()
    was_cut = matches.select().filter_by(season_id=season.id, state="dropped", kind="final")
    is_uneven = any(not each.rank or each.games != field[0].games for each in field)
    return is_uneven and bool(count(db, was_cut))


def _winners(db: sa.Connection, season: Row) -> Sequence[str]:
    ranked = sa.select(entries.c.name).filter_by(season_id=season.id).where(IS_RANKED)
    if has_complete_final(season):
        first = ranked.join(finalists).where(finalists.c.rank == 1)
    else:
        best = ranked.with_only_columns(sa.func.max(entries.c.rating)).correlate(None)
        first = ranked.where(entries.c.rating == best.scalar_subquery(), entries.c.games > 0)
    return db.scalars(first.order_by(entries.c.id)).all()


def describe_board(board: Row) -> pb.SeasonBoard:
    return pb.SeasonBoard(**{name: getattr(board, name) for name in _BOARD_FIELDS})


def may_see_board(caller: Caller, board: Row, season: Row | pb.Season) -> bool:
    has_begun = season.final_matches > 0 and season.state in ("final", "closed")
    is_revealed = board.state == "held" and has_begun
    return caller.admin or board.state == "in_play" or is_revealed


def require_state(season: Row, now: float, action: str, *allowed: str) -> None:
    if (state := state_of(season, now)) not in allowed:
        how = {"upcoming": "not open yet", "final": "in its final"}.get(state, state)
        remedy = f"To {action}, it must be {' or '.join(allowed)}."
        message = f"{settings_of(season).name} is {how}. {remedy}"
        raise LeitaiError(f"SEASON_IS_{state.upper()}", message)


def require_unfrozen(season: Row, action: str) -> None:
    if season.frozen:
        message = f"{settings_of(season).name} has closed, so it is too late to {action}."
        raise LeitaiError("SEASON_IS_CLOSED", message)


def list_seasons(
    ladder: Ladder, caller: Caller, request: pb.ListSeasonsRequest
) -> pb.ListSeasonsResponse:
    query = sa.select(seasons.c.id).order_by(seasons.c.id.desc())
    if request.game:
        query = query.filter_by(game=normal_name(request.game))
    with ladder.database.reading() as db:
        found = [describe_season(db, each, ladder.now()) for each in db.scalars(query).all()]
    return pb.ListSeasonsResponse(seasons=found)


def get_season(
    ladder: Ladder, caller: Caller, request: pb.GetSeasonRequest
) -> pb.GetSeasonResponse:
    with ladder.database.reading() as db:
        season = describe_season(db, request.season_id, ladder.now())
        its_boards = db.execute(BOARD_HEADERS.filter_by(season_id=season.id).order_by("id")).all()
        offered = sa.select(runners.c.runtimes).filter_by(metered_only=False)
        latest = offered.order_by(runners.c.seen_at.desc()).limit(1)
        runtimes = {} if season.settings.metered else db.scalar(latest) or {}
    allowed = listed(season.settings.runtimes) or runtimes
    return pb.GetSeasonResponse(
        season=season,
        boards=[describe_board(each) for each in its_boards if may_see_board(caller, each, season)],
        runtimes=[Runtime(name=it, contents=runtimes[it]) for it in runtimes if it in allowed],
    )
