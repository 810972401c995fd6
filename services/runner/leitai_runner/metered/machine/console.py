"""A bot's standard streams. The bot is suspended here, inside a read or write, between turns."""

from collections.abc import Callable

from leitai.v1.seat_pb2 import PlayRequest
from leitai_common.rpc.seat_json import NotAMessageError, read_request
from leitai_core.bot_log import HeadAndTail, stray_line
from leitai_core.game.actions import MAX_MESSAGE_BYTES
from leitai_core.simulation.json_lines import MAX_UNREAD_BYTES
from leitai_runner.metered.machine.clock import LINE_NS, Clock
from leitai_runner.metered.machine.forward_model import ForwardModel
from leitai_runner.metered.messages import Call, Report


class Console:
    def __init__(
        self, clock: Clock, model: ForwardModel, first: Call, exchange: Callable[[Report], Call]
    ) -> None:
        """`exchange` reports on one call, and waits for the next."""
        self._clock = clock
        self._model = model
        self._exchange = exchange
        self._input = bytearray()
        self._line = bytearray()
        self._kept = HeadAndTail()
        self._unreported = bytearray()
        self._has_strayed = False
        self._begin(first)

    @property
    def has_input(self) -> bool:
        """Whether `read` would return in this turn."""
        return bool(self._input) or self._call.is_last

    def wait_for_input(self) -> None:
        while not self.has_input:
            self._end_turn()

    def read(self, size: int) -> bytearray:
        self.wait_for_input()
        data = self._input[:size]
        del self._input[:size]
        return data

    def write(self, data: bytes) -> None:
        """Take standard output. Of a line that is too long, only the start is kept."""
        *lines, rest = data.split(b"\n")
        for line in lines:
            self._line += line
            self._end_line()
        self._line += rest
        del self._line[MAX_MESSAGE_BYTES + 1 :]

    def log(self, data: bytes) -> None:
        self._unreported += self._kept.add(data)

    def last_report(self) -> Report:
        self.log(bytes(self._line))
        answer = self._answer if self._call.is_last else None
        return Report(answer, log=bytes(self._unreported) + self._kept.tail())

    def _begin(self, call: Call) -> None:
        self._call = call
        self._answer: bytes | None = None
        self._give(call.line)
        self._model.see(call)
        self._clock.start_lap(call.limit_us)

    def _give(self, line: bytes) -> None:
        if len(self._input) < MAX_UNREAD_BYTES:
            self._input += line

    def _end_line(self) -> None:
        self._clock.charge(LINE_NS)
        line, self._line = bytes(self._line), bytearray()
        try:
            if reply := self._model.answer(line):
                self._give(reply)
            elif line.strip():
                self._take(read_request(line))
        except NotAMessageError as why:
            self.log(stray_line(line, why, is_first=not self._has_strayed))
            self._has_strayed = True

    def _take(self, request: PlayRequest) -> None:
        tick = self._call.tick
        if request.HasField("resign") or (tick is not None and request.HasField("ready")):
            return
        self._answer = request.SerializeToString()
        # An action for an earlier tick stands as the answer only if no other follows it.
        is_stale = tick is not None and request.HasField("action") and request.action.tick < tick
        if not (is_stale or self._call.is_last):
            self._end_turn()

    def _end_turn(self) -> None:
        log, self._unreported = bytes(self._unreported), bytearray()
        self._begin(self._exchange(Report(self._answer, self._clock.lap_us(), log)))
