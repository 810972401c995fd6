"""Calls another service's control listener, and carries `LeitaiError` across gRPC both ways."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any, Self, TypeVar, TypeVarTuple, cast

import grpc

from leitai_common.rpc.in_process import InProcessCall
from leitai_core.errors import Blame, LeitaiError

CHUNK_BYTES = 1 << 20
MAX_CONTROL_MESSAGE_BYTES = 64 << 20
"""Larger than any limit of the cartridge host, so that callers see the host's error, not gRPC's."""
KEEPALIVE = [
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]
"""Detects a peer that vanishes, even on an idle stream."""
_FAILOVER_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 6_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
]
LOST_AFTER_MS = 2000
QUICK_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 1000),
    ("grpc.keepalive_timeout_ms", LOST_AFTER_MS),
    ("grpc.http2.ping_timeout_ms", LOST_AFTER_MS),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
]
"""For remote seats, whose grace period starts only once the disconnection is detected."""

CREDENTIAL = "leitai-credential"
"""The metadata key that tells a ladder on whose behalf a call is made."""

_CODE_KEY = "leitai-code"
_WRITE_FAILED = "Internal error from Core"
"""What gRPC reports, in place of the real status, if a stream ends during a write."""
_MAX_MESSAGE_CHARACTERS = 600
"""A status travels percent-encoded in the metadata, which gRPC limits to 8 KiB."""
_STATUS = {
    Blame.INPUT: grpc.StatusCode.INVALID_ARGUMENT,
    Blame.MISSING: grpc.StatusCode.NOT_FOUND,
    Blame.FORBIDDEN: grpc.StatusCode.PERMISSION_DENIED,
    Blame.TOO_OFTEN: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Blame.CARTRIDGE: grpc.StatusCode.FAILED_PRECONDITION,
    Blame.UNREACHABLE: grpc.StatusCode.UNAVAILABLE,
    Blame.PLATFORM: grpc.StatusCode.INTERNAL,
}
_BLAME = {status: blame for blame, status in _STATUS.items()}
_GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)
"""CANCELLED is the status of a call that a stopping service had not yet begun."""

_Response = TypeVar("_Response")
_Args = TypeVarTuple("_Args")
Context = grpc.aio.ServicerContext[Any, Any]


class Peer:
    """A channel to another service's control listeners, which balances calls round robin."""

    def __init__(
        self,
        name: str,
        address: str,
        token: str,
        tls: grpc.ChannelCredentials | None = None,
        *,
        is_replaceable: bool = False,
        servicer: object = None,
    ) -> None:
        """Set `is_replaceable` to detect a dead replica sooner, when another can take its calls.

        If the service is in this process, its `servicer` lets `stream` do without the socket.
        """
        if address.lower().startswith(("http://", "https://")):
            raise LeitaiError(
                "BAD_ADDRESS", f"Give the {name}'s address as HOST:PORT, not as the URL {address}."
            )
        self.name = name
        self.address = address
        self.metadata = (("authorization", f"Bearer {token}"),)
        self._has_tls = tls is not None
        self._servicer = servicer
        options: dict[str, int | str] = {
            **dict([*KEEPALIVE, *(_FAILOVER_KEEPALIVE if is_replaceable else ())]),
            "grpc.lb_policy_name": "round_robin",
            "grpc.dns_min_time_between_resolutions_ms": 1000,
            "grpc.enable_http_proxy": 0,
            "grpc.initial_reconnect_backoff_ms": 100,
            "grpc.max_reconnect_backoff_ms": 1000,
            "grpc.max_receive_message_length": MAX_CONTROL_MESSAGE_BYTES,
        }
        self.channel = (
            grpc.aio.secure_channel(address, tls, list(options.items()))
            if tls
            else grpc.aio.insecure_channel(address, list(options.items()))
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.channel.close()

    @contextlib.contextmanager
    def errors(self) -> Iterator[None]:
        """Turn a failed call into the `LeitaiError` that the other service raised."""
        try:
            yield
        except grpc.aio.AioRpcError as error:
            raise self._error(error) from None

    async def call(
        self, method: Callable[..., Awaitable[_Response]], request: object, seconds: float
    ) -> _Response:
        """Call a stub's method with the token, and return its one response."""
        with self.errors():
            return await method(request, metadata=self.metadata, timeout=seconds)

    def stream(
        self, stub: Callable[[grpc.aio.Channel], object], method: str
    ) -> grpc.aio.StreamStreamCall[Any, Any]:
        """Open a two-way stream, with the token."""
        if self._servicer:
            call = InProcessCall(getattr(self._servicer, method))
        else:
            call = getattr(stub(self.channel), method)(metadata=self.metadata)
        return cast("grpc.aio.StreamStreamCall[Any, Any]", call)

    async def read(self, call: grpc.aio.StreamStreamCall[Any, _Response]) -> _Response:
        """Return a stream's next message. Raises `LeitaiError` if the stream has ended."""
        try:
            response = await receive(call)
        except grpc.aio.AioRpcError as error:
            raise self._error(error) from None
        if response is None:
            raise self._unreachable()
        return response

    def _error(self, failed: grpc.aio.AioRpcError) -> LeitaiError:
        status, details = failed.code(), failed.details() or ""
        who = f"The {self.name} at {self.address}"
        if code := dict(failed.trailing_metadata() or ()).get(_CODE_KEY):
            return LeitaiError(str(code), details, _BLAME.get(status, Blame.PLATFORM))
        if status is grpc.StatusCode.UNAUTHENTICATED:
            return LeitaiError(
                "TOKEN_REFUSED", f"{who} refused the token. Set LEITAI_TOKEN to the one it has."
            )
        if status is grpc.StatusCode.UNIMPLEMENTED:
            return LeitaiError(
                "WRONG_SERVICE",
                f"What answers at {self.address} is not a {self.name}'s control listener. "
                "Check the port.",
            )
        if status in _GONE or details.startswith(_WRITE_FAILED):
            return self._unreachable()
        return LeitaiError(
            "SERVICE_FAILED",
            f"{who} failed: {status.name}, {details}. See its log.",
            Blame.PLATFORM,
        )

    def _unreachable(self) -> LeitaiError:
        tls = "has TLS, with a certificate for that name" if self._has_tls else "has no TLS"
        return LeitaiError(
            "SERVICE_UNREACHABLE",
            f"The {self.name} at {self.address} cannot be reached. Check the address and that it "
            f"{tls}, or start it with `leitai serve {self.name.replace(' ', '-')}`.",
            Blame.UNREACHABLE,
        )


async def receive(call: grpc.aio.StreamStreamCall[Any, _Response]) -> _Response | None:
    """Return the next message, or None at the end. A failure is raised only after the last one.

    A write that meets the end of a stream fails the whole call, and `call.read()` then drops the
    messages that are still unread (https://github.com/grpc/grpc/issues/36066). Iterating does not.
    """
    return await anext(aiter(call), None)


async def write(call: grpc.aio.StreamStreamCall[Any, Any], message: object) -> None:
    """Write to a stream that may have ended. If it has, the next read raises the error."""
    with contextlib.suppress(asyncio.InvalidStateError, grpc.aio.AioRpcError):
        await call.write(message)


@contextlib.asynccontextmanager
async def reporting_errors(context: Context) -> AsyncIterator[None]:
    """End a call with the status and code of the error that its handler raised."""
    try:
        yield
    except LeitaiError as error:
        message = error.message[:_MAX_MESSAGE_CHARACTERS]
        await context.abort(_STATUS[error.blame], message, ((_CODE_KEY, error.code),))


async def in_thread(
    context: Context, work: Callable[[*_Args], _Response], *args: *_Args
) -> _Response:
    """Run a handler's blocking work in a thread, and end the call with any error that it raises."""
    async with reporting_errors(context):
        return await asyncio.to_thread(work, *args)


def chunks(data: bytes) -> Iterator[bytes]:
    """Split `data` into pieces that each fit in a message. Yields at least one."""
    for start in range(0, len(data) or 1, CHUNK_BYTES):
        yield data[start : start + CHUNK_BYTES]
