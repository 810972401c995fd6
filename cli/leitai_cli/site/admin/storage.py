"""Lists the services whose storage `backup`, `restore` and `migrate` work on."""

from pathlib import Path

import leitai_ladder
import leitai_registry
from leitai_common.storage.backup.archive import Service
from leitai_common.storage.location import Storage
from leitai_common.storage.schema import Schema


def services_in(folder: Path, database_url: str | None, blobs_url: str | None) -> list[Service]:
    """List the services, ladder first: it refers to registry rows, which are never deleted."""
    return [
        Service(
            Schema(name, Path(package.__path__[0], "migrations")),
            Storage(folder / name, database_url, blobs_url),
            needs_blobs=package is leitai_registry,
        )
        for name, package in (("ladder", leitai_ladder), ("registry", leitai_registry))
    ]
