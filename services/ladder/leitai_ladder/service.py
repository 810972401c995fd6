"""Starts the ladder's gRPC server, and runs the blocking RPC handlers in thread pools."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from leitai.v1.work_pb2_grpc import add_WorkServiceServicer_to_server
from leitai_common.rpc.client import CREDENTIAL, Context, reporting_errors
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.server import Tls, control_listener
from leitai_core.season_settings import MAX_UPLOAD_MIB
from leitai_ladder.accounts.credentials import identify
from leitai_ladder.context import Ladder
from leitai_ladder.handlers import EXPENSIVE_RPCS, HANDLERS, SERVICES
from leitai_ladder.work.service import WorkService

_DEFAULT_THREADS, _EXPENSIVE_THREADS, _RUNNER_THREADS = 4, 2, 4
_MAX_MESSAGE_BYTES = (MAX_UPLOAD_MIB + 1) << 20
"""An upload arrives in one message, with its other fields."""


@contextlib.asynccontextmanager
async def serve_ladder(
    ladder: Ladder,
    *,
    bind: str,
    port: int,
    token: str,
    runs_scheduler: bool = True,
    tls: Tls | None = None,
    drain: Drain | None = None,
) -> AsyncIterator[str]:
    """Serve until the block ends, and yield the server's address."""
    async with contextlib.AsyncExitStack() as stack:
        # Runners have threads of their own, so that a busy site cannot make a lease lapse.
        sizes = (_DEFAULT_THREADS, _EXPENSIVE_THREADS, _RUNNER_THREADS)
        default, expensive, for_runners = pools = [ThreadPoolExecutor(size) for size in sizes]
        for pool in pools:
            # Shut down off the event loop, since a pool's thread may be waiting for the loop.
            stack.push_async_callback(asyncio.to_thread, pool.shutdown, cancel_futures=True)
        work = WorkService(ladder, for_runners)

        def pool_for(method: MethodDescriptor) -> Executor:
            return expensive if method.name in EXPENSIVE_RPCS else default

        def add_services(server: grpc.aio.Server) -> None:
            add_WorkServiceServicer_to_server(work, server)
            for service in SERVICES:
                handlers = {it.name: _handler(ladder, it, pool_for(it)) for it in service.methods}
                routed = grpc.method_handlers_generic_handler(service.full_name, handlers)
                server.add_generic_rpc_handlers([routed])

        names = [*(service.full_name for service in SERVICES), "leitai.v1.WorkService"]
        address = await stack.enter_async_context(
            control_listener(
                bind,
                port,
                token,
                add_services,
                *names,
                tls=tls,
                drain=drain,
                max_message_bytes=_MAX_MESSAGE_BYTES,
            )
        )
        if runs_scheduler:
            work.start_scheduler()
            stack.push_async_callback(work.step_down)
        if drain:
            drain.add(work.step_down)
        yield address


def _handler(ladder: Ladder, method: MethodDescriptor, threads: Executor) -> Any:
    check, handle = HANDLERS[method.name]
    response_type = GetMessageClass(method.output_type)

    def respond(request: Message, credential: str) -> Any:
        caller = identify(ladder, credential)
        check(caller)
        return handle(ladder, caller, request) or response_type()

    async def in_thread(work: Callable[..., Any], *args: object) -> Any:
        return await asyncio.get_running_loop().run_in_executor(threads, work, *args)

    async def unary(request: Message, context: Context) -> Any:
        credential = dict(context.invocation_metadata() or ()).get(CREDENTIAL, "")
        async with reporting_errors(context):
            return await in_thread(respond, request, credential)

    async def streaming(request: Message, context: Context) -> AsyncIterator[Message]:
        responses = await unary(request, context)
        async with reporting_errors(context):
            while (response := await in_thread(next, responses, None)) is not None:
                yield response

    codecs = (GetMessageClass(method.input_type).FromString, response_type.SerializeToString)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming, *codecs)
    return grpc.unary_unary_rpc_method_handler(unary, *codecs)
