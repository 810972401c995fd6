"""The files that people may have."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_common.rpc.client import chunks
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.entries.matches import visible_match
from leitai_ladder.files import MatchFiles, get_archive
from leitai_ladder.ladder import Caller, Ladder, fetch, unknown
from leitai_ladder.seasons.final import contenders
from leitai_ladder.seasons.overview import IS_RANKED, may_see
from leitai_ladder.seasons.standings import TEAM_NAME
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, boards, entries, finalists, matches, seasons, teams, versions

_File = tuple[str, Iterable[bytes]]
_NOT_READY = {
    "waiting": ("REPLAY_WAITING", "It appears when every game of its pairing is over."),
    "expired": ("REPLAY_EXPIRED", "It is older than this season keeps replays and logs."),
    "none": ("REPLAY_NONE", "The match was never played to its end, or its replay was too large."),
}


def download(
    ladder: Ladder, caller: Caller, request: pb.DownloadRequest
) -> Iterator[pb.DownloadResponse]:
    name, parts = _KINDS[text.one_of(request.kind, "The kind", _KINDS)](ladder, caller, request)
    name = _plain(name)
    for part in parts:
        for piece in chunks(part):
            yield pb.DownloadResponse(file_name=name, data=piece)
            name = ""


def _replay(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        match = visible_match(db, caller, request.id)
        files = _files(ladder, db, match)
    replay = files.replay([seat.owned for seat in match.seats])
    return f"{match.game}-{match.id}.json.gz", [replay]


def _log(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        match = visible_match(db, caller, request.id)
        if request.seat >= len(match.seats):
            raise unknown("seat", request.seat)
        caller.require_owner(
            fetch(db, entries, match.seats[request.seat].entry_id, "entry").team_id
        )
        files = _files(ladder, db, match)
    return f"{match.game}-{match.id}-seat-{request.seat}.log", [files.log(request.seat)]


def _source(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        version = fetch(db, versions, request.id, "version")
        caller.require_owner(fetch(db, entries, version.entry_id, "entry").team_id)
    if not version.source_digest:
        message = "A built-in bot has no upload. Its source is in the game's release."
        message = message if version.built_in else "The upload was deleted with its account."
        raise LeitaiError("NO_SOURCE", message, Blame.MISSING)
    archive = get_archive(ladder.blobs, version.source_digest)
    return _archive_name(version, archive), [archive]


def _board(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    with ladder.database.reading() as db:
        board = fetch(db, boards, request.id, "board")
        if not may_see(caller, board, fetch(db, seasons, board.season_id, "season")):
            raise unknown("board", request.id)
    return f"{board.name}.json", [board.json.encode()]


def _sources(ladder: Ladder, caller: Caller, request: pb.DownloadRequest) -> _File:
    caller.require_admin()
    with ladder.database.writing() as db:
        season = fetch(db, seasons, request.id, "season")
        record(ladder, db, caller, f"Downloaded the sources of season {season.id}.")
        chosen = db.scalars(sa.select(finalists.c.version_id).filter_by(season_id=season.id)).all()
        sources = db.execute(
            sa.select(*versions.c["id", "number", "file_name", "source_digest"], TEAM_NAME)
            .join_from(versions, entries)
            .join(teams)
            .where(versions.c.id.in_(chosen or [each.id for each in contenders(db, season)]))
            .where(IS_RANKED, versions.c.source_digest.is_not(None))
            .order_by(versions.c.id)
        ).all()
    return f"season-{season.id}-sources.zip", _zipped(ladder, sources)


def _files(ladder: Ladder, db: sa.Connection, match: pb.Match) -> MatchFiles:
    if match.replay in _NOT_READY:
        raise LeitaiError(*_NOT_READY[match.replay], Blame.MISSING)
    return MatchFiles(ladder.blobs, fetch(db, matches, match.id, "match").prefix)


class _Outlet(io.BytesIO):
    """A file that is emptied as it is written, so a zip must not go back in it."""

    def seek(self, *where: int) -> int:
        raise io.UnsupportedOperation

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        written = self.getvalue()
        self.truncate(super().seek(0))
        return written


def _zipped(ladder: Ladder, sources: Sequence[Row]) -> Iterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        for each in sources:
            team = re.sub(r"[^\w-]+", "_", each.team)
            source = get_archive(ladder.blobs, each.source_digest)
            archive.writestr(f"{team}-{each.id}/{_archive_name(each, source)}", source)
            yield outlet.take()
    yield outlet.take()


def _archive_name(version: Row, archive: bytes) -> str:
    """A lone .py file is stored in a zip, and an archive's name need not say what it is."""
    stem = re.sub(r"\W+", "_", version.file_name.partition(".")[0])[:60].strip("_") or "bot"
    suffix = {b"PK": "zip", b"\x1f\x8b": "tar.gz"}.get(archive[:2], "tar")
    return f"v{version.number}-{stem}.{suffix}"


def _plain(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII).lstrip(".-")


_KINDS: dict[str, Callable[[Ladder, Caller, pb.DownloadRequest], _File]] = {
    "replay": _replay,
    "log": _log,
    "source": _source,
    "board": _board,
    "sources": _sources,
}
