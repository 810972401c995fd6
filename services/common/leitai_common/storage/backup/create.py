"""Creates a backup while the services keep running."""

import contextlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from leitai_common.storage.backup import archive
from leitai_common.storage.backup.archive import BackupSummary, Header, Member, Service
from leitai_common.storage.backup.tables import dump_rows, last_id, tables_of
from leitai_common.storage.blobs import Blobs
from leitai_core.errors import LeitaiError


@dataclass(frozen=True)
class _Snapshot:
    service: Service
    revision: str
    connection: sa.Connection
    tables: list[sa.Table]


def create_backup(path: Path, services: Sequence[Service], home: Path) -> BackupSummary:
    """Write a backup to `path`. Never migrates, since an older Leitai may be the one running."""
    _check_replaceable(path)
    blobs = {each.name: each.storage.open_blobs(each.name) for each in services}
    with contextlib.ExitStack() as reading:
        snapshots = [found for each in services if (found := _snapshot(each, reading))]
        if not snapshots:
            raise LeitaiError(
                "NOTHING_TO_BACK_UP",
                "No ladder or registry has kept anything there. "
                "Give the LEITAI_HOME, --database and --blobs that `leitai serve` has.",
            )
        for snapshot in snapshots:
            if snapshot.service.needs_blobs:
                _check_has_blobs(snapshot, blobs[snapshot.service.name])
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        revisions = {each.service.name: each.revision for each in snapshots}
        last_ids = {
            table.name: last_id(it.connection, table) for it in snapshots for table in it.tables
        }
        header = Header(archive.FORMAT, now, revisions, last_ids)
        summary = BackupSummary(header.created_at, list(header.revisions))

        def members() -> Generator[Member, None, None]:
            for snapshot in snapshots:
                yield from _rows(snapshot, summary)
            # A blob is written before the row that names it, so list blobs after reading rows.
            reading.close()
            for name in header.revisions:
                yield from _blobs(name, blobs[name], summary)
            yield from _home_files(home, summary)

        with contextlib.closing(members()) as stream:
            archive.write_backup(path, header, stream)
    return summary


def _check_replaceable(path: Path) -> None:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if path.is_file():
        with contextlib.suppress(LeitaiError):
            archive.read_header(path)
            return
    raise LeitaiError("FILE_EXISTS", f"{path} exists, and is no backup. Name another file.")


def _snapshot(service: Service, reading: contextlib.ExitStack) -> _Snapshot | None:
    database = reading.enter_context(contextlib.closing(service.storage.connect(service.name)))
    connection = reading.enter_context(database.reading())
    if (revision := service.schema.revision(connection)) is None:
        return None
    service.schema.check_known(revision, database.name)
    tables = tables_of(service.schema, revision, connection)
    return _Snapshot(service, revision, connection, tables)


def _rows(snapshot: _Snapshot, summary: BackupSummary) -> Iterator[Member]:
    for table in snapshot.tables:
        count = sa.select(sa.func.count()).select_from(table)
        summary.rows += snapshot.connection.execute(count).scalar_one()
        for number, batch in enumerate(dump_rows(snapshot.connection, table)):
            yield f"{snapshot.service.name}/rows/{table.name}/{number}.json", batch


def _blobs(service: str, blobs: Blobs, summary: BackupSummary) -> Iterator[Member]:
    def fetch(path: str) -> Member | None:
        try:
            return f"{service}/blobs/{path}", blobs.get(path)
        except FileNotFoundError:
            # The blob has expired since it was listed.
            return None

    for member in filter(None, archive.in_parallel(fetch, blobs.paths())):
        summary.blobs += 1
        yield member


def _check_has_blobs(snapshot: _Snapshot, blobs: Blobs) -> None:
    """Refuse rows without blobs, or a forgotten --blobs would silently give useless backups."""
    has_rows = any(last_id(snapshot.connection, table) for table in snapshot.tables)
    if has_rows and not next(blobs.paths(), None):
        raise LeitaiError(
            "BLOBS_MISSING",
            f"The {snapshot.service.name} has rows, but no files in {blobs.name}. "
            "Give the --blobs that `leitai serve` has.",
        )


def _home_files(home: Path, summary: BackupSummary) -> Iterator[Member]:
    for path in sorted([*home.glob("keys/*"), *home.glob("trusted-*")]):
        name = path.relative_to(home).as_posix()
        if archive.HOME_FILE.fullmatch(name) and path.is_file():
            summary.keys += 1
            yield f"home/{name}", path.read_bytes()
