"""Generic API handlers, which turn a request into a ladder RPC and its response into JSON."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message
from starlette.responses import JSONResponse, Response

from leitai_web import bodies
from leitai_web.context import Access, RequestContext
from leitai_web.errors import bad_request


@dataclass(frozen=True)
class Call:
    """Handles an RPC whose fields come from the path, and from a GET's query or a JSON body."""

    message_type: type[Message]
    send: Callable[[RequestContext, Any], Awaitable[Message]] | None = None

    async def __call__(self, ctx: RequestContext) -> Response:
        is_get = ctx.request.method in ("GET", "HEAD")
        fields = _query(ctx, self.message_type) if is_get else await _body(ctx)
        request = _request(ctx, self.message_type, fields)
        return _json(await (self.send(ctx, request) if self.send else ctx.ladder.send(request)))


@dataclass(frozen=True)
class Upload:
    """Handles an RPC whose one file field is the body. The rest come from the path and query."""

    message_type: type[Message]
    field: str
    access: Access
    max_bytes: bodies.Limit

    async def __call__(self, ctx: RequestContext) -> Response:
        await ctx.require(self.access)
        request = _request(ctx, self.message_type, _query(ctx, self.message_type))
        async with bodies.uploaded(ctx, await bodies.resolve_limit(ctx, self.max_bytes)) as data:
            setattr(request, self.field, data)
            return _json(await ctx.ladder.send(request))


def _query(ctx: RequestContext, message_type: type[Message]) -> dict[str, Any]:
    """Return the query's fields. Protobuf parses numbers from text, but not booleans."""
    flags = {each.name for each in message_type.DESCRIPTOR.fields if each.type == each.TYPE_BOOL}
    return {
        name: {"true": True, "false": False}.get(text, text) if name in flags else text
        for name, text in ctx.request.query_params.items()
    }


async def _body(ctx: RequestContext) -> dict[str, Any]:
    if ctx.request.query_params:
        raise bad_request("This route takes no query. Send its fields as a JSON body.")
    body = await bodies.limited(ctx.request, bodies.SMALL_BYTES).body()
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise bad_request(f"The body must be one JSON object: {error}. Mend it.") from None


def _request(
    ctx: RequestContext, message_type: type[Message], fields: Mapping[str, Any]
) -> Message:
    in_path = {name: ctx.id(name) for name in ctx.request.path_params}
    request = message_type()
    try:
        json_format.ParseDict(dict(fields), request)
    except (json_format.ParseError, RecursionError) as error:
        why = " ".join(str(error).split())[:400].rstrip(".")
        raise bad_request(f"{why}. See {message_type.DESCRIPTOR.name} in the protos.") from None
    for name, number in in_path.items():
        setattr(request, name, number)
    return request


def _json(response: Message) -> Response:
    return JSONResponse(
        json_format.MessageToDict(
            response, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
    )
