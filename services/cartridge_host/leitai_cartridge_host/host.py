"""Answers invocations: finds the engine, waits for a slot, and calls it off the event loop."""

import asyncio
import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
from prometheus_client import Counter, Histogram

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host.engines import Engine, Engines
from leitai_cartridge_host.sandbox import Sandbox
from leitai_common.errors import Blame, CartridgeError, LeitaiError
from leitai_common.keys import TrustFile
from leitai_common.manifests import LABELS
from leitai_common.registry_client import RegistryClient

# Threads start only when all are busy. There must be enough that slow calls cannot take them all.
_MAX_THREADS = 4096
_CALLS = Counter("leitai_host_calls", "Cartridge calls, by outcome.", ["label", "outcome"])
_CALL_SECONDS = Histogram(
    "leitai_host_call_seconds",
    "Time in a cartridge call.",
    buckets=[0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5],
)


class _State(msgspec.Struct):
    wave_state: msgspec.Raw


_read_state = msgspec.json.Decoder(_State).decode


class Host:
    def __init__(self, registry: RegistryClient, trusted: TrustFile, sandbox: Sandbox) -> None:
        self.engines = Engines(registry, trusted, sandbox)
        self._ceilings = sandbox.ceilings
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "cartridge")

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        try:
            return await self._invoke(request)
        except LeitaiError as error:
            blame = pb.Blame.Value(f"BLAME_{error.blame.name}")
            failure = pb.Failure(code=error.code, message=error.message, blame=blame)
            return pb.InvokeResponse(failure=failure)

    async def _invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        engine = await self.engines.get(request.engine_digest)
        labels = {request.label, "observe"} if request.then_observe else {request.label}
        with contextlib.ExitStack() as slots:
            # Always in one order, so that two requests never each hold what the other needs.
            for label in sorted(labels, reverse=True):
                slots.callback((await self._take_slot(engine, label)).release)
            call = asyncio.get_running_loop().run_in_executor(self._threads, _run, engine, request)
            # A thread cannot be cancelled, so its slots stay taken even if the caller leaves.
            taken = slots.pop_all()
            call.add_done_callback(lambda _: taken.close())
        return await asyncio.shield(call)

    async def _take_slot(self, engine: Engine, label: str) -> asyncio.Semaphore:
        slot = engine.slots.get(label)
        if slot is None:
            raise LeitaiError(
                "FUNCTION_UNKNOWN",
                f"{engine.name} has no function {label[:80]!r}. Use one of: "
                f"{', '.join(engine.slots)}.",
            )
        if not slot.locked():
            await slot.acquire()
            return slot
        try:
            await asyncio.wait_for(slot.acquire(), self._ceilings.time_ms / 1000)
        except TimeoutError:
            raise LeitaiError(
                "TOO_MANY_CALLS",
                f"{engine.name}.{label} has been at its ceiling of {self._ceilings.calls_at_once} "
                "calls at once for too long. Play fewer matches at once, or add a host.",
                Blame.UNREACHABLE,
            ) from None
        return slot


def _run(engine: Engine, request: pb.InvokeRequest) -> pb.InvokeResponse:
    output = _call_with_retry(engine, request.label, request.input)
    if not request.then_observe:
        return pb.InvokeResponse(output=output)
    try:
        state = msgspec.json.encode(_read_state(output))
    except msgspec.DecodeError as error:
        raise LeitaiError(
            "RESPONSE_BAD_SHAPE",
            f"{engine.name}.{request.label} gave nothing to observe ({error}). "
            "Tell the game's author.",
            Blame.CARTRIDGE,
        ) from None
    return pb.InvokeResponse(output=output, observed=_call_with_retry(engine, "observe", state))


def _call_with_retry(engine: Engine, label: str, request: bytes) -> bytes:
    """A call is pure, so only a timeout, which a busy machine can cause, may go another way."""
    try:
        return _call(engine, label, request)
    except LeitaiError as error:
        if error.code != "CALL_TIMED_OUT" or isinstance(error, CartridgeError):
            raise
    return _call(engine, label, request)


def _call(engine: Engine, label: str, request: bytes) -> bytes:
    outcome = "OK"
    started = time.perf_counter()
    try:
        return engine.component.call(f"{engine.name}.{label}", request)
    except LeitaiError as error:
        outcome = "REFUSED" if isinstance(error, CartridgeError) else error.code
        raise
    finally:
        _CALL_SECONDS.observe(time.perf_counter() - started)
        _CALLS.labels(label if label in LABELS else "other", outcome).inc()
