"""Starts gRPC servers. A control listener adds a bearer token, health checks and reflection."""

import asyncio
import contextlib
import hmac
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from leitai_common.rpc.addresses import cannot_listen, join_address
from leitai_common.rpc.client import KEEPALIVE, MAX_CONTROL_MESSAGE_BYTES, Context
from leitai_common.rpc.drain import Drain
from leitai_core.errors import LeitaiError

CONNECTION_AGE_MS = 30_000
"""Makes clients reconnect, and so find new replicas through DNS. Open streams are not cut."""
_STOP_SECONDS = 1.0
_UNTIL_DONE_SECONDS = 1e6
_OPEN_TO_ALL = (f"/{health.SERVICE_NAME}/", f"/{reflection.SERVICE_NAME}/")
# With gRPC's default, a second server on a port would silently get half of its calls.
_OPTIONS = [*KEEPALIVE, ("grpc.so_reuseport", 0)]

AddService = Callable[[grpc.aio.Server], None]


@dataclass(frozen=True)
class Tls:
    """A server's certificate and private key, as PEM files."""

    certificate: Path
    key: Path

    def context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        # A TLS 1.3 session ticket arrives just as a client sends its request. A client that reads
        # and writes in two threads, as Python's `websockets.sync` does, can then lose the request.
        context.num_tickets = 0
        try:
            context.load_cert_chain(self.certificate, self.key, password=b"")
        except ssl.SSLError:
            raise LeitaiError(
                "BAD_CERTIFICATE",
                f"Cannot serve TLS with {self.certificate} and {self.key}. Give a PEM certificate, "
                "and its own key with no password.",
            ) from None
        return context

    def credentials(self) -> grpc.ServerCredentials:
        # gRPC would report a bad pair as a port that cannot be bound.
        self.context()
        return grpc.ssl_server_credentials([(self.key.read_bytes(), self.certificate.read_bytes())])


@contextlib.asynccontextmanager
async def listener(
    host: str,
    port: int,
    add_service: AddService,
    token: str | None = None,
    *,
    tls: Tls | None = None,
    options: Sequence[tuple[str, int]] = (),
    drain: Drain | None = None,
) -> AsyncIterator[str]:
    """Serve until the block ends, and yield the address. Port 0 picks a free port."""
    settings = dict([*_OPTIONS, *options])
    checks = [] if token is None else [_TokenCheck(token)]
    server = grpc.aio.server(interceptors=checks, options=list(settings.items()))
    add_service(server)
    address, credentials = join_address(host, port), tls and tls.credentials()
    try:
        if credentials:
            port = server.add_secure_port(address, credentials)
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        raise cannot_listen(host, port) from None
    await server.start()
    if drain:
        # If the wait is cancelled, the stop below cuts this one short.
        drain.add(lambda: asyncio.shield(server.stop(_UNTIL_DONE_SECONDS)))
    try:
        yield join_address(host, port)
    finally:
        await server.stop(_STOP_SECONDS)


@contextlib.asynccontextmanager
async def control_listener(
    host: str,
    port: int,
    token: str,
    add_service: AddService,
    *service_names: str,
    tls: Tls | None = None,
    drain: Drain | None = None,
    max_message_bytes: int = MAX_CONTROL_MESSAGE_BYTES,
) -> AsyncIterator[str]:
    """Like `listener`, but every call except health and reflection needs the token."""
    checks = health.aio.HealthServicer()
    for name in service_names:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)

    def add_services(server: grpc.aio.Server) -> None:
        add_service(server)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        names = [*service_names, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, server)

    # Only a service in its own process, which has a `drain`, can have replicas.
    options = [("grpc.max_connection_age_ms", CONNECTION_AGE_MS)] if drain else []
    options.append(("grpc.max_receive_message_length", max_message_bytes))
    async with listener(
        host, port, add_services, token, tls=tls, options=options, drain=drain
    ) as address:
        try:
            yield address
        finally:
            await checks.enter_graceful_shutdown()


class _TokenCheck(grpc.aio.ServerInterceptor):
    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        given = str(dict(handler_call_details.invocation_metadata).get("authorization", ""))
        if handler_call_details.method.startswith(_OPEN_TO_ALL) or hmac.compare_digest(
            given.encode(errors="replace"), self._expected
        ):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(requests: object, context: Context) -> None:
    await context.abort(
        grpc.StatusCode.UNAUTHENTICATED,
        "This is a control listener. Send the metadata `authorization: Bearer <token>`.",
    )
