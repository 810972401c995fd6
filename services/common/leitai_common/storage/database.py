"""A service's database: any number of readers, and one writer at a time."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterator
from typing import Any, Protocol

import sqlalchemy as sa

from leitai_common.storage.election import Election, ErrorTranslator
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError

BUSY_SECONDS = 60
"""How long a writer waits for the write lock."""


class BackEnd(Protocol):
    """What differs between SQLite and PostgreSQL."""

    name: str
    """The database's location, without any password, for messages."""
    readers: sa.Engine
    """An engine whose transactions see one snapshot, and cannot write."""
    writers: sa.Engine

    def lock(self, connection: sa.Connection, *, brief: bool) -> None:
        """Wait for the writers of other processes, and hold them off until the transaction ends."""

    def election(self, seconds: float, translator: ErrorTranslator) -> Election: ...

    def translate(self, error: sa.exc.DBAPIError) -> LeitaiError | None:
        """Return the error to show, or None if the statement is at fault and not the database."""


class Database:
    """Opens read and write transactions. Its methods block, and any thread may call them."""

    def __init__(self, back_end: BackEnd) -> None:
        self.name = back_end.name
        self._back_end = back_end
        self._write_lock = _FifoLock()
        self._is_closed = False
        self._transactions = 0
        self._count_lock = threading.RLock()
        for engine in (back_end.readers, back_end.writers):
            sa.event.listen(engine, "before_cursor_execute", _replace_nul, retval=True)

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Open a read-only snapshot, taken at the first query. It never waits for a writer.

        Never open one inside another: connections are few, and threads that each hold one while
        they wait for a second would block each other.
        """
        with self._transaction(self._back_end.readers) as connection:
            yield connection

    @contextlib.contextmanager
    def writing(self, *, brief: bool = False) -> Iterator[sa.Connection]:
        """Open a transaction that excludes the service's other writers, and is durable at its end.

        Set `brief` if it never pauses for seconds. Such a pause then means that the process is
        frozen, and PostgreSQL ends the transaction so that other replicas can write.
        """
        with (
            self._write_lock.hold(self.name),
            self._transaction(self._back_end.writers) as connection,
        ):
            self._back_end.lock(connection, brief=brief)
            yield connection

    def election(self, seconds: float) -> Election:
        """Join the election among the service's replicas. A leader silent for `seconds` loses."""
        return self._back_end.election(seconds, self._translate_errors)

    def close(self) -> None:
        """Close every connection, as soon as no thread has a transaction. It does not wait."""
        self._is_closed = True
        self._count_transactions(0)

    @contextlib.contextmanager
    def _transaction(self, engine: sa.Engine) -> Iterator[sa.Connection]:
        self._count_transactions(1)
        try:
            with self._translate_errors(), engine.begin() as connection:
                yield connection
        finally:
            self._count_transactions(-1)

    def _count_transactions(self, change: int) -> None:
        with self._count_lock:
            self._transactions += change
            # SQLAlchemy would leave a connection that is in use to the garbage collector.
            if self._is_closed and not self._transactions:
                self._back_end.readers.dispose()
                self._back_end.writers.dispose()

    @contextlib.contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.TimeoutError:
            raise busy(self.name) from None
        except sa.exc.DBAPIError as error:
            if translated := self._back_end.translate(error):
                raise translated from None
            raise


def busy(name: str) -> LeitaiError:
    return outage(
        "DATABASE_BUSY",
        f"The database {name} has been busy for {BUSY_SECONDS} seconds. "
        "Try again, or stop whatever else is writing to it.",
    )


class _FifoLock:
    """A lock that serves threads in order. SQLite's own lock makes them sleep and retry."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[int] = deque()

    @contextlib.contextmanager
    def hold(self, name: str) -> Iterator[None]:
        me = threading.get_ident()
        if me in self._queue.copy():
            raise RuntimeError("This thread is already writing, and would wait for itself.")
        try:
            with self._changed:
                self._queue.append(me)
                if not self._changed.wait_for(lambda: self._queue[0] == me, BUSY_SECONDS):
                    raise busy(name)
            yield
        finally:
            with self._changed:
                self._queue.remove(me)
                self._changed.notify_all()


def _replace_nul(
    connection: object, cursor: object, statement: str, values: Any, context: object, many: bool
) -> tuple[str, Any]:
    """Replace NUL in text, which PostgreSQL cannot store, so that both back ends agree."""
    return statement, _without_nul(values)


def _without_nul(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, dict):
        return {name: _without_nul(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_without_nul, value))
    return value
