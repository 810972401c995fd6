"""Stores bot archives, replays and logs in the blob store.

A file is always stored before a database row refers to it.
"""

import gzip
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa
from msgspec import Raw

from leitai_common.storage.blobs import Blobs
from leitai_core.digests import digest_of, is_digest
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.tables import Row, boards, matches, pairings

_NO_NOTES = Raw(b'{"notes":{}}')
_LEVEL = 6


def put_archive(blobs: Blobs, data: bytes) -> str:
    digest = digest_of(data)
    blobs.put(_archive_path(digest), data)
    return digest


def get_archive(blobs: Blobs, digest: str) -> bytes:
    if not is_digest(digest):
        raise LeitaiError("BAD_REQUEST", "Give a digest: sha256: and 64 hex digits.")
    return _get(blobs, _archive_path(digest))


def delete_archives(blobs: Blobs, digests: Collection[str]) -> None:
    if digests:
        blobs.delete([_archive_path(digest) for digest in digests])


@dataclass(frozen=True)
class MatchFiles:
    """A match's files: the public replay, and each seat's log and private notes."""

    blobs: Blobs
    prefix: str

    def store(self, replay: dict[str, Raw], logs: Sequence[bytes]) -> None:
        public = {key: value for key, value in replay.items() if key != "private"}
        private = msgspec.json.decode(replay.get("private", b"[]"), type=list[Raw])
        self._put("replay.json", msgspec.json.encode(public))
        for seat, log in enumerate(logs):
            self._put(f"seat-{seat}.log", log)
            self._put(f"seat-{seat}.json", bytes(private[seat] if private else _NO_NOTES))

    def replay(self, owned: Sequence[bool]) -> bytes:
        """Return the gzipped replay, with the private notes of the seats that are `owned`."""
        if not any(owned):
            return _get(self.blobs, self._path("replay.json"))
        fields = msgspec.json.decode(self._get("replay.json"), type=dict[str, Raw])
        private = [
            Raw(self._get(f"seat-{seat}.json")) if is_owned else _NO_NOTES
            for seat, is_owned in enumerate(owned)
        ]
        return gzip.compress(msgspec.json.encode({**fields, "private": private}), 1)

    def log(self, seat: int) -> bytes:
        return self._get(f"seat-{seat}.log")

    def delete(self, seats: int) -> None:
        names = [f"seat-{seat}.{kind}" for seat in range(seats) for kind in ("log", "json")]
        self.blobs.delete([self._path(name) for name in ("replay.json", *names)])

    def _put(self, name: str, data: bytes) -> None:
        self.blobs.put(self._path(name), gzip.compress(data, _LEVEL, mtime=0))

    def _get(self, name: str) -> bytes:
        return gzip.decompress(_get(self.blobs, self._path(name)))

    def _path(self, name: str) -> str:
        return f"{self.prefix}-{name}.gz"


def stored_match_files(db: sa.Connection, which: sa.ColumnElement[bool]) -> Sequence[Row]:
    """Return the file prefix and the number of seats of each selected match that has files."""
    query = sa.select(matches.c.prefix, boards.c.players).join_from(matches, pairings).join(boards)
    return db.execute(query.where(which, matches.c.prefix.is_not(None))).all()


def _archive_path(digest: str) -> str:
    return digest.replace("sha256:", "archives/")


def _get(blobs: Blobs, path: str) -> bytes:
    try:
        return blobs.get(path)
    except FileNotFoundError:
        message = f"The ladder's storage has no file {path}. Its organiser can restore a backup."
        raise LeitaiError("FILE_LOST", message, Blame.MISSING) from None
