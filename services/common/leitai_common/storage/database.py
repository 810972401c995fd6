"""A service's database: any number of readers, and one writer at a time."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterator
from typing import Any, Protocol

import sqlalchemy as sa

from leitai_common.storage.election import Election, Explained
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError

BUSY_SECONDS = 60
"""How long a writer waits for its turn."""


class BackEnd(Protocol):
    name: str
    """For messages. It holds no password."""
    readers: sa.Engine
    """Its transactions see one snapshot, and cannot write."""
    writers: sa.Engine

    def lock(self, connection: sa.Connection, *, brief: bool) -> None:
        """Wait for the writers of other processes, and hold them off until the transaction ends."""

    def election(self, seconds: float, explained: Explained) -> Election: ...

    def explain(self, error: sa.exc.DBAPIError) -> LeitaiError | None:
        """None if the statement is at fault, and not the database."""


class Database:
    """Its methods block, and any thread may call them."""

    def __init__(self, back_end: BackEnd) -> None:
        self.name = back_end.name
        self._back_end = back_end
        self._turns = _Turns()
        for engine in (back_end.readers, back_end.writers):
            sa.event.listen(engine, "before_cursor_execute", _replace_nul, retval=True)

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One snapshot, taken at the first query. It never waits for a writer."""
        with self._explained(), self._back_end.readers.begin() as connection:
            yield connection

    @contextlib.contextmanager
    def writing(self, *, brief: bool = False) -> Iterator[sa.Connection]:
        """One transaction, with no other writer of this service. It is durable once it ends.

        A `brief` one never pauses for seconds. If it does, its process is frozen, and a server
        ends it to let other replicas write.
        """
        with (
            self._turns.take(self.name),
            self._explained(),
            self._back_end.writers.begin() as connection,
        ):
            self._back_end.lock(connection, brief=brief)
            yield connection

    def election(self, seconds: float) -> Election:
        """Among this service's replicas. A leader that is silent for `seconds` is deposed."""
        return self._back_end.election(seconds, self._explained)

    def close(self) -> None:
        self._back_end.readers.dispose()
        self._back_end.writers.dispose()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.TimeoutError:
            raise busy(self.name) from None
        except sa.exc.DBAPIError as error:
            if explained := self._back_end.explain(error):
                raise explained from None
            raise


def busy(name: str) -> LeitaiError:
    return outage(
        "DATABASE_BUSY",
        f"The database {name} has been busy for {BUSY_SECONDS} seconds. "
        "Try again, or stop whatever else is writing to it.",
    )


class _Turns:
    """A lock that serves threads in order. SQLite's own has them sleep and try their luck."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[int] = deque()

    @contextlib.contextmanager
    def take(self, name: str) -> Iterator[None]:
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
    """PostgreSQL's text cannot hold NUL. SQLite's does without it too, so that they agree."""
    return statement, _without_nul(values)


def _without_nul(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, dict):
        return {name: _without_nul(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_without_nul, value))
    return value
