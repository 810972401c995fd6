"""Turns an HTTP request into a call to the ladder, and its response into JSON."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message
from starlette.responses import JSONResponse, Response

from leitai_web import bodies
from leitai_web.refusals import bad_request
from leitai_web.visit import Visit, Who


@dataclass(frozen=True)
class Call:
    """Its fields come from the path, and from the query of a GET or the body of any other."""

    kind: type[Message]
    send: Callable[[Visit, Any], Awaitable[Message]] | None = None

    async def __call__(self, visit: Visit) -> Response:
        if visit.request.method in ("GET", "HEAD"):
            request = _request(visit, self.kind, _query(visit, self.kind))
        else:
            request = _request(visit, self.kind, await _body(visit))
        return _json(await (self.send(visit, request) if self.send else visit.ladder.send(request)))


@dataclass(frozen=True)
class Upload:
    """Its body is a file, for one field. The others come from the path and the query."""

    kind: type[Message]
    field: str
    who: Who
    most: int | Callable[[Visit], Awaitable[int]]

    async def __call__(self, visit: Visit) -> Response:
        await visit.require(self.who)
        request = _request(visit, self.kind, _query(visit, self.kind))
        most = self.most if isinstance(self.most, int) else await self.most(visit)
        async with bodies.uploaded(visit, most) as data:
            setattr(request, self.field, data)
            return _json(await visit.ladder.send(request))


def _query(visit: Visit, kind: type[Message]) -> dict[str, Any]:
    """Protobuf reads a number from text, but not true or false."""
    flags = {each.name for each in kind.DESCRIPTOR.fields if each.type == each.TYPE_BOOL}
    return {
        name: {"true": True, "false": False}.get(text, text) if name in flags else text
        for name, text in visit.request.query_params.items()
    }


async def _body(visit: Visit) -> dict[str, Any]:
    if visit.request.query_params:
        raise bad_request("This route takes no query. Send its fields as a JSON body.")
    body = await bodies.limited(visit.request, bodies.SMALL_BYTES).body()
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise bad_request(f"The body must be one JSON object: {error}. Mend it.") from None


def _request(visit: Visit, kind: type[Message], fields: Mapping[str, Any]) -> Message:
    in_path = {name: visit.id(name) for name in visit.request.path_params}
    request = kind()
    try:
        json_format.ParseDict(dict(fields), request)
    except (json_format.ParseError, RecursionError) as error:
        why = " ".join(str(error).split())[:400].rstrip(".")
        raise bad_request(f"{why}. See {kind.DESCRIPTOR.name} in the protos.") from None
    for name, number in in_path.items():
        setattr(request, name, number)
    return request


def _json(response: Message) -> Response:
    return JSONResponse(
        json_format.MessageToDict(
            response, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
    )
