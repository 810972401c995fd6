"""Plays a match on an outside engine, through the calls that `Wave` makes to any engine."""

import asyncio
import contextlib
import threading
from typing import Any

import msgspec
from msgspec import Raw, Struct

from leitai.v1 import cartridge_host_pb2 as pb
from leitai.v1.engine_pb2 import EngineRequest, EngineResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import BoardHeader, EngineIdentity
from leitai_core.match.recording import Recorder, Snapshot, TooLargeError
from leitai_core.match.replay import Outside
from leitai_core.match.wave import Standing
from leitai_core.outside.adapter import Adapter
from leitai_core.outside.connection import Connection


class _Action(Struct):
    seat: int
    action: Raw


class _Request(Struct):
    """The fields of every function's input."""

    seeds: list[int] = []
    map: Raw = Raw(b"{}")
    max_turns: int = 0
    seat_options: list[Raw] = []
    wave_state: str = ""
    actions: list[_Action] = []
    every_seat: bool = False


def describe(adapter: Adapter, game: str) -> EngineResponse.Description:
    """Ask an adapter about one of its games, given that game's whole name."""
    with contextlib.closing(Connection(adapter)) as connection:
        return _describe(connection, game)


def identify(adapter: Adapter, game: str) -> EngineIdentity:
    """Return the identity of the engine that is installed."""
    return identity_of(adapter, describe(adapter, game))


def identity_of(adapter: Adapter, found: EngineResponse.Description) -> EngineIdentity:
    name = f"{adapter.name}/{found.game}" if adapter.settings.many_games else adapter.name
    fields = {"game": name, "version": found.version, "deterministic": found.deterministic}
    try:
        return msgspec.convert(fields, EngineIdentity)
    except msgspec.ValidationError as error:
        raise bad_description(adapter, f"{error}.") from None


def bad_description(adapter: Adapter, why: str) -> LeitaiError:
    message = f"Correct {adapter.folder}, or its answer to `describe`. {why}"
    return LeitaiError("BAD_ADAPTER", message)


def _describe(connection: Connection, game: str) -> EngineResponse.Description:
    request = EngineRequest.Describe(game=game.partition("/")[2])
    return connection.ask(EngineRequest(describe=request)).describe


