"""Stores releases: their metadata in a database, and each file as a blob named by its digest."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from leitai.v1 import registry_pb2 as pb
from leitai_common.storage.location import Storage
from leitai_core.game.release import CARTRIDGE, PLUGIN, Release
from leitai_registry.tables import activations, games, releases, signatures

SERVICE = "registry"
MIGRATIONS = Path(__file__).parent / "migrations"
_WRITES_AT_ONCE = 8


class Store:
    """Reads and writes releases without checking them: see `ReleasePolicy`. Its methods block."""

    def __init__(self, storage: Storage) -> None:
        self._blobs = storage.open_blobs(SERVICE)
        self._database = storage.open_database(SERVICE, MIGRATIONS)

    def close(self) -> None:
        self._database.close()

    def add(self, release: Release, signed: pb.Signatures) -> pb.Release:
        # Blobs go first, so that no row ever names one that is missing.
        paths = [_blob_path(release.digests[path]) for path in release.files]
        with ThreadPoolExecutor(_WRITES_AT_ONCE) as pool:
            list(pool.map(self._blobs.put, paths, release.files.values()))
        row = releases.insert().values(
            digest=release.digest,
            game=release.cartridge.game,
            version=release.cartridge.version,
            engine_digest=release.engine_digest,
            files=release.digests,
        )
        with self._database.writing() as db:
            if db.execute(releases.select().filter_by(digest=release.digest)).first() is None:
                db.execute(row.values(published_at=datetime.now(UTC)))
            _sign(db, release.digest, signed)
        return self.by_digest(release.digest)[0]

    def add_signatures(self, digest: str, signed: pb.Signatures) -> None:
        with self._database.writing() as db:
            _sign(db, digest, signed)

    def activate(self, digest: str) -> None:
        with self._database.writing() as db:
            row = db.execute(sa.select(releases).filter_by(digest=digest)).one()
            if _served(db, row.game)[:1] != [digest]:
                db.execute(activations.insert().values(game=row.game, release_id=row.id))

    def active_before(self, game: str) -> str | None:
        with self._database.reading() as db:
            return next(iter(_served(db, game)[1:]), None)

    def roll_back(self, game: str, to_digest: str) -> None:
        """Undo the last activation. Concurrent requests for the same target undo only one."""
        with self._database.writing() as db:
            if _served(db, game)[1:] == [to_digest]:
                last = db.scalar(sa.select(sa.func.max(activations.c.id)).filter_by(game=game))
                db.execute(activations.delete().filter_by(id=last))

    def quarantine(self, digest: str, quarantine: pb.Quarantine | None) -> None:
        values = {
            "quarantine_code": quarantine and quarantine.code,
            "quarantine_reason": quarantine and quarantine.reason,
        }
        with self._database.writing() as db:
            db.execute(releases.update().filter_by(digest=digest).values(values))

    def set_ceilings(self, game: str, ceilings: pb.Ceilings) -> None:
        values = {"ceilings": {field.name: value for field, value in ceilings.ListFields()}}
        with self._database.writing() as db:
            _upsert(db, games, key={"name": game}, values=values)

    def active(self, game: str | None = None) -> list[pb.Release]:
        last = sa.select(sa.func.max(activations.c.id)).group_by(activations.c.game)
        query = sa.select(releases).join(activations).where(activations.c.id.in_(last))
        query = query.order_by(releases.c.game)
        return self._select(query if game is None else query.where(releases.c.game == game))

    def every(self, game: str) -> list[pb.Release]:
        query = sa.select(releases).order_by(releases.c.game, releases.c.id)
        return self._select(query.filter_by(game=game) if game else query)

    def summaries(self) -> list[pb.Release]:
        """List every release without its manifests, so that no blob is read."""
        return self._summaries(sa.select(releases))

    def by_digest(self, digest: str) -> list[pb.Release]:
        return self._select(sa.select(releases).where(releases.c.digest == digest))

    def newest_with_engine(self, digest: str) -> list[pb.Release]:
        query = sa.select(releases).where(releases.c.engine_digest == digest)
        return self._select(query.order_by(releases.c.id.desc()).limit(1))

    def blob(self, digest: str) -> bytes:
        """Return a file's bytes. A lost file reads as empty, and so fails its digest check."""
        try:
            return self._blobs.get(_blob_path(digest))
        except FileNotFoundError:
            return b""

    def _select(self, query: sa.Select[Any]) -> list[pb.Release]:
        found = self._summaries(query)
        for release in found:
            release.plugin_json = self.blob(release.files[PLUGIN])
            release.cartridge_json = self.blob(release.files[CARTRIDGE])
        return found

    def _summaries(self, query: sa.Select[Any]) -> list[pb.Release]:
        with self._database.reading() as db:
            return [self._describe(db, row) for row in db.execute(query).all()]

    def _describe(self, db: sa.Connection, row: sa.Row[Any]) -> pb.Release:
        signed = db.execute(
            sa.select(signatures).filter_by(release_id=row.id).order_by(signatures.c.key)
        )
        return pb.Release(
            game=row.game,
            version=row.version,
            release_digest=row.digest,
            engine_digest=row.engine_digest,
            files=row.files,
            signatures=[
                pb.Signatures(key=each.key, engine=each.of_engine, release=each.of_release)
                for each in signed
            ],
            active=_served(db, row.game)[:1] == [row.digest],
            quarantine=row.quarantine_code
            and pb.Quarantine(code=row.quarantine_code, reason=row.quarantine_reason),
            ceilings=db.scalar(sa.select(games.c.ceilings).filter_by(name=row.game)),
        )


def _served(db: sa.Connection, game: str) -> list[str]:
    """Return the digests of the game's active release and of the one before it."""
    query = sa.select(releases.c.digest).join(activations).where(activations.c.game == game)
    return list(db.scalars(query.order_by(activations.c.id.desc()).limit(2)))


def _sign(db: sa.Connection, digest: str, signed: pb.Signatures) -> None:
    release_id = db.scalar(sa.select(releases.c.id).filter_by(digest=digest))
    key = {"release_id": release_id, "key": signed.key}
    values = {"of_engine": signed.engine, "of_release": signed.release}
    _upsert(db, signatures, key=key, values=values)


def _upsert(
    db: sa.Connection, table: sa.Table, *, key: dict[str, Any], values: dict[str, Any]
) -> None:
    if not db.execute(table.update().filter_by(**key).values(values)).rowcount:
        db.execute(table.insert().values(key | values))


def _blob_path(digest: str) -> str:
    return digest.replace(":", "/")
