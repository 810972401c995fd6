"""The PostgreSQL back end of `Database`. Several services may share one server and database."""

import re
import zlib
from typing import Any

import sqlalchemy as sa

from leitai_common.storage.database import BUSY_SECONDS, busy
from leitai_common.storage.election import Election, ErrorTranslator, PostgresElection
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError

_READERS = 8
"""More than the ladder's threads for the site, so that some are always left for its runners."""
MAX_CONNECTIONS = _READERS + 2
"""The most that one replica opens: its readers, one writer, and one for an election."""
_DEFAULTS = {
    "connect_timeout": "3",
    "keepalives_idle": "4",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
    "client_encoding": "utf8",
}
"""Connection settings that detect a lost server in seconds. The URL may override them."""
_WRITER_SETTINGS = (
    f"SET lock_timeout = '{BUSY_SECONDS}s'; "
    # A writer whose machine vanishes would otherwise hold the lock for hours.
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
_BRIEF_PAUSE_MS = 10_000
_LOCK_NOT_AVAILABLE = "55P03"
_NOT_PERMITTED = "42501"
_TABLE_EXISTS = "42P07"
_OUT_OF_RANGE = "22003"
_FULL = re.compile("too many (clients|connections)|connection slots")
"""A refused connection has no SQLSTATE, so only its message tells that the server is full."""


class Postgres:
    def __init__(self, url: str, service: str) -> None:
        parsed = _parse(url)
        self.name = parsed.set(query={})._replace(password=None).render_as_string()
        self._service = service
        self.readers: sa.Engine = _engine(
            parsed, "REPEATABLE READ", **_pool(_READERS)
        ).execution_options(postgresql_readonly=True)
        # With REPEATABLE READ, a writer would see the data from before it waited for the lock.
        self.writers = _engine(parsed, "READ COMMITTED", **_pool(1))
        # An election keeps its one connection for as long as it lasts.
        self._voters = _engine(parsed, "AUTOCOMMIT", poolclass=sa.NullPool)
        for engine in (self.writers, self._voters):
            sa.event.listen(engine, "connect", _configure_writer)

    def lock(self, connection: sa.Connection, *, brief: bool) -> None:
        lock = f"SELECT pg_advisory_xact_lock({_key(self._service)})"
        limit = f"set_config('idle_in_transaction_session_timeout', '{_BRIEF_PAUSE_MS}', true)"
        connection.exec_driver_sql(f"{lock}, {limit}" if brief else lock)

    def election(self, seconds: float, translator: ErrorTranslator) -> Election:
        return PostgresElection(self._voters, _key(f"{self._service} leader"), seconds, translator)

    def translate(self, error: sa.exc.DBAPIError) -> LeitaiError | None:
        state = getattr(error.orig, "sqlstate", None)
        cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
        if state == _LOCK_NOT_AVAILABLE:
            return busy(self.name)
        if state == _OUT_OF_RANGE:
            return LeitaiError("NUMBER_TOO_LARGE", "A number is too large. Give a smaller one.")
        if state in (_NOT_PERMITTED, _TABLE_EXISTS):
            return LeitaiError(
                "BAD_DATABASE",
                f"Cannot use {self.name}: {cause}. "
                "Give Leitai a database of its own, which that user owns.",
            )
        if isinstance(error, sa.exc.OperationalError) or error.connection_invalidated:
            remedy = (
                f"Each replica opens up to {MAX_CONNECTIONS} connections: run fewer, or raise the "
                "server's max_connections or the user's limit."
                if _FULL.search(cause)
                else "Check that the server is running, that the database exists, and the URL's "
                "user and password."
            )
            return outage("DATABASE_UNREACHABLE", f"Cannot use {self.name}: {cause}. {remedy}")
        if error.statement is None and state is None:
            raise _bad_url(f"is refused: {cause}")
        return None


def _key(name: str) -> int:
    return zlib.crc32(f"leitai {name}".encode())


def _parse(url: str) -> sa.URL:
    # No message quotes the URL: where it is malformed, any part may be the password.
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise _bad_url("cannot be read") from None
    if parsed.drivername not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise _bad_url("is not PostgreSQL's")
    if url.count("@") > 1:
        raise _bad_url("has more than one @ (in a password, write it as %40)")
    return parsed.set(drivername="postgresql")


def _bad_url(fault: str) -> LeitaiError:
    return LeitaiError(
        "BAD_DATABASE_URL",
        f"The database's URL {fault}. Write it as postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "or give none to use SQLite.",
    )


def _pool(connections: int) -> dict[str, int]:
    return {"pool_size": connections, "max_overflow": 0, "pool_timeout": BUSY_SECONDS}


def _engine(url: sa.URL, isolation: str, **pool: object) -> sa.Engine:
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg", query={**_DEFAULTS, **url.query}),
            isolation_level=isolation,
            pool_pre_ping=True,
            hide_parameters=True,
            **pool,
        )
    except ImportError:
        raise LeitaiError(
            "POSTGRES_MISSING",
            "PostgreSQL needs the package psycopg. Install Leitai with its `postgres` extra: "
            "pip install '.[postgres]' in a clone.",
        ) from None


def _configure_writer(connection: Any, record: object) -> None:
    connection.execute(_WRITER_SETTINGS)
    connection.commit()
