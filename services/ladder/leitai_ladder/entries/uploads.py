"""The Submit RPC: checks an upload, stores it as a new version, and queues its build."""

import io
import re
import zipfile
from pathlib import PureWindowsPath

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_core.archives import BOT_MAX_BYTES, BOT_MAX_FILES, read_archive
from leitai_core.errors import LeitaiError
from leitai_core.models.upload import model_bytes
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, fetch, forbidden, insert
from leitai_ladder.entries import quotas
from leitai_ladder.entries.details import describe_version
from leitai_ladder.entries.editing import MAX_NAME_LENGTH, entry_name, require_may_play
from leitai_ladder.entries.states import add_entry
from leitai_ladder.files import put_archive
from leitai_ladder.seasons.details import require_state
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.site.settings import require_accepted_rules
from leitai_ladder.tables import Row, entries, seasons, teams, versions
from leitai_ladder.work.enqueue import queue_intake

_MAX_FILE_NAME_LENGTH = 255
_LONE_FILE_STEMS = {".py": r"[A-Za-z_]\w{0,59}", ".wasm": r"\w[\w.-]{0,59}"}
"""The files that are a whole bot, and the names that each keeps. Any other is renamed "bot"."""
_ARCHIVE_SUFFIXES = ("", ".zip", ".gz", ".tgz", ".tar")
_ARCHIVE_MAGIC = (b"PK", b"\x1f\x8b")


def submit(ladder: Ladder, caller: Caller, request: pb.SubmitRequest) -> pb.SubmitResponse:
    # Deadlines apply to when an upload arrived, not to when it was stored.
    now = ladder.now()
    with ladder.database.reading() as db:
        _check_upload(db, caller, request, now)
    file_name = text.cleaned(PureWindowsPath(request.file_name).name, _MAX_FILE_NAME_LENGTH)
    archive = _as_archive(file_name, request.data)
    size = model_bytes(_unpack(archive))
    digest = put_archive(ladder.blobs, archive)

    with ladder.database.writing() as db:
        season, name, entry = _check_upload(db, caller, request, now)
        entry_id = entry.id if entry else add_entry(db, season.id, caller.team_id, name)
        last = db.scalar(sa.select(sa.func.max(versions.c.number)).filter_by(entry_id=entry_id))
        version_id = insert(
            db,
            versions,
            entry_id=entry_id,
            number=(last or 0) + 1,
            state="uploaded",
            file_name=file_name or "bot",
            size_bytes=len(request.data),
            model_bytes=size,
            source_digest=digest,
            created_at=now,
        )
        queue_intake(db, season.id, "build", version_id, now)
        version = describe_version(fetch(db, versions, version_id), season, owned=True)
    return pb.SubmitResponse(version=version)


def _check_upload(
    db: sa.Connection, caller: Caller, request: pb.SubmitRequest, now: float
) -> tuple[Row, str, Row | None]:
    """Check an upload, and return the season, the entry's name, and the entry if it exists."""
    season = fetch(db, seasons, request.season_id)
    require_state(season, now, "take an upload", "open")
    require_accepted_rules(db, caller)
    settings = settings_of(season)
    if len(request.data) > settings.upload_mib << 20:
        raise LeitaiError(
            "UPLOAD_TOO_LARGE",
            f"The upload is over {settings.upload_mib} MiB. Leave out what the bot does not need, "
            "such as replays, installed packages and what its build makes.",
        )
    quotas.require_upload_quota(db, season.id, caller.team_id, settings.uploads_per_day, now)
    if full := quotas.storage_rejection(db, season, caller.team_id, len(request.data)):
        raise LeitaiError(full.code, f"{full.message} {full.remedy}")
    name = _entry_name_for(db, caller, request)
    named = entries.select().filter_by(season_id=season.id, key=text.key_of(name))
    if (entry := db.execute(named).first()) is None:
        quotas.require_entry_quota(db, season, caller.team_id)
    elif entry.team_id != caller.team_id:
        message = f"Someone else's entry is called {name}. Pick another name."
        raise LeitaiError("NAME_TAKEN", message)
    else:
        require_may_play(db, caller, entry, season)
    return season, name, entry


def _entry_name_for(db: sa.Connection, caller: Caller, request: pb.SubmitRequest) -> str:
    team_entries = entries.select().filter_by(season_id=request.season_id, team_id=caller.team_id)
    if request.entry_id:
        if (entry := db.execute(team_entries.filter_by(id=request.entry_id)).first()) is None:
            raise forbidden("That entry is not your team's in this season. Choose another.")
        return str(entry.name)
    if request.entry.strip():
        return entry_name(request.entry)
    playing = team_entries.filter_by(retired_by=None, disqualified=None)
    latest = playing.order_by(entries.c.id.desc()).limit(1)
    found = quotas.counted_entries(db, request.season_id, caller.team_id) or db.execute(latest)
    if len(names := [str(each.name) for each in found]) > 1:
        raise LeitaiError("WHICH_ENTRY", f"Name the entry: {', '.join(names)}, or a new one.")
    team = fetch(db, teams, caller.team_id)
    return names[0] if names else entry_name(team.name[:MAX_NAME_LENGTH])


def _as_archive(file_name: str, data: bytes) -> bytes:
    """Zip a lone .py or .wasm file. Any other upload must be an archive already."""
    path = PureWindowsPath(file_name)
    if (suffix := path.suffix.lower()) in _LONE_FILE_STEMS:
        stem = path.stem if re.fullmatch(_LONE_FILE_STEMS[suffix], path.stem, re.ASCII) else "bot"
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(zipfile.ZipInfo(stem + suffix), data, zipfile.ZIP_DEFLATED)
        data = packed.getvalue()
    elif not (suffix in _ARCHIVE_SUFFIXES or data.startswith(_ARCHIVE_MAGIC)):
        raise LeitaiError(
            "BAD_ARCHIVE",
            f"{file_name} cannot be a bot by itself: only a .py or .wasm file can. Upload a .zip "
            "of its folder, with the `bot.toml` that says how to run it. Each starter has one.",
        )
    return data


def _unpack(archive: bytes) -> dict[str, bytes]:
    """Return an upload's files, and so reject a bad archive now rather than on a runner."""
    files = read_archive(archive, BOT_MAX_FILES, BOT_MAX_BYTES)
    if not any(files.values()):
        raise LeitaiError("BAD_ARCHIVE", "The upload is empty. Pack the bot's folder afresh.")
    return files
