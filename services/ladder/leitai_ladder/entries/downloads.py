"""The Download RPC: streams replays, logs, boards and bots' sources to those allowed them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from stat import S_IFREG

import sqlalchemy as sa
from stream_zip import ZIP_AUTO, MemberFile, stream_zip

from leitai.v1 import entries_pb2 as pb
from leitai_common.rpc.client import chunks
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.names import file_stem
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, fetch, unknown
from leitai_ladder.entries.matches import visible_match
from leitai_ladder.files import MatchFiles, get_archive
from leitai_ladder.seasons.details import IS_RANKED, may_see_board
from leitai_ladder.seasons.final import final_versions
from leitai_ladder.seasons.standings import TEAM_NAME
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, boards, entries, finalists, matches, seasons, teams, versions

_File = tuple[str, Iterable[bytes]]
_UNSAFE_IN_FILE_NAME = re.compile(r"[^\w.-]+", re.ASCII)
_ZIP_CHUNK_BYTES = 1 << 20
_NOT_READY = {
    "waiting": ("REPLAY_WAITING", "It appears when every game of its pairing is over."),
    "expired": ("REPLAY_EXPIRED", "It is older than this season keeps replays and logs."),
    "none": ("REPLAY_NONE", "The match was never played to its end, or its replay was too large."),
}


def download(
    ladder: Ladder, caller: Caller, request: pb.DownloadRequest
) -> Iterator[pb.DownloadResponse]:
    name, parts = _KINDS[text.one_of(request.kind, "The kind", _KINDS)](ladder, caller, request)
    name = _UNSAFE_IN_FILE_NAME.sub("_", name).lstrip(".-")
    for part in parts:
        for piece in chunks(part):
            yield pb.DownloadResponse(file_name=name, data=piece)
            name = ""


def _replay(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        match = visible_match(db, caller, request.id)
        files = _match_files(ladder, db, match)
    replay = files.replay([seat.owned for seat in match.seats])
    return f"{file_stem(match.game)}-{match.id}.json.gz", [replay]


def _log(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        match = visible_match(db, caller, request.id)
        if request.seat >= len(match.seats):
            raise unknown("seat", request.seat)
        if match.seats[request.seat].human:
            raise LeitaiError(
                "NO_LOG", "A person played that seat, so it has no log.", Blame.MISSING
            )
        caller.require_owner(fetch(db, entries, match.seats[request.seat].entry_id).team_id)
        files = _match_files(ladder, db, match)
    return f"{file_stem(match.game)}-{match.id}-seat-{request.seat}.log", [files.log(request.seat)]


def _source(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        version = fetch(db, versions, request.id)
        caller.require_owner(fetch(db, entries, version.entry_id).team_id)
    if not version.source_digest:
        message = "A built-in bot has no upload. Its source is in the game's release."
        message = message if version.built_in else "The upload was deleted with its account."
        raise LeitaiError("NO_SOURCE", message, Blame.MISSING)
    archive = get_archive(ladder.blobs, version.source_digest)
    return _archive_name(version, archive), [archive]


def _board(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        board = fetch(db, boards, request.id)
        if not may_see_board(caller, board, fetch(db, seasons, board.season_id)):
            raise unknown("board", request.id)
    return f"{board.name}.json", [board.json.encode()]


def _sources(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    caller.require_admin()
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.id)
        record(ladder, db, caller, f"Downloaded the sources of season {season.id}.")
        chosen = db.scalars(sa.select(finalists.c.version_id).filter_by(season_id=season.id)).all()
        sources = db.execute(
            sa.select(*versions.c["id", "number", "file_name", "source_digest"], TEAM_NAME)
            .join_from(versions, entries)
            .join(teams)
            .where(versions.c.id.in_(chosen or [each.id for each in final_versions(db, season)]))
            .where(IS_RANKED, versions.c.source_digest.is_not(None))
            .order_by(versions.c.id)
        ).all()
    return f"season-{season.id}-sources.zip", _zipped(ladder, sources)


def _match_files(ladder: Ladder, db: sa.Connection, match: pb.Match) -> MatchFiles:
    if match.replay in _NOT_READY:
        raise LeitaiError(*_NOT_READY[match.replay], Blame.MISSING)
    return MatchFiles(ladder.blobs, fetch(db, matches, match.id).prefix)


def _zipped(ladder: Ladder, sources: Sequence[Row]) -> Iterable[bytes]:
    """Stream a zip of the uploads, fetching each only when its turn comes."""

    def member(version: Row) -> MemberFile:
        team = re.sub(r"[^\w-]+", "_", version.team)
        source = get_archive(ladder.blobs, version.source_digest)
        path = f"{team}-{version.id}/{_archive_name(version, source)}"
        # Uploads are usually compressed already.
        return path, datetime.now(), S_IFREG | 0o600, ZIP_AUTO(len(source), level=0), [source]

    return stream_zip(map(member, sources), _ZIP_CHUNK_BYTES)


def _archive_name(version: Row, archive: bytes) -> str:
    """Name an upload by its stored format, which its original name need not show."""
    stem = re.sub(r"\W+", "_", version.file_name.partition(".")[0])[:60].strip("_") or "bot"
    suffix = {b"PK": "zip", b"\x1f\x8b": "tar.gz"}.get(archive[:2], "tar")
    return f"v{version.number}-{stem}.{suffix}"


_KINDS: dict[str, Callable[[Ladder, Caller, pb.DownloadRequest], _File]] = {
    "replay": _replay,
    "log": _log,
    "source": _source,
    "board": _board,
    "sources": _sources,
}
