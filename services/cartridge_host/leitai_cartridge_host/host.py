"""Runs engine calls concurrently, so that a slow call holds up no other.

Handing a call to a thread costs more than most calls do. So a function that has been brief is
called on the event loop, under a deadline of milliseconds. If it overruns it is abandoned, which
is safe because it is pure, and made in a thread under the real ceiling.
"""

import asyncio
import contextlib
import functools
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host.loader import Loader
from leitai_cartridge_host.outside import OutsideMatch
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import EngineIdentity
from leitai_core.game.release_source import ReleaseSource
from leitai_core.keys import TrustFile
from leitai_core.match.wave import Invoke
from leitai_core.outside.adapter import Adapter
from leitai_core.wasm.component import Compiler
from leitai_core.wasm.engine import Engine

# Threads start only when all are busy. There must be enough that slow calls cannot take them all.
_MAX_THREADS = 4096


class Host:
    def __init__(
        self,
        registry: ReleaseSource,
        trusted: TrustFile,
        compiler: Compiler,
        adapters: Iterable[Adapter] = (),
    ) -> None:
        """`adapters` are the only outside engines that it runs, whatever a release says."""
        self._adapters = {each.name: each for each in adapters}
        self.loader = Loader(registry, trusted, compiler)
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "cartridge")
        self._slots = WeakKeyDictionary[Engine, dict[tuple[str, int], asyncio.Semaphore]]()

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    @contextlib.contextmanager
    def stream(self) -> Iterator[Invoke]:
        """Yield a function for one match's calls. Any outside engine lives until the block ends."""
        with contextlib.closing(OutsideMatch(self._adapters, self._threads)) as outside:
            yield functools.partial(self._invoke, outside)

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        """Answer a call that stands alone."""
        with self.stream() as invoke:
            return await invoke(request)

    async def _invoke(self, outside: OutsideMatch, request: pb.InvokeRequest) -> pb.InvokeResponse:
        try:
            if request.release_digest:
                await self.loader.admit(request.release_digest)
                return pb.InvokeResponse()
            engine = await self.loader.get(request.engine_digest)
            if isinstance(engine, EngineIdentity):
                return await outside.invoke(engine, request)
            if not request.label:
                return pb.InvokeResponse()
            output, observed = await self._call(engine, request.label, request.input), b""
            if request.then_observe:
                state = engine.observe_request(request.label, output)
                observed = await self._call(engine, "observe", state)
        except LeitaiError as error:
            return failed(error)
        # Yield, or a caller in this process that waits for nothing else would starve the loop.
        await asyncio.sleep(0)
        return pb.InvokeResponse(output=output, observed=observed)

    async def _call(self, engine: Engine, label: str, request: bytes) -> bytes:
        slots, ceilings = self._slots_of(engine, label), engine.component.ceilings
        if not slots.locked() and (answer := engine.call_if_brief(label, request)):
            return answer
        try:
            async with asyncio.timeout(ceilings.time_ms / 1000):
                await slots.acquire()
        except TimeoutError:
            raise LeitaiError(
                "TOO_MANY_CALLS",
                f"{engine.plugin.name}.{label} has been at its ceiling of {ceilings.calls_at_once} "
                "calls at once for too long. Play fewer matches at once, or add a host.",
                Blame.UNREACHABLE,
            ) from None
        call = asyncio.wrap_future(self._threads.submit(engine.call_json, label, request))
        # A thread cannot be cancelled, so its slot stays taken even if the caller leaves.
        call.add_done_callback(lambda _: slots.release())
        return await asyncio.shield(call)

    def _slots_of(self, engine: Engine, label: str) -> asyncio.Semaphore:
        """Return the semaphore that limits how many calls of one function run at once."""
        limit = engine.component.ceilings.calls_at_once
        slots = self._slots.setdefault(engine, {})
        if (label, limit) not in slots:
            if label not in engine.plugin.labels:
                raise LeitaiError(
                    "FUNCTION_UNKNOWN",
                    f"{engine.plugin.name} has no function {label[:80]!r}. Use one of: "
                    f"{', '.join(engine.plugin.labels)}.",
                )
            slots[label, limit] = asyncio.Semaphore(limit)
        return slots[label, limit]


def failed(error: LeitaiError) -> pb.InvokeResponse:
    blame = pb.Blame.Value(f"BLAME_{error.blame.name}")
    return pb.InvokeResponse(
        failure=pb.Failure(code=error.code, message=error.message, blame=blame)
    )
