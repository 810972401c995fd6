"""An HTTP client of a ladder site's JSON API, which raises failures as `LeitaiError`."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import httpx
import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message
from msgspec import Struct

from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.sites.logins import is_local

_TIMEOUT = httpx.Timeout(600, connect=10)
"""Rebuilding a long season's ratings takes minutes."""
_BLAME = {
    401: Blame.FORBIDDEN,
    403: Blame.FORBIDDEN,
    404: Blame.MISSING,
    429: Blame.TOO_OFTEN,
    502: Blame.CARTRIDGE,
    503: Blame.UNREACHABLE,
}

_Answer = TypeVar("_Answer", bound=Message)
Fields = Mapping[str, Any] | None


class _Failure(Struct):
    code: str
    message: str


class Connection:
    def __init__(self, site: str, token: str | None, seconds: float | None = None) -> None:
        """`seconds` limits each wait for the site, in place of the usual ten minutes."""
        if token and not (token.isascii() and token.isprintable()):
            raise LeitaiError("BAD_TOKEN", "That is no token. Copy it again from the site.")
        self.site = site
        self._client = httpx.Client(
            base_url=f"{site}/api/v1",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=seconds or _TIMEOUT,
            # Bypass any HTTP proxy for loopback, which would mean the proxy's own machine.
            trust_env=not is_local(site),
        )

    def close(self) -> None:
        self._client.close()

    def call(
        self, kind: type[_Answer], route: str, fields: Fields = None, upload: bytes | None = None
    ) -> _Answer:
        """Call a `route` such as "GET /seasons". A field that is None is left out."""
        document = self.document(route, fields, upload)
        try:
            return json_format.ParseDict(document, kind(), ignore_unknown_fields=True)
        except json_format.ParseError:
            raise self.not_a_ladder() from None

    def document(
        self, route: str, fields: Fields = None, upload: bytes | None = None
    ) -> dict[str, Any]:
        with self._request(route, fields, upload) as response:
            try:
                return msgspec.json.decode(response.read(), type=dict[str, Any])
            except msgspec.DecodeError:
                raise self.not_a_ladder() from None

    def download(self, route: str, fields: Fields = None) -> Iterator[bytes]:
        with self._request(route, fields, None) as response:
            yield from response.iter_bytes()

    def not_a_ladder(self) -> LeitaiError:
        return LeitaiError(
            "NOT_A_LADDER",
            f"What answers at {self.site} is not a ladder's site. Give the URL of its front page.",
        )

    def signed_out(self) -> LeitaiError:
        return LeitaiError(
            "SIGN_IN_NEEDED",
            f"You are not logged in to {self.site}, or your token is revoked. "
            f"Run `leitai login {self.site}`.",
            Blame.FORBIDDEN,
        )

    @contextlib.contextmanager
    def _request(
        self, route: str, fields: Fields, upload: bytes | None
    ) -> Iterator[httpx.Response]:
        method, path = route.split()
        given = {name: value for name, value in (fields or {}).items() if value is not None}
        in_query = method == "GET" or upload is not None
        try:
            with self._client.stream(
                method,
                path,
                params=given if in_query else None,
                json=None if in_query else given,
                content=upload,
            ) as response:
                if response.status_code != httpx.codes.OK:
                    raise self._failure(response)
                yield response
        except httpx.RequestError as error:
            raise self._unreachable(str(error) or type(error).__name__) from None
        except UnicodeError:
            raise LeitaiError("BAD_TEXT", "A name or value is not UTF-8. Retype it.") from None

    def _failure(self, response: httpx.Response) -> LeitaiError:
        status = response.status_code
        if response.has_redirect_location:
            there = response.headers["Location"].partition("/api/v1")[0][:200]
            return LeitaiError(
                "SITE_MOVED", f"{self.site} points to {there}. If you trust that, log in there."
            )
        try:
            failure = msgspec.json.decode(response.read(), type=_Failure)
        except msgspec.DecodeError:
            return self._foreign_failure(response)
        if failure.code == "SIGN_IN_NEEDED":
            return self.signed_out()
        blame = _BLAME.get(status, Blame.PLATFORM if response.is_server_error else Blame.INPUT)
        return LeitaiError(failure.code, failure.message, blame)

    def _foreign_failure(self, response: httpx.Response) -> LeitaiError:
        """Explain an error that is not in our API's format, as from a proxy or another site."""
        if response.is_server_error:
            return self._unreachable(f"status {response.status_code}")
        if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            return LeitaiError(
                "BODY_TOO_LARGE",
                f"A proxy before {self.site} takes no upload so large. Tell the organiser.",
            )
        return self.not_a_ladder()

    def _unreachable(self, cause: str) -> LeitaiError:
        return LeitaiError(
            "SITE_UNREACHABLE",
            f"{self.site} cannot be reached: {cause.rstrip('.')}. Check the address, "
            "or name another with --site or `leitai login URL`.",
            Blame.UNREACHABLE,
        )
