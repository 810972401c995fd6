"""The bot's end of the stream to the referee."""

import functools
import json
import sys
import time
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import grpc

from leitai._bot import RETURN_IGNORED, Bot, Game, Match, Refusal, Result
from leitai._call import BrokenCallError, Call, open_channel
from leitai._notes import Notes
from leitai._watchdog import Watchdog
from leitai.v1 import seat_pb2 as pb

_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    # A bot that was frozen would otherwise wake to find its last ping overdue.
    ("grpc.http2.ping_timeout_ms", 86_400_000),
]
# The referee holds observations back for a second, so only a longer turn can leave a backlog.
_HOLD_BACK_SECONDS = 1.0
_BACKLOG_WAIT_SECONDS = 0.02


class SeatError(Exception):
    pass


def play_seat(
    bot: Bot, helper: type[Game], address: str, ticket: str, watchdog: Watchdog | None = None
) -> None:
    with open_channel(address, _OPTIONS) as channel:
        stream = _Stream(channel)
        stream.send(pb.PlayRequest(join=pb.Join(ticket=ticket)))
        _play(bot, helper, stream, watchdog or Watchdog(None))


def _play(bot: Bot, helper: type[Game], stream: "_Stream", watchdog: Watchdog) -> None:
    g = helper(_match(stream.receive().start))
    watchdog.start("on_start", g.match.startup_ms)
    bot.on_start(g)
    watchdog.stop()
    stream.send(pb.PlayRequest(ready=pb.Ready()))
    while not (response := stream.receive()).HasField("end"):
        if not response.HasField("observation"):
            continue
        seen = response.observation
        g.deadline_ms, g.bank_ms = seen.deadline_ms, seen.bank_ms
        g.refused, g.refused_counts = _refusals(seen.refused), dict(seen.refused.counts)
        g.observe(seen.tick, json.loads(seen.view_json))
        if not stream.has_backlog(seen):
            watchdog.start(f"tick {seen.tick}", seen.deadline_ms + seen.bank_ms)
            action = pb.Action(tick=seen.tick, action_json=_think(bot, g))
            watchdog.stop()
            action.notes_json, g._notes = g._notes.as_json(), Notes()
            stream.send(pb.PlayRequest(action=action))
    end = response.end
    bot.on_end(g, Result(ranks=list(end.ranks), scores=list(end.scores), reason=end.reason))


def _match(start: pb.Start) -> Match:
    return Match(
        game=start.game,
        me=start.seat,
        players=start.players,
        max_turns=start.max_turns,
        turn_ms=start.turn_ms,
        bot_seed=start.bot_seed,
        realtime=start.realtime,
        tick_ms=start.tick_ms,
        orders_per_tick=start.orders_per_tick or None,
        apm=start.apm or None,
        startup_ms=start.startup_ms,
        rows=start.rows or None,
        cols=start.cols or None,
    )


def _refusals(refused: pb.Refused) -> list[Refusal]:
    return [
        Refusal(index=each.index, reason=each.reason, order=json.loads(each.order_json))
        for each in refused.first
    ]


def _think(bot: Bot, g: Game) -> str:
    on_tick: Callable[[Game], object] = bot.on_tick
    returned = on_tick(g)
    if returned is not None:
        _check_returned(returned, has_acted=g.action is not None)
    if g.action is None:
        return ""
    try:
        return _encode(g.action)
    except (TypeError, ValueError, RecursionError) as error:
        raise SeatError(f"The action of tick {g.tick} is not JSON: {error}.") from None


def _check_returned(returned: object, *, has_acted: bool) -> None:
    """Other SDKs take the action from what is returned, so authors expect this one to."""
    is_action = isinstance(returned, list | dict) and bool(returned)
    if has_acted:
        if is_action:
            _warn_of_return()
    elif isinstance(returned, Coroutine):
        raise SeatError("on_tick is `async`. Make it a plain def, and use asyncio.run in it.")
    elif is_action or isinstance(returned, Generator):
        raise SeatError(
            "on_tick never acts: the value that it returns or yields is ignored. "
            "Give it to g.act()."
        )
    elif not isinstance(returned, bool):
        _warn_of_return()


@functools.cache
def _warn_of_return() -> None:
    """Once."""
    print(f"warning: {RETURN_IGNORED}", file=sys.stderr)


def _from_array(value: Any) -> Any:
    """Lets NumPy's and PyTorch's arrays and numbers be given as they are."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}, where only JSON's types will do")


_encode = json.JSONEncoder(separators=(",", ":"), default=_from_array).encode


class _Stream:
    def __init__(self, channel: grpc.Channel) -> None:
        self._call = Call(channel, "/leitai.v1.SeatService/Play")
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
        """Whether a newer message has already come. Looking takes time, so it is seldom done."""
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
