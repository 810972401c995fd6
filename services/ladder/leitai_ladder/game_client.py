"""A blocking client of the registry and the cartridge host, for use from handler threads."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

import msgspec

from leitai.v1 import registry_pb2
from leitai.v1.cartridge_host_pb2 import InvokeRequest
from leitai_common.rpc.client import Peer
from leitai_common.rpc.host_client import host_stream
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.boards import Board
from leitai_core.match.wave import raise_failure
from leitai_core.outside.failures import ENGINE_FAILURES

_T = TypeVar("_T")
_SECONDS = 120


class GameClient:
    def __init__(self, registry: RegistryClient, host: Peer) -> None:
        self._registry = registry
        self._host = host
        self._loop = asyncio.get_running_loop()

    def active(self) -> list[registry_pb2.Release]:
        return self._wait(self._registry.games())

    def release(self, game: str) -> registry_pb2.Release:
        return self._wait(self._registry.release(registry_pb2.GetReleaseRequest(game=game)))

    def file(self, release: registry_pb2.Release, path: str) -> bytes:
        return self._wait(self._registry.file(release, path))

    def try_board(self, engine_digest: str, board: Board, max_turns: int) -> None:
        """Check a board by generating a world from it, since only the game knows its format."""
        world = {"seeds": [1], "map": msgspec.Raw(board.json), "max_turns": max_turns}
        request = InvokeRequest(
            engine_digest=engine_digest,
            label="worldgen",
            input=msgspec.json.encode(world),
            then_observe=True,
        )

        async def invoke() -> None:
            with host_stream(self._host) as host:
                raise_failure(await host(request))

        try:
            self._wait(invoke())
        except LeitaiError as error:
            if error.code in ENGINE_FAILURES:
                # The site would hide the message of a platform fault, and the organiser needs it.
                message = f"The cartridge host cannot play this game. {error.message}"
                raise LeitaiError(error.code, message, Blame.CARTRIDGE) from None
            if error.blame not in (Blame.INPUT, Blame.CARTRIDGE):
                raise
            message = f"The game refuses the board {board.header.id}: {error.message}"
            raise LeitaiError(error.code, message) from None

    def _wait(self, coroutine: Coroutine[Any, Any, _T]) -> _T:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result(_SECONDS)
        except TimeoutError:
            future.cancel()
            message = "The registry or the cartridge host does not answer. Try again later."
            raise LeitaiError("SERVICE_UNREACHABLE", message, Blame.UNREACHABLE) from None
