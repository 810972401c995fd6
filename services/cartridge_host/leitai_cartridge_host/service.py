"""The cartridge host's gRPC service."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from functools import partial

from prometheus_client import Gauge

from leitai.v1 import cartridge_host_pb2 as pb
from leitai.v1 import cartridge_host_pb2_grpc as rpc
from leitai_cartridge_host.host import Host, failed
from leitai_common.rpc.client import Context
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.overload import LoopLagMonitor
from leitai_common.rpc.server import Tls, control_listener
from leitai_core.errors import LeitaiError

_STREAMS = Gauge("leitai_host_streams", "Streams that are open now: about one for each match.")


def serve_host(
    host: Host,
    *,
    bind: str,
    port: int,
    token: str,
    lag_monitor: LoopLagMonitor | None = None,
    tls: Tls | None = None,
    drain: Drain | None = None,
) -> AbstractAsyncContextManager[str]:
    """Serve `host` over gRPC. With a `lag_monitor`, it refuses new matches when overloaded."""
    add = partial(rpc.add_CartridgeHostServiceServicer_to_server, _Service(host, lag_monitor))
    name = "leitai.v1.CartridgeHostService"
    return control_listener(bind, port, token, add, name, tls=tls, drain=drain)


class _Service(rpc.CartridgeHostServiceServicer):
    def __init__(self, host: Host, lag_monitor: LoopLagMonitor | None) -> None:
        self._host = host
        self._lag_monitor = lag_monitor
        self._streams = 0

    async def Invoke(
        self, request_iterator: AsyncIterator[pb.InvokeRequest], context: Context
    ) -> AsyncIterator[pb.InvokeResponse]:
        self._count(+1)
        try:
            with self._host.stream() as invoke:
                async for request in request_iterator:
                    yield self._refusal(request) or await invoke(request)
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        self._streams += change
        _STREAMS.inc(change)

    def _refusal(self, request: pb.InvokeRequest) -> pb.InvokeResponse | None:
        """When overloaded, refuse a request with no label: it starts a match or moves one here."""
        try:
            if self._lag_monitor and not request.label:
                self._lag_monitor.check_lag("cartridge host", self._streams - 1)
        except LeitaiError as error:
            return failed(error)
        return None
