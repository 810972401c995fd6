"""Where releases are kept: rows in a database, and each file as a blob named by its digest."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from obstore.store import LocalStore

from leitai.v1 import registry_pb2 as pb
from leitai_common.database import open_database
from leitai_common.errors import Blame, LeitaiError
from leitai_common.release import CARTRIDGE, PLUGIN, Release
from leitai_registry.tables import games, releases, signatures

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "registry_version"


class Store:
    """Its methods block. It stores what it is given: checking is the service's job."""

    def __init__(self, folder: Path) -> None:
        self._database = open_database(folder / "registry.db", MIGRATIONS, VERSION_TABLE)
        self._blobs = LocalStore(folder / "blobs", mkdir=True)

    def close(self) -> None:
        self._database.dispose()

    def add(self, release: Release, signed: pb.Signatures) -> pb.Release:
        """Store a release and make it its game's active one."""
        # Blobs go first, so that no row ever names one that is missing.
        for path, data in release.files.items():
            self._blobs.put(_blob_path(release.digests[path]), data)
        game = release.cartridge.game
        with self._database.begin() as connection:
            this = sa.select(releases).where(releases.c.digest == release.digest)
            if connection.execute(this).first() is None:
                connection.execute(
                    releases.insert().values(
                        digest=release.digest,
                        game=game,
                        version=release.cartridge.version,
                        engine_digest=release.engine_digest,
                        files=release.digests,
                        published_at=datetime.now(UTC),
                    )
                )
            row = connection.execute(this).one()
            _put(
                connection,
                signatures,
                key={"release_id": row.id, "key": signed.key},
                values={"of_engine": signed.engine, "of_release": signed.release},
            )
            _put(connection, games, key={"name": game}, values={"active_release_id": row.id})
            return self._describe(connection, row)

    def active(self, game: str | None = None) -> list[pb.Release]:
        query = sa.select(releases).join(games).order_by(games.c.name)
        return self._select(query if game is None else query.where(games.c.name == game))

    def by_digest(self, digest: str) -> list[pb.Release]:
        return self._select(sa.select(releases).where(releases.c.digest == digest))

    def newest_with_engine(self, digest: str) -> list[pb.Release]:
        query = sa.select(releases).where(releases.c.engine_digest == digest)
        return self._select(query.order_by(releases.c.id.desc()).limit(1))

    def blob(self, digest: str) -> bytes:
        try:
            return self._blobs.get(_blob_path(digest)).bytes().to_bytes()
        except FileNotFoundError:
            raise LeitaiError(
                "BLOB_MISSING",
                f"The registry has lost the file {digest}. Publish its release again.",
                Blame.PLATFORM,
            ) from None

    def _select(self, query: sa.Select[Any]) -> list[pb.Release]:
        with self._database.begin() as connection:
            return [self._describe(connection, row) for row in connection.execute(query).all()]

    def _describe(self, connection: sa.Connection, row: sa.Row[Any]) -> pb.Release:
        signed = connection.execute(sa.select(signatures).filter_by(release_id=row.id))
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
            plugin_json=self.blob(row.files[PLUGIN]),
            cartridge_json=self.blob(row.files[CARTRIDGE]),
        )


def _put(
    connection: sa.Connection, table: sa.Table, *, key: dict[str, Any], values: dict[str, Any]
) -> None:
    if not connection.execute(table.update().filter_by(**key).values(values)).rowcount:
        connection.execute(table.insert().values(key | values))


def _blob_path(digest: str) -> str:
    return digest.replace(":", "/")
