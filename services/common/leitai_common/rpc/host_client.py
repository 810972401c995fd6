"""Calls cartridge hosts over one stream, which fails over and rebalances between replicas."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator

import grpc

from leitai.v1 import cartridge_host_pb2 as pb
from leitai.v1.cartridge_host_pb2_grpc import CartridgeHostServiceStub
from leitai_common.rpc.client import Peer, write
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.wave import Invoke

FAILOVER_SECONDS = 30
MOVE_SECONDS = 15.0
_FIRST_CALL_SECONDS = 5
_TRIES = 4
"""A limit, because a call that is lost this often may be what kills the hosts."""
_PAUSE_SECONDS = 0.2
_Stream = grpc.aio.StreamStreamCall[pb.InvokeRequest, pb.InvokeResponse]
_log = logging.getLogger(__name__)


@contextlib.contextmanager
def host_stream(
    peer: Peer,
    failover_seconds: float = FAILOVER_SECONDS,
    on_failover: Callable[[], None] = lambda: None,
) -> Iterator[Invoke]:
    with contextlib.closing(_HostStream(peer, failover_seconds, on_failover)) as stream:
        yield stream.invoke


class _HostStream:
    """A stream of engine calls that can switch hosts at any time.

    Calls are pure and hosts keep no match state, so any host will do, and a call can be resent. The
    channel gives each new stream to the next host in turn. A match on an outside engine is the
    exception: it stays with the host that has its process, and is lost with it.
    """

    def __init__(self, peer: Peer, seconds: float, on_failover: Callable[[], None]) -> None:
        self._peer = peer
        self._stub = CartridgeHostServiceStub(peer.channel)
        self._failover_seconds = seconds
        self._on_failover = on_failover
        self._stream = self._open()
        self._is_under_way = False
        self._is_pinned = False
        self._rebalance_at = time.monotonic() + MOVE_SECONDS
        self._standby: tuple[_Stream, asyncio.Task[bool]] | None = None

    def close(self) -> None:
        self._stream.cancel()
        if self._standby:
            for each in self._standby:
                each.cancel()

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        if request.engine_digest and not self._is_pinned and time.monotonic() > self._rebalance_at:
            self._rebalance(request.engine_digest)
        outcome = await self._exchange(self._stream, request)
        if _needs_another_host(outcome):
            if self._is_pinned:
                message = "The cartridge host that ran the engine was lost. No bot is at fault."
                raise LeitaiError("ENGINE_DIED", f"{message} See its log.", Blame.PLATFORM)
            outcome = await self._fail_over(request, outcome)
        if isinstance(outcome, LeitaiError):
            raise outcome
        self._is_under_way = True
        self._is_pinned |= bool(outcome.outside_json)
        return outcome

    async def _fail_over(
        self, request: pb.InvokeRequest, outcome: pb.InvokeResponse | LeitaiError
    ) -> pb.InvokeResponse | LeitaiError:
        """Retry on other hosts: for long during a match, but briefly for its first call."""
        seconds = self._failover_seconds if self._is_under_way else _FIRST_CALL_SECONDS
        if self._is_under_way:
            _log.warning("a call goes to another cartridge host")
            self._on_failover()
        give_up_at, tries = time.monotonic() + seconds, 1
        while tries < _TRIES and (left := give_up_at - time.monotonic()) > 0:
            try:
                await asyncio.wait_for(self._peer.channel.channel_ready(), left)
            except TimeoutError:
                break
            self._stream.cancel()
            self._stream = self._open()
            outcome = await self._exchange(self._stream, request)
            if not _needs_another_host(outcome):
                break
            tries += isinstance(outcome, LeitaiError) or not self._is_under_way
            await asyncio.sleep(_PAUSE_SECONDS)
        return outcome

    def _rebalance(self, engine_digest: str) -> None:
        """Move to the next host, so that new hosts get their share and draining ones empty.

        The new stream is warmed up in the background, so no call waits for it.
        """
        if self._standby is None:
            stream = self._open()
            self._standby = stream, asyncio.create_task(self._warm(stream, engine_digest))
            return
        stream, warming = self._standby
        if warming.done():
            if warming.result():
                self._stream, stream = stream, self._stream
            stream.cancel()
            self._standby, self._rebalance_at = None, time.monotonic() + MOVE_SECONDS

    async def _warm(self, stream: _Stream, engine_digest: str) -> bool:
        outcome = await self._exchange(stream, pb.InvokeRequest(engine_digest=engine_digest))
        return isinstance(outcome, pb.InvokeResponse) and not outcome.HasField("failure")

    def _open(self) -> _Stream:
        return self._stub.Invoke(metadata=self._peer.metadata)

    async def _exchange(
        self, stream: _Stream, request: pb.InvokeRequest
    ) -> pb.InvokeResponse | LeitaiError:
        await write(stream, request)
        try:
            return await self._peer.read(stream)
        except LeitaiError as error:
            return error


def _needs_another_host(outcome: pb.InvokeResponse | LeitaiError) -> bool:
    if isinstance(outcome, LeitaiError):
        return outcome.blame is Blame.UNREACHABLE
    return outcome.failure.blame == pb.BLAME_UNREACHABLE
