"""The SQLite back end of `Database`: one file, in WAL mode."""

import contextlib
import sqlite3
import time
from pathlib import Path

import sqlalchemy as sa

from leitai_common.storage.database import BUSY_SECONDS, busy
from leitai_common.storage.election import Election, ErrorTranslator, Unopposed
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, keep_private
from leitai_core.system.permissions import make_private_folder

_UNUSABLE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        make_private_folder(path.parent)
        # SQLite gives its write-ahead log the permissions of this file.
        with contextlib.suppress(FileExistsError):
            path.touch(PRIVATE, exist_ok=False)
        keep_private(path)
        self.readers, self.writers = _engine(path), _engine(path)
        sa.event.listen(self.readers, "connect", _forbid_writing)
        sa.event.listen(self.readers, "begin", lambda reader: reader.exec_driver_sql("BEGIN"))

    def lock(self, connection: sa.Connection, *, brief: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def election(self, seconds: float, translator: ErrorTranslator) -> Election:
        return Unopposed()

    def translate(self, error: sa.exc.DBAPIError) -> LeitaiError | None:
        code, cause = _code(error.orig), f"Cannot use {self.name}: {error.orig}."
        if code == sqlite3.SQLITE_BUSY:
            return busy(self.name)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return outage("DISK_FAILED", f"{cause} Check the disk and its free space.")
        if code in _UNUSABLE:
            return LeitaiError("BAD_DATABASE", f"{cause} Restore it, or move it away.")
        return None


def _engine(path: Path) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        # Left to itself the driver starts no transaction for a query or a migration.
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        max_overflow=-1,
        hide_parameters=True,
    )
    sa.event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, record: object) -> None:
    _use_wal(connection)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    # The log grows for as long as a backup reads. This lets it shrink again.
    connection.execute(f"PRAGMA journal_size_limit = {16 << 20}")


def _use_wal(connection: sqlite3.Connection) -> None:
    """Switch to WAL mode, with retries: if processes race, SQLite ignores the busy timeout."""
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _forbid_writing(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA query_only = ON")


def _code(error: BaseException | None) -> int:
    """Return SQLite's primary result code, without the extended bits."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
