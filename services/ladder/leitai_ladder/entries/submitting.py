"""Taking an upload in."""

import io
import math
import re
import zipfile
from pathlib import PureWindowsPath

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_common.archives import BOT_MAX_BYTES, BOT_MAX_FILES, read_archive
from leitai_common.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.entries.builds import lack_of_storage
from leitai_ladder.entries.editing import (
    LONGEST_NAME,
    entry_name,
    pick,
    require_may_return,
    require_room,
)
from leitai_ladder.entries.pages import describe_version
from leitai_ladder.entries.states import add_entry, cancel_incoming
from leitai_ladder.files import put_archive
from leitai_ladder.ladder import Caller, Ladder, fetch, insert, update
from leitai_ladder.seasons.overview import require_state
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import Row, entries, seasons, teams, versions
from leitai_ladder.work.scheduling import queue_intake

_DAY = 86_400


def submit(ladder: Ladder, caller: Caller, request: pb.SubmitRequest) -> pb.SubmitResponse:
    # An upload is judged by when it came, and not by when it was stored.
    now = ladder.now()
    with ladder.database.reading() as db:
        _allowed(db, caller, request, now)
    file_name, archive = _as_archive(request.file_name, request.data)
    digest = put_archive(ladder.blobs, archive)

    with ladder.database.writing() as db:
        season, name, entry = _allowed(db, caller, request, now)
        entry_id = entry.id if entry else add_entry(db, season.id, caller.team_id, name)
        update(db, entries, entry_id, retired_by=None)
        cancel_incoming(db, entry_id)
        # Or a pick that was made weeks ago, and forgotten, would play the final.
        pick(db, season.id, caller.team_id)
        last = db.scalar(sa.select(sa.func.max(versions.c.number)).filter_by(entry_id=entry_id))
        version_id = insert(
            db,
            versions,
            entry_id=entry_id,
            number=(last or 0) + 1,
            state="uploaded",
            file_name=file_name,
            size_bytes=len(request.data),
            source_digest=digest,
            created_at=now,
        )
        queue_intake(db, season.id, "build", version_id, now)
        version = describe_version(fetch(db, versions, version_id, "version"), owned=True)
    return pb.SubmitResponse(version=version)


def _allowed(
    db: sa.Connection, caller: Caller, request: pb.SubmitRequest, now: float
) -> tuple[Row, str, Row | None]:
    """The season, the entry's name, and the entry if there is one already."""
    season = fetch(db, seasons, request.season_id, "season")
    require_state(season, now, "take an upload", "open")
    settings = settings_of(season)
    if len(request.data) > settings.upload_mib << 20:
        raise LeitaiError(
            "UPLOAD_TOO_LARGE",
            f"The upload is over {settings.upload_mib} MiB. Leave out what the bot does not need, "
            "such as replays, installed packages and what its build makes.",
        )
    _require_allowance(db, season.id, caller.team_id, settings.uploads_per_day, now)
    if full := lack_of_storage(db, season, caller.team_id, len(request.data)):
        raise LeitaiError(full.code, f"{full.message} {full.remedy}")
    name = entry_name(request.entry.strip() or _usual_name(db, season.id, caller.team_id))
    named = entries.select().filter_by(season_id=season.id, key=text.key_of(name))
    if (entry := db.execute(named).first()) is None:
        require_room(db, season, caller.team_id)
    elif entry.team_id != caller.team_id:
        raise LeitaiError(
            "NAME_TAKEN", f"Someone else's entry is called {name}. Pick another name."
        )
    elif entry.retired_by:
        require_may_return(db, caller, entry, season)
    return season, name, entry


def _require_allowance(
    db: sa.Connection, season_id: int, team_id: int, most: int, now: float
) -> None:
    oldest = db.scalar(
        sa.select(versions.c.created_at)
        .join(entries)
        .filter_by(season_id=season_id, team_id=team_id)
        .order_by(versions.c.created_at.desc())
        .offset(most - 1)
        .limit(1)
    )
    if oldest is not None and (wait := oldest + _DAY - now) > 0:
        raise LeitaiError(
            "TOO_MANY_UPLOADS",
            f"A team may upload {most:,} times in 24 hours. Try again in {math.ceil(wait / 60):,} "
            "minutes; `leitai check --sandbox` tries a bot at home.",
            Blame.TOO_OFTEN,
        )


def _usual_name(db: sa.Connection, season_id: int, team_id: int) -> str:
    theirs = sa.select(entries.c.name).filter_by(season_id=season_id, team_id=team_id)
    names: list[str] = list(db.scalars(theirs.filter_by(retired_by=None).order_by("id")))
    if len(names) > 1:
        raise LeitaiError("WHICH_ENTRY", f"Name the entry: {', '.join(names)}, or a new one.")
    return names[0] if names else fetch(db, teams, team_id, "team").name[:LONGEST_NAME]


def _as_archive(file_name: str, data: bytes) -> tuple[str, bytes]:
    """With a name to save it under. A runner would find the same faults, but later."""
    path = PureWindowsPath(file_name.strip())
    stem = re.sub(r"\W+", "_", path.name.partition(".")[0], flags=re.ASCII)[:60].strip("_") or "bot"
    if path.suffix.lower() == ".py":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(zipfile.ZipInfo(f"{stem}.py"), data, zipfile.ZIP_DEFLATED)
        data = packed.getvalue()
    if not any(read_archive(data, BOT_MAX_FILES, BOT_MAX_BYTES).values()):
        raise LeitaiError("BAD_ARCHIVE", "The upload is empty. Pack the bot's folder afresh.")
    suffix = {b"PK": "zip", b"\x1f\x8b": "tar.gz"}.get(data[:2], "tar")
    return f"{stem}.{suffix}", data
