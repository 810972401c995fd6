"""Stands in for an outside engine, by answering a wave's calls from a replay's recording."""

import asyncio

import msgspec
from msgspec import Struct

from leitai.v1.cartridge_host_pb2 import InvokeRequest, InvokeResponse
from leitai_core.errors import LeitaiError
from leitai_core.match.recording import DAMAGED, Reader
from leitai_core.match.replay import Replay
from leitai_core.match.wave import Standing


class _Request(Struct):
    wave_state: str = "0"


class RecordedEngine:
    """It ignores the actions, so it shows what was recorded and proves nothing."""

    def __init__(self, replay: Replay) -> None:
        assert replay.outside
        self._replay, self._outside = replay, replay.outside
        self._pieces = [replay.outside.start, *replay.deltas]
        self._rewind()

    async def invoke(self, request: InvokeRequest) -> InvokeResponse:
        # Let the event loop handle any Ctrl-C.
        await asyncio.sleep(0)
        turn = int(msgspec.json.decode(request.input, type=_Request).wave_state)
        if request.label == "finish":
            return InvokeResponse(output=msgspec.json.encode({"results": [self._standing()]}))
        if request.label == "step":
            turn += 1
        if turn >= len(self._pieces):
            raise LeitaiError(DAMAGED, f"The recording stops before turn {turn}. Fetch it again.")
        is_last = turn == len(self._pieces) - 1
        output = {"wave_state": str(turn), "done": [is_last], "replay_delta": [self._pieces[turn]]}
        return InvokeResponse(
            output=msgspec.json.encode(output),
            observed=self._views(turn),
            outside_json=msgspec.json.encode(self._outside) if request.label == "worldgen" else b"",
        )

    def _rewind(self) -> None:
        self._reader, self._next_turn = Reader(), 0

    def _views(self, turn: int) -> bytes:
        if turn < self._next_turn:
            self._rewind()
        for piece in self._pieces[self._next_turn : turn + 1]:
            snapshot = self._reader.read(piece)
        self._next_turn = turn + 1
        return msgspec.json.encode(snapshot.as_observed())

    def _standing(self) -> Standing:
        replay = self._replay
        return Standing(replay.engine_ranks, replay.scores, len(replay.deltas), True, replay.reason)
