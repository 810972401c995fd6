"""Creates a season from a game's release, with its boards and its anchors (built-in bots)."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from leitai.v1 import registry_pb2
from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board, beyond_limits
from leitai_core.game.names import normal_name
from leitai_core.game.release import REFERENCE
from leitai_core.text import decode_text
from leitai_ladder.context import Caller, Ladder, fetch, insert
from leitai_ladder.entries.states import activate, add_entry
from leitai_ladder.seasons.boards import checked_board, store_board
from leitai_ladder.seasons.details import describe_season
from leitai_ladder.seasons.settings import cartridge_of, merge_settings
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import seasons, versions


@dataclass(frozen=True)
class SeasonDraft:
    """All that a new season needs from other services, gathered before the lock is taken."""

    release: registry_pb2.Release
    cartridge_json: str
    settings: dict[str, Any]
    boards: list[Board]


def create_season(
    ladder: Ladder, caller: Caller, request: pb.CreateSeasonRequest
) -> pb.CreateSeasonResponse:
    release = ladder.games.release(normal_name(request.game))
    draft = draft_season(ladder, release, request.settings)
    with ladder.database.writing() as db:
        season_id = open_season(db, draft, ladder.now())
        season = describe_season(db, season_id, ladder.now())
        record(ladder, db, caller, f"Made season {season.id}, {season.settings.name}.")
    return pb.CreateSeasonResponse(season=season)


def draft_season(
    ladder: Ladder, release: registry_pb2.Release, given: pb.SeasonSettings
) -> SeasonDraft:
    if release.HasField("quarantine"):
        quarantine = release.quarantine
        raise LeitaiError(quarantine.code, f"{release.game} is quarantined. {quarantine.reason}")
    if REFERENCE not in release.files:
        message = f"{release.game} has no {REFERENCE} to try entries on. Rebuild its release."
        raise LeitaiError("NO_REFERENCE", message)
    cartridge_json = decode_text(release.cartridge_json)
    cartridge = cartridge_of(cartridge_json)
    settings = merge_settings({}, given, cartridge_json, ladder.now())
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
    boards = [checked_board(ladder, data, cartridge_json, release.engine_digest) for data in files]
    return SeasonDraft(release, cartridge_json, settings, boards)


def open_season(db: sa.Connection, draft: SeasonDraft, now: float) -> int:
    season_id = insert(
        db,
        seasons,
        game=draft.release.game,
        release_digest=draft.release.release_digest,
        engine_digest=draft.release.engine_digest,
        cartridge_json=draft.cartridge_json,
        state="open",
        settings=draft.settings,
        created_at=now,
    )
    for board in draft.boards:
        store_board(db, season_id, board, "in_play")
    bots = cartridge_of(draft.cartridge_json).extras.bots
    for bot in bots if len(bots) > 1 else sorted({*bots, "idle"}):
        version = {"number": 1, "state": "admitted", "built_in": bot, "created_at": now}
        version_id = insert(db, versions, entry_id=add_entry(db, season_id, None, bot), **version)
        activate(db, fetch(db, versions, version_id))
    return season_id
