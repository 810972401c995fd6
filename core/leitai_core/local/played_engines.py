"""Keeps every engine that is played on this machine, so that its replays can be verified later."""

import contextlib
import json
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.release_files import read_stored
from leitai_core.local.released_engines import engine_folder, keep


def keep_played(release: Release) -> None:
    keep(release, home.played_folder())


def find_played(engine_digest: str) -> Release | None:
    """Return the latest release with that engine, or None if no intact copy is here."""
    release = read_stored(engine_folder(engine_digest, home.played_folder()))
    if release and release.engine_digest == engine_digest:
        return release
    return _from_database(engine_digest, home.played_folder())


def _from_database(engine_digest: str, folder: Path) -> Release | None:
    """Read the SQLite registry in which Leitai 0.1 kept played releases."""
    if not (path := folder / "registry.db").is_file():
        return None
    import sqlite3

    query = "SELECT files FROM releases WHERE engine_digest = ? ORDER BY id DESC"
    try:
        with contextlib.closing(sqlite3.connect(path)) as database:
            rows = database.execute(query, [engine_digest]).fetchall()
    except sqlite3.DatabaseError as error:
        message = f"Cannot use {path}: {error}. Restore it, or move it away."
        raise LeitaiError("BAD_DATABASE", message) from None
    for (listing,) in rows:
        digests: dict[str, str] = json.loads(listing)
        blobs = {name: folder / "blobs" / it.replace(":", "/") for name, it in digests.items()}
        with contextlib.suppress(FileNotFoundError, LeitaiError):
            release = Release({name: blob.read_bytes() for name, blob in blobs.items()})
            if release.digests == digests and release.engine_digest == engine_digest:
                return release
    return None
