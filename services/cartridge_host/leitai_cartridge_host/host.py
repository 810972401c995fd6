"""Answers invocations, so that one that runs long holds up no other.

Handing a call to a thread costs more than most calls do. So a function that has been brief is
called on the event loop, under a deadline of milliseconds. If it overruns it is abandoned, which
is safe because it is pure, and made in a thread under the real ceiling.
"""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor

import msgspec

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host.engine import Function
from leitai_cartridge_host.loader import Loader
from leitai_cartridge_host.sandbox import NotBriefError, Sandbox
from leitai_common.errors import Blame, LeitaiError
from leitai_common.keys import TrustFile
from leitai_common.registry_client import RegistryClient

# Threads start only when all are busy. There must be enough that slow calls cannot take them all.
_MAX_THREADS = 4096


class _State(msgspec.Struct):
    wave_state: msgspec.Raw


_read_state = msgspec.json.Decoder(_State).decode


class Host:
    def __init__(self, registry: RegistryClient, trusted: TrustFile, sandbox: Sandbox) -> None:
        self.loader = Loader(registry, trusted, sandbox)
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "cartridge")

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        try:
            if request.release_digest:
                await self.loader.admit(request.release_digest)
                return pb.InvokeResponse()
            engine = await self.loader.get(request.engine_digest)
            if not request.label:
                return pb.InvokeResponse()
            function = engine.function(request.label)
            output, observed = await self._call(function, request.input), b""
            if request.then_observe:
                observed = await self._call(engine.function("observe"), _state_of(function, output))
        except LeitaiError as error:
            return failed(error)
        # A caller in this process that never waits for anything else must not keep the loop.
        await asyncio.sleep(0)
        return pb.InvokeResponse(output=output, observed=observed)

    async def _call(self, function: Function, request: bytes) -> bytes:
        if function.likely_brief:
            with contextlib.suppress(NotBriefError):
                return function.call(request, brief=True)
        await function.take_slot()
        call = asyncio.wrap_future(self._threads.submit(function.call, request, brief=False))
        # A thread cannot be cancelled, so its slot stays taken even if the caller leaves.
        call.add_done_callback(lambda _: function.free_slot())
        return await asyncio.shield(call)


def failed(error: LeitaiError) -> pb.InvokeResponse:
    blame = pb.Blame.Value(f"BLAME_{error.blame.name}")
    return pb.InvokeResponse(
        failure=pb.Failure(code=error.code, message=error.message, blame=blame)
    )


def _state_of(function: Function, output: bytes) -> bytes:
    try:
        return msgspec.json.encode(_read_state(output))
    except msgspec.DecodeError as error:
        raise LeitaiError(
            "RESPONSE_BAD_SHAPE",
            f"{function.name} gave nothing to observe ({error}). Tell the game's author.",
            Blame.CARTRIDGE,
        ) from None
