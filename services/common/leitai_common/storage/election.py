"""Which of a service's replicas leads, and what the others tell it."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa

Explained = Callable[[], AbstractContextManager[None]]


class Election(Protocol):
    """Its methods block, and any thread may call them."""

    def confer(self, number: int) -> dict[int, int] | None:
        """Lead, if no other replica does, or else tell the leader a number and give None.

        The leader is given the greatest that each other has told it since it last conferred.
        """

    def resign(self) -> None:
        """For good."""


class Unopposed:
    def confer(self, number: int) -> dict[int, int] | None:
        return {}

    def resign(self) -> None:
        """There is nobody to take over."""


class PostgresElection:
    """The leader holds a session's lock. The server ends a session that stops conferring."""

    def __init__(self, engine: sa.Engine, key: int, seconds: float, explained: Explained) -> None:
        self._engine = engine
        self._key = key
        self._seconds = seconds
        self._explained = explained
        self._in_use = threading.Lock()
        self._session: sa.Connection | None = None
        self._leads = self._has_resigned = False
        self._heard: dict[int, int] = {}

    def confer(self, number: int) -> dict[int, int] | None:
        with self._in_use, self._explained():
            if self._has_resigned:
                return None
            if self._session:
                try:
                    return self._confer(self._session, number)
                except sa.exc.DBAPIError:
                    # The session has ended, and the lock with it. The server may be well.
                    self._leave()
            try:
                return self._confer(self._join(), number)
            except sa.exc.DBAPIError:
                self._leave()
                raise

    def resign(self) -> None:
        with self._in_use:
            self._has_resigned = True
            self._leave()

    def _confer(self, session: sa.Connection, number: int) -> dict[int, int] | None:
        channel = f"leitai_{self._key}"
        if not self._leads:
            if not session.scalar(sa.text(f"SELECT pg_try_advisory_lock({self._key})")):
                session.execute(sa.select(sa.func.pg_notify(channel, str(number))))
                return None
            self._leads = True
        # Said again, it shows that the session lives, and reads what has come.
        session.exec_driver_sql(f"LISTEN {channel}")
        heard, self._heard = self._heard, {}
        return heard

    def _join(self) -> sa.Connection:
        session = self._session = self._engine.connect()
        driver: Any = session.connection.driver_connection
        driver.add_notify_handler(self._hear)
        # In this form, a server from before PostgreSQL 14 does without.
        session.exec_driver_sql(
            f"SELECT set_config(name, '{round(self._seconds * 1000)}', false) "
            "FROM pg_settings WHERE name = 'idle_session_timeout'"
        )
        return session

    def _hear(self, notice: Any) -> None:
        self._heard[notice.pid] = max(int(notice.payload), self._heard.get(notice.pid, 0))

    def _leave(self) -> None:
        if self._session:
            self._session.invalidate()
            self._session.close()
        self._session, self._leads, self._heard = None, False, {}
