"""Answers the requests of `engine.proto` on standard input and output, by calling an `Adapter`."""

import os
from typing import IO, TypeVar

import msgspec

from leitai.v1.engine_pb2 import EngineRequest, EngineResponse
from leitai_adapter._adapter import Adapter, Description, NotInstalledError, RefusedError, Result

_T = TypeVar("_T")


def serve(adapter: Adapter) -> None:
    """Serve until the input ends. Any other exception than a refusal voids the match."""
    requests, responses = _take_standard_streams()
    server = _Server(adapter)
    while header := requests.read(4):
        request = EngineRequest.FromString(requests.read(int.from_bytes(header)))
        response = server.answer(request).SerializeToString()
        responses.write(len(response).to_bytes(4) + response)
        responses.flush()


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep them for the protocol, so that what the engine prints goes to the log."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return streams


class _Server:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._seats = 0

    def answer(self, request: EngineRequest) -> EngineResponse:
        try:
            match request.WhichOneof("call"):
                case "describe":
                    return EngineResponse(describe=self._describe(request.describe))
                case "start":
                    return EngineResponse(start=self._start(request.start))
                case "observe":
                    return EngineResponse(observe=self._observe())
                case "step":
                    return EngineResponse(step=self._step(request.step))
                case _:
                    return EngineResponse(finish=self._finish())
        except RefusedError as error:
            is_missing = isinstance(error, NotInstalledError)
            refusal = EngineResponse.Refusal(message=str(error), not_installed=is_missing)
            return EngineResponse(refusal=refusal)

    def _describe(self, request: EngineRequest.Describe) -> EngineResponse.Description:
        found = _checked(self._adapter.describe(request.game), Description)
        return EngineResponse.Description(
            game=found.game or request.game,
            version=found.version,
            deterministic=found.deterministic,
            manifest_json=_json(found.manifest),
            boards_json=map(_json, found.boards),
            games=found.games,
        )

    def _start(self, request: EngineRequest.Start) -> EngineResponse.Started:
        board = msgspec.json.decode(request.board_json)
        options = [msgspec.json.decode(each) for each in request.seat_options_json]
        self._seats = len(options)
        self._adapter.start(request.seed, board, request.max_turns, options)
        return EngineResponse.Started()

    def _observe(self) -> EngineResponse.Observed:
        views = {seat: self._adapter.observe(seat) for seat in range(self._seats)}
        return EngineResponse.Observed(
            views_json={seat: _json(view) for seat, view in views.items() if view is not None},
            frame_json=_json(self._adapter.frame()),
        )

    def _step(self, request: EngineRequest.Step) -> EngineResponse.Stepped:
        # Sorted, since a protobuf map has no order, and the match must not depend on one.
        given = sorted(request.actions_json.items())
        actions = {seat: msgspec.json.decode(action) for seat, action in given}
        return EngineResponse.Stepped(done=self._adapter.step(actions))

    def _finish(self) -> EngineResponse.Result:
        result = _checked(self._adapter.finish(), Result)
        by_score = [1 + sum(other > own for other in result.scores) for own in result.scores]
        return EngineResponse.Result(
            ranks=result.ranks or by_score, scores=result.scores, reason=result.reason
        )


def _checked(value: object, kind: type[_T]) -> _T:
    """Check a method's result, since protobuf's own errors do not name the field at fault."""
    if not isinstance(value, kind):
        raise TypeError(f"The adapter must return a {kind.__name__}, not {value!r}")
    return msgspec.convert(msgspec.to_builtins(value), kind)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
