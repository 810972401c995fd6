"""Opens a service's database and blob store, in a local folder or at the configured URLs."""

from dataclasses import dataclass, field
from pathlib import Path

from leitai_common.storage.blobs import Blobs, FolderBlobs
from leitai_common.storage.database import Database
from leitai_common.storage.schema import Schema
from leitai_common.storage.sqlite import Sqlite


@dataclass(frozen=True)
class Storage:
    """Where data is kept: in `folder`, unless a URL says otherwise. Services may share URLs."""

    folder: Path
    database_url: str | None = field(default=None, repr=False)
    blobs_url: str | None = None
    migrates: bool = True
    """Whether to migrate an outdated database. If not, it is refused."""

    def open_database(self, service: str, migrations: Path) -> Database:
        """Open the database at its newest schema. `migrations` is an Alembic folder."""
        database, schema = self.connect(service), Schema(service, migrations)
        try:
            if self.migrates:
                schema.bring_up_to_date(database)
            else:
                schema.require_up_to_date(database)
        except BaseException:
            database.close()
            raise
        return database

    def connect(self, service: str) -> Database:
        """Open the database without checking or migrating its schema."""
        if not self.database_url:
            return Database(Sqlite(self.folder / f"{service}.db"))
        # Imported here, so that a service on SQLite does not pay for it.
        from leitai_common.storage.postgres import Postgres

        return Database(Postgres(self.database_url, service))

    def open_blobs(self, service: str) -> Blobs:
        if not self.blobs_url:
            return FolderBlobs(self.folder / "blobs")
        from leitai_common.storage.bucket import BucketBlobs

        return BucketBlobs(self.blobs_url, service)
