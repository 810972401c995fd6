"""Opening a season, with its boards and its anchors."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from leitai.v1 import registry_pb2
from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board, beyond_limits
from leitai_core.game.release import REFERENCE
from leitai_core.text import decode_text
from leitai_ladder.entries.states import activate, add_entry
from leitai_ladder.ladder import Caller, Ladder, fetch, insert
from leitai_ladder.seasons.boards import checked_board, store_board
from leitai_ladder.seasons.overview import describe_season
from leitai_ladder.seasons.settings import cartridge_of, changed, require_known_options
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import seasons, versions


@dataclass(frozen=True)
class Opening:
    """All that a new season needs from other services, gathered before the lock is taken."""

    release: registry_pb2.Release
    cartridge_json: str
    settings: dict[str, Any]
    boards: list[Board]


def create_season(
    ladder: Ladder, caller: Caller, request: pb.CreateSeasonRequest
) -> pb.CreateSeasonResponse:
    opening = prepare(ladder, ladder.games.release(request.game.strip().lower()), request.settings)
    with ladder.database.writing() as db:
        season_id = open_season(db, opening, ladder.now())
        season = describe_season(db, season_id, ladder.now())
        record(ladder, db, caller, f"Made season {season.id}, {season.settings.name}.")
    return pb.CreateSeasonResponse(season=season)


def prepare(ladder: Ladder, release: registry_pb2.Release, given: pb.SeasonSettings) -> Opening:
    if release.HasField("quarantine"):
        told = release.quarantine
        raise LeitaiError(told.code, f"{release.game} is quarantined. {told.reason}")
    if REFERENCE not in release.files:
        message = f"{release.game} has no {REFERENCE} to try entries on. Rebuild its release."
        raise LeitaiError("NO_REFERENCE", message)
    cartridge_json = decode_text(release.cartridge_json)
    cartridge = cartridge_of(cartridge_json)
    settings = changed({}, given, cartridge, ladder.now())
    require_known_options(given, cartridge_json)
    paths = {digest: path for path, digest in release.files.items()}
    files = [
        ladder.games.file(release, paths[each.sha256])
        for each in (*cartridge.maps, *cartridge.season_maps)
        if each.sha256 in paths
        and each.players > 1
        and not beyond_limits(each, cartridge.limits.boards)
    ]
    if not files:
        message = f"{release.game} has no basic board for two or more. Add one to its release."
        raise LeitaiError("NO_BOARDS", message)
    boards = [checked_board(ladder, data, cartridge, release.engine_digest) for data in files]
    return Opening(release, cartridge_json, settings, boards)


def open_season(db: sa.Connection, opening: Opening, now: float) -> int:
    season_id = insert(
        db,
        seasons,
        game=opening.release.game,
        release_digest=opening.release.release_digest,
        engine_digest=opening.release.engine_digest,
        cartridge_json=opening.cartridge_json,
        state="open",
        settings=opening.settings,
        created_at=now,
    )
    for board in opening.boards:
        store_board(db, season_id, board, "in_play")
    bots = cartridge_of(opening.cartridge_json).extras.bots
    for bot in bots if len(bots) > 1 else sorted({*bots, "idle"}):
        entry_id = add_entry(db, season_id, None, bot)
        version_id = insert(
            db,
            versions,
            entry_id=entry_id,
            number=1,
            state="admitted",
            built_in=bot,
            created_at=now,
        )
        activate(db, fetch(db, versions, version_id, "version"))
    return season_id
