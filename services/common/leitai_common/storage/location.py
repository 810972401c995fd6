"""Where a service keeps its rows and its files."""

from dataclasses import dataclass, field
from pathlib import Path

from leitai_common.storage.blobs import Blobs, FolderBlobs
from leitai_common.storage.database import Database
from leitai_common.storage.schema import Schema
from leitai_common.storage.sqlite import Sqlite


@dataclass(frozen=True)
class Storage:
    """In `folder`, except for what a URL puts elsewhere. Services may share the URLs."""

    folder: Path
    database_url: str | None = field(default=None, repr=False)
    blobs_url: str | None = None
    migrates: bool = True
    """If not, a database that is behind is refused."""

    def open_database(self, service: str, migrations: Path) -> Database:
        """At its newest schema. `migrations` is an Alembic folder."""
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
        """The database as it is, even with no tables."""
        if not self.database_url:
            return Database(Sqlite(self.folder / f"{service}.db"))
        # Local play does not pay for importing what only a hosted service uses.
        from leitai_common.storage.postgres import Postgres

        return Database(Postgres(self.database_url, service))

    def open_blobs(self, service: str) -> Blobs:
        if not self.blobs_url:
            return FolderBlobs(self.folder / "blobs")
        from leitai_common.storage.bucket import BucketBlobs

        return BucketBlobs(self.blobs_url, service)
