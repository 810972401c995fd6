"""Leader election among a service's replicas, with a way for followers to notify the leader."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa

ErrorTranslator = Callable[[], AbstractContextManager[None]]


class Election(Protocol):
    """One replica's part in an election. Its methods block, and any thread may call them."""

    def campaign(self, number: int) -> dict[int, int] | None:
        """Become or stay the leader, or else send `number` to the leader and return None.

        For the leader, return the greatest number that each follower has sent since the last call.
        """

    def resign(self) -> None:
        """Leave the election permanently."""


class Unopposed:
    """The election of a service that has one replica, as with SQLite."""

    def campaign(self, number: int) -> dict[int, int] | None:
        return {}

    def resign(self) -> None:
        """Do nothing, since there is no other replica to take over."""


class PostgresElection:
    """An election by advisory lock. The server ends the session of a leader that goes idle."""

    def __init__(
        self, engine: sa.Engine, key: int, seconds: float, translator: ErrorTranslator
    ) -> None:
        self._engine = engine
        self._key = key
        self._seconds = seconds
        self._translate_errors = translator
        self._lock = threading.Lock()
        self._session: sa.Connection | None = None
        self._is_leader = self._has_resigned = False
        self._received: dict[int, int] = {}

    def campaign(self, number: int) -> dict[int, int] | None:
        with self._lock, self._translate_errors():
            if self._has_resigned:
                return None
            if self._session:
                try:
                    return self._campaign(self._session, number)
                except sa.exc.DBAPIError:
                    # The session and its lock are gone, but the server may be fine, so reconnect.
                    self._disconnect()
            try:
                return self._campaign(self._connect(), number)
            except sa.exc.DBAPIError:
                self._disconnect()
                raise

    def resign(self) -> None:
        with self._lock:
            self._has_resigned = True
            self._disconnect()

    def _campaign(self, session: sa.Connection, number: int) -> dict[int, int] | None:
        channel = f"leitai_{self._key}"
        if not self._is_leader:
            if not session.scalar(sa.text(f"SELECT pg_try_advisory_lock({self._key})")):
                session.execute(sa.select(sa.func.pg_notify(channel, str(number))))
                return None
            self._is_leader = True
        # Repeating LISTEN keeps the session alive, and delivers pending notifications.
        session.exec_driver_sql(f"LISTEN {channel}")
        received, self._received = self._received, {}
        return received

    def _connect(self) -> sa.Connection:
        session = self._session = self._engine.connect()
        driver: Any = session.connection.driver_connection
        driver.add_notify_handler(self._on_notification)
        # Written as a query, so that it does nothing before PostgreSQL 14 added the setting.
        session.exec_driver_sql(
            f"SELECT set_config(name, '{round(self._seconds * 1000)}', false) "
            "FROM pg_settings WHERE name = 'idle_session_timeout'"
        )
        return session

    def _on_notification(self, notice: Any) -> None:
        self._received[notice.pid] = max(int(notice.payload), self._received.get(notice.pid, 0))

    def _disconnect(self) -> None:
        if self._session:
            self._session.invalidate()
            self._session.close()
        self._session, self._is_leader, self._received = None, False, {}
