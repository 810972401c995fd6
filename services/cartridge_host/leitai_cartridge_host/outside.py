"""Holds the outside engine on which one stream's match is played."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import Executor

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host import metrics
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import EngineIdentity
from leitai_core.outside.adapter import Adapter, adapter_name, not_configured
from leitai_core.outside.engine import OutsideEngine


class OutsideMatch:
    def __init__(self, adapters: Mapping[str, Adapter], threads: Executor) -> None:
        self._adapters = adapters
        self._threads = threads
        self._engine: OutsideEngine | None = None

    async def invoke(
        self, identity: EngineIdentity, request: pb.InvokeRequest
    ) -> pb.InvokeResponse:
        try:
            answer = self._engine_of(identity).answer
            response = await asyncio.wrap_future(self._threads.submit(answer, request))
        except LeitaiError as error:
            outcome = "REFUSED" if error.blame is Blame.INPUT else error.code
            metrics.count_outcome(request.label, outcome)
            raise
        metrics.count_outcome(request.label, "OK")
        return response

    def _engine_of(self, identity: EngineIdentity) -> OutsideEngine:
        if self._engine is None or self._engine.identity != identity:
            self.close()
            if not (adapter := self._adapters.get(adapter_name(identity.game))):
                raise not_configured(identity.game)
            self._engine = OutsideEngine(adapter, identity)
        return self._engine

    def close(self) -> None:
        """Kill the engine now, and wait for it in a thread, which the process's exit waits for."""
        if engine := self._engine:
            self._engine = None
            engine.kill()
            threading.Thread(target=engine.close).start()
