"""How many matches a referee takes on."""

import contextlib
from collections.abc import Iterator

from leitai_common.rpc.load import Pulse, overloaded


class Capacity:
    """The pulse shows load only once matches have begun, so a burst of new ones needs a count."""

    def __init__(self, pulse: Pulse, most: int, most_realtime: int) -> None:
        self._pulse = pulse
        self._most = most
        self._most_realtime = most_realtime
        self._open = 0
        self._open_realtime = 0

    @contextlib.contextmanager
    def place(self, *, realtime: bool) -> Iterator[None]:
        if self._open >= self._most:
            raise overloaded("referee", f"it has its --max-matches of {self._most}")
        if realtime and self._open_realtime >= self._most_realtime:
            why = f"it has its --max-realtime-matches of {self._most_realtime}"
            raise overloaded("referee", why)
        self._pulse.check_room("referee", self._open)
        if realtime or self._open_realtime:
            self._pulse.check_slack("referee", self._open)
        self._open += 1
        self._open_realtime += realtime
        try:
            yield
        finally:
            self._open -= 1
            self._open_realtime -= realtime
