"""Restores a backup into empty storage, undoing everything if any step fails."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import sqlalchemy as sa

from leitai_common.storage.backup import archive
from leitai_common.storage.backup.archive import BackupSummary, Header, Member, Service, damaged
from leitai_common.storage.backup.tables import continue_ids, load_rows, tables_of
from leitai_common.storage.blobs import Blobs
from leitai_common.storage.database import Database
from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, write_once


def restore_backup(path: Path, services: Sequence[Service], home: Path) -> BackupSummary:
    header = archive.read_header(path)
    known = {each.name: each.schema.revisions() for each in services}
    if any(revision not in known.get(name, ()) for name, revision in header.revisions.items()):
        raise archive.too_new(path)
    home_files = _validate(path, header)
    new_files = _new_home_files(home_files, home)
    summary = BackupSummary(header.created_at, list(header.revisions), keys=len(home_files))
    with contextlib.ExitStack() as opened, contextlib.ExitStack() as undo:
        targets = {each.name: _Target(each, opened) for each in services}
        with contextlib.ExitStack() as transactions:
            for target in targets.values():
                transactions.enter_context(target.transaction(header, undo))
            _load(path, targets, summary)
            for target in targets.values():
                target.finish(header)
            for file, data in new_files.items():
                if write_once(file, data, PRIVATE):
                    undo.callback(file.unlink)
        undo.pop_all()
    return summary


class _Target:
    """The database and blobs of one service that is being restored."""

    connection: sa.Connection

    def __init__(self, service: Service, opened: contextlib.ExitStack) -> None:
        self._schema = service.schema
        self._database = service.storage.connect(service.name)
        opened.callback(self._database.close)
        self.blobs = service.storage.open_blobs(service.name)
        self.tables: dict[str, sa.Table] = {}
        self.has_new_blobs = False

    @contextlib.contextmanager
    def transaction(self, header: Header, undo: contextlib.ExitStack) -> Iterator[None]:
        """Create the tables in one transaction, which blocks any service that starts meanwhile."""
        with self._database.writing() as self.connection:
            if self._schema.revision(self.connection) is not None:
                raise _not_empty(self._database)
            if next(self.blobs.paths(), None):
                raise _not_empty(self.blobs)
            undo.callback(self._delete_blobs)
            if revision := header.revisions.get(self._schema.service):
                self._schema.migrate(self.connection, revision)
                tables = tables_of(self._schema, revision, self.connection)
                self.tables = {table.name: table for table in tables}
                # Delete rows that the migrations inserted, since the backup has them too.
                for table in reversed(tables):
                    self.connection.execute(table.delete())
            yield
        # Another service's transaction may still fail.
        undo.callback(self._drop_tables)

    def finish(self, header: Header) -> None:
        for name, table in self.tables.items():
            continue_ids(self.connection, table, header.last_ids.get(name, 0))
        if self.tables:
            self._schema.migrate(self.connection)

    def _delete_blobs(self) -> None:
        while self.has_new_blobs and (paths := list(itertools.islice(self.blobs.paths(), 1000))):
            self.blobs.delete(paths)

    def _drop_tables(self) -> None:
        with self._database.writing() as connection:
            if revision := self._schema.revision(connection):
                for table in reversed(tables_of(self._schema, revision, connection)):
                    table.drop(connection)
                sa.Table(self._schema.version_table, sa.MetaData()).drop(connection)


def _validate(path: Path, header: Header) -> dict[str, bytes]:
    """Read the whole backup to find damage before any write. Return the files for the home."""
    home_files = {}
    for name, data in archive.read_members(path):
        match name.split("/"):
            case ["home", *rest] if archive.HOME_FILE.fullmatch("/".join(rest)):
                home_files["/".join(rest)] = data
            case [service, "rows" | "blobs", _, *_] if service in header.revisions:
                pass
            case _:
                raise damaged(path, f"it holds {name[:200]!r}")
    return home_files


def _new_home_files(files: dict[str, bytes], home: Path) -> dict[Path, bytes]:
    """Return the files that `home` lacks. Refuses to overwrite a key or a list of trusted keys."""
    placed = {home / name: data for name, data in files.items()}
    if other := [str(it) for it, data in placed.items() if it.exists() and it.read_bytes() != data]:
        raise LeitaiError(
            "NOT_EMPTY",
            f"The backup has other keys than {', '.join(other)}. "
            "Move those files away, or set LEITAI_HOME to a new folder.",
        )
    return {file: data for file, data in placed.items() if not file.exists()}


def _load(path: Path, targets: dict[str, _Target], summary: BackupSummary) -> None:
    for (service, *kind), members in itertools.groupby(
        archive.read_members(path), lambda member: member[0].split("/")[:2]
    ):
        if service == "home":
            continue
        if kind == ["blobs"]:
            summary.blobs += _load_blobs(targets[service], members)
            continue
        try:
            for name, batch in members:
                table = targets[service].tables[name.split("/")[2]]
                summary.rows += load_rows(targets[service].connection, table, batch)
        except (LookupError, ValueError, sa.exc.IntegrityError):
            raise damaged(path, f"the {service}'s rows do not fit its tables") from None


def _load_blobs(target: _Target, members: Iterator[Member]) -> int:
    def put(member: Member) -> None:
        target.blobs.put(member[0].split("/", 2)[2], member[1])

    target.has_new_blobs = True
    return sum(1 for _ in archive.in_parallel(put, members))


def _not_empty(place: Database | Blobs) -> LeitaiError:
    return LeitaiError(
        "NOT_EMPTY",
        f"{place.name} is in use, or has been. Restore into a new LEITAI_HOME, database and "
        "bucket prefix, before `leitai serve` has run there.",
    )