class OutsideEngine:
    """Has the methods of a WebAssembly `Engine`, but holds one match at a time. Close it after.

    Its `wave_state` is only the number of the turn, so no earlier state can be played from.
    """

    def __init__(self, adapter: Adapter, identity: EngineIdentity) -> None:
        self.identity = identity
        self._adapter = adapter
        self._connection: Connection | None = None
        self._match: _Match | None = None
        self._connecting = threading.Lock()
        self._is_killed = False

    def call(self, label: str, /, **request: object) -> Any:
        """Call a function with Python values in place of JSON."""
        return msgspec.json.decode(self.call_json(label, msgspec.json.encode(request)))

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        """Answer a wave's request as a cartridge host would."""
        try:
            return await asyncio.to_thread(self.answer, request)
        except asyncio.CancelledError:
            self.kill()
            raise

    def answer(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        """Answer a call. One with no label only checks that the right engine is installed."""
        if not request.label:
            if self._match is None:
                self._connect().close()
            return pb.InvokeResponse()
        response = pb.InvokeResponse(output=self.call_json(request.label, request.input))
        assert self._match
        if request.then_observe:
            response.observed = msgspec.json.encode(self._match.observe())
        if request.label == "worldgen":
            identity = self.identity
            outside = Outside(identity.version, identity.deterministic, self._match.opening)
            response.outside_json = msgspec.json.encode(outside)
        return response

    def kill(self) -> None:
        """End the process without waiting, and start no other. Any thread may call it."""
        with self._connecting:
            self._is_killed = True
            if self._connection:
                self._connection.kill()

    def close(self) -> None:
        self.kill()
        if self._connection:
            self._connection.close()

    def call_json(self, label: str, data: bytes) -> bytes:
        request = msgspec.json.decode(data, type=_Request)
        if label == "worldgen" and len(request.seeds) == 1:
            self._match = None
            self._match = _Match(self._connect(), request)
            return msgspec.json.encode({"wave_state": self._match.state})
        if (match := self._match) and request.wave_state == match.state:
            if label == "observe":
                return msgspec.json.encode(match.observe(every_seat=request.every_seat))
            if label == "step":
                return msgspec.json.encode(match.step(request.actions))
            if label == "finish":
                return msgspec.json.encode({"results": [match.finish()]})
        raise LeitaiError(
            "FUNCTION_UNKNOWN",
            f"An outside engine cannot answer that `{label[:80]}`. It plays one match, forwards.",
            Blame.PLATFORM,
        )

    def _connect(self) -> Connection:
        if self._connection:
            self._connection.close()
        with self._connecting:
            connection = self._connection = Connection(self._adapter)
            if self._is_killed:
                connection.kill()
        game, wanted = self.identity.game, self.identity.version
        if (found := identity_of(self._adapter, _describe(connection, game))) != self.identity:
            message = f"This release of {game} is of {wanted}, and the engine is {found.version}."
            remedy = "Install that version, or publish the game again and start a new season."
            raise LeitaiError("ENGINE_DIFFERS", f"{message} {remedy}", Blame.PLATFORM)
        return connection


class _Match:
    """Observes after each step, and records what it saw as that step's delta."""

    def __init__(self, connection: Connection, request: _Request) -> None:
        self._connection = connection
        self._seats = msgspec.json.decode(request.map, type=BoardHeader).players
        self._max_turns = request.max_turns
        self._turn, self._is_done = 0, False
        self._recorder = Recorder()
        options = [str(each, "utf-8") for each in request.seat_options]
        start = EngineRequest.Start(
            seed=request.seeds[0],
            board_json=str(request.map, "utf-8"),
            max_turns=request.max_turns,
            seat_options_json=options or ["{}"] * self._seats,
        )
        connection.ask(EngineRequest(start=start))
        self.opening = self._record()

    @property
    def state(self) -> str:
        return str(self._turn)

    def observe(self, *, every_seat: bool = False) -> dict[str, object]:
        return self._now.as_observed() if every_seat or not self._is_done else {"views": []}

    def step(self, actions: list[_Action]) -> dict[str, object]:
        step = EngineRequest.Step(actions_json={it.seat: str(it.action, "utf-8") for it in actions})
        is_over = self._connection.ask(EngineRequest(step=step)).step.done
        self._turn += 1
        self._is_done = is_over or self._turn >= self._max_turns
        delta = self._record()
        return {"wave_state": self.state, "done": [self._is_done], "replay_delta": [delta]}

    def finish(self) -> Standing:
        result = self._connection.ask(EngineRequest(finish=EngineRequest.Finish())).finish
        fields = {
            "ranks": list(result.ranks),
            "scores": list(result.scores),
            "reason": result.reason or None,
        }
        if not len(result.ranks) == len(result.scores) == self._seats:
            raise self._connection.faulty(f"it must rank and score {self._seats} seats")
        try:
            return msgspec.convert({**fields, "turns": self._turn, "done": self._is_done}, Standing)
        except msgspec.ValidationError as error:
            raise self._connection.faulty(f"its result is not valid ({error})") from None

    def _record(self) -> Raw:
        seen = self._connection.ask(EngineRequest(observe=EngineRequest.Observe())).observe
        if any(seat >= self._seats for seat in seen.views_json):
            raise self._connection.faulty("a view is for no seat")
        try:
            views = {seat: _minified(view) for seat, view in sorted(seen.views_json.items())}
            self._now = Snapshot(_minified(seen.frame_json or "null"), views)
            return self._recorder.add(self._now)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._connection.faulty(f"a view or a frame is not JSON ({error})") from None
        except TooLargeError as error:
            raise self._connection.faulty(str(error)) from None


def _minified(text: str) -> bytes:
    return msgspec.json.format(text.encode(), indent=-1)
