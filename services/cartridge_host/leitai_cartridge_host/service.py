"""The cartridge host's gRPC service."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from functools import partial

from leitai.v1 import cartridge_host_pb2 as pb
from leitai.v1 import cartridge_host_pb2_grpc as rpc
from leitai_cartridge_host.host import Host
from leitai_common.rpc import Context
from leitai_common.serving import control_listener


def serve_host(host: Host, *, bind: str, port: int, token: str) -> AbstractAsyncContextManager[str]:
    add = partial(rpc.add_CartridgeHostServiceServicer_to_server, _Service(host))
    return control_listener(bind, port, token, add, "leitai.v1.CartridgeHostService")


class _Service(rpc.CartridgeHostServiceServicer):
    def __init__(self, host: Host) -> None:
        self._host = host

    async def Invoke(
        self, request_iterator: AsyncIterator[pb.InvokeRequest], context: Context
    ) -> AsyncIterator[pb.InvokeResponse]:
        async for request in request_iterator:
            yield await self._host.invoke(request)
