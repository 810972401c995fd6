"""Plays one match for a Python bot, over its stream to the referee."""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from leitai._bot import Bot, Game
from leitai._call import BrokenCallError, Call
from leitai._driver import Driver, SeatError, match_of
from leitai._framed import FRAMED_ADDRESS, FramedCall
from leitai._simulation import Simulator
from leitai._values import Match, Result
from leitai._watchdog import Watchdog
from leitai.v1 import seat_pb2 as pb

_METHOD = "/leitai.v1.SeatService/Play"
_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    # Otherwise a bot that the runner has paused would resume to find that its ping timed out.
    ("grpc.http2.ping_timeout_ms", 86_400_000),
]
# The referee waits a second before it sends a late bot more observations, so only a turn that
# takes longer than this can leave a backlog.
_HOLD_BACK_SECONDS = 1.0
_BACKLOG_WAIT_SECONDS = 0.02


class FailedTurnError(Exception):
    """A driver has no action for this turn, and takes a strike for it. The message says why."""


def play_seat(
    bot: Bot,
    helper: type[Game],
    address: str,
    ticket: str,
    watchdog: Watchdog | None = None,
    open_simulator: Callable[[Match], Simulator | None] = lambda match: None,
) -> None:
    """Join the match at `address` and play it to its end. Raise `SeatError` if that fails."""

    def open_driver(match: Match) -> Driver:
        return Driver(bot, helper, match, open_simulator(match))

    drive_seat(open_driver, address, ticket, watchdog)


def drive_seat(
    open_driver: Callable[[Match], Driver],
    address: str,
    ticket: str,
    watchdog: Watchdog | None = None,
) -> None:
    """Play a seat as `play_seat` does, with any driver."""
    # Removed, so that a match that the bot itself runs does not inherit it.
    framed = os.environ.pop(FRAMED_ADDRESS, None)
    with FramedCall(framed) if framed else Call(address, _METHOD, _OPTIONS) as call:
        stream = _Stream(call)
        stream.send(pb.PlayRequest(join=pb.Join(ticket=ticket)))
        match = match_of(stream.receive().start)
        _play(open_driver(match), match, stream, watchdog or Watchdog(None))


def _play(driver: Driver, match: Match, stream: "_Stream", watchdog: Watchdog) -> None:
    watchdog.start("on_start", match.startup_ms)
    driver.start()
    watchdog.stop()
    stream.send(pb.PlayRequest(ready=pb.Ready()))
    while not (response := stream.receive()).HasField("end"):
        if not response.HasField("observation"):
            continue
        seen = response.observation
        driver.observe(seen)
        if not stream.has_backlog(seen):
            watchdog.start(f"tick {seen.tick}", seen.deadline_ms + seen.bank_ms)
            answer = _answer(driver, seen)
            watchdog.stop()
            stream.send(answer)
    end = response.end
    driver.end(Result(ranks=list(end.ranks), scores=list(end.scores), reason=end.reason))


def _answer(driver: Driver, seen: pb.Observation) -> pb.PlayRequest:
    began = time.monotonic()
    try:
        action = pb.Action(tick=seen.tick, action_json=driver.act())
    except FailedTurnError as error:
        if (time.monotonic() - began) * 1000 < seen.deadline_ms + seen.bank_ms:
            return pb.PlayRequest(unreadable=pb.Unreadable(why=str(error)))
        # `unreadable` names no tick, so a late one would cost the next turn too.
        action = pb.Action(tick=seen.tick)
    action.notes_json = driver.take_notes()
    return pb.PlayRequest(action=action)


class _Stream:
    """Sends and receives a seat's messages, and detects when the bot has fallen behind."""

    def __init__(self, call: Call | FramedCall) -> None:
        self._call = call
        self._received_at = time.monotonic()
        self._busy_seconds = 0.0
        self._lookahead = ThreadPoolExecutor(1)
        self._next: Future[pb.PlayResponse] | None = None

    def send(self, request: pb.PlayRequest) -> None:
        self._busy_seconds = time.monotonic() - self._received_at
        self._call.write(request.SerializeToString())

    def receive(self) -> pb.PlayResponse:
        ahead, self._next = self._next, None
        response = ahead.result() if ahead else self._read()
        self._received_at = time.monotonic()
        return response

    def has_backlog(self, seen: pb.Observation) -> bool:
        """Whether a newer message is waiting. This is slow, so it looks only after a late turn."""
        time_allowed = (seen.deadline_ms + seen.bank_ms) / 1000
        if self._busy_seconds < max(_HOLD_BACK_SECONDS, time_allowed):
            return False
        self._next = self._lookahead.submit(self._read)
        return bool(wait([self._next], _BACKLOG_WAIT_SECONDS).done)

    def _read(self) -> pb.PlayResponse:
        try:
            message = self._call.read()
        except BrokenCallError as error:
            raise SeatError(f"The stream to the referee broke: {error}") from None
        if message is None:
            raise SeatError("The referee closed the stream before the match ended.")
        return pb.PlayResponse.FromString(message)
