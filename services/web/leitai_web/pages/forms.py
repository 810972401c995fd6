"""Takes a form, and shows its page again, as it was typed, if it fails."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from leitai_common.errors import LeitaiError
from leitai_web import bodies
from leitai_web.pages import cookies
from leitai_web.refusals import HttpError, bad_request, http_error
from leitai_web.visit import NUMBER, Visit, Who


@dataclass
class Typed:
    """What a form sent."""

    texts: dict[str, str] = field(default_factory=dict)
    file_name: str = ""
    file: bytes = b""

    def __getitem__(self, name: str) -> str:
        return self.texts.get(name, "")

    def number(self, name: str, label: str) -> int:
        if not NUMBER.fullmatch(text := self[name].strip() or "0"):
            raise bad_request(f"“{label}” must be a whole number, of at most nine digits.")
        return int(text)

    def choice(self, name: str) -> bool | None:
        return {"yes": True, "no": False}.get(self[name])


@dataclass
class Failure:
    action: str
    error: HttpError
    texts: dict[str, str]
    is_shown: bool = False

    def show(self) -> str:
        """Its form calls this. If the page has that form no more, it shows the error at its top."""
        self.is_shown = True
        return self.error.message


@dataclass(frozen=True)
class Form:
    act: Callable[[Visit, Typed], Awaitable[Response]]
    page: Callable[[Visit], Awaitable[Response]]
    file_bytes: int | Callable[[Visit], Awaitable[int]] = 0
    """The limit of its field "file", if it has one."""

    async def __call__(self, visit: Visit) -> Response:
        cookies.check_origin(visit)
        typed = Typed()
        try:
            async with self._reading(visit, typed):
                return await self.act(visit, typed)
        except LeitaiError as raised:
            error = http_error(raised)
        visit.request.state.failure = Failure(visit.request.scope["path"], error, typed.texts)
        response = await self.page(visit)
        response.status_code = error.status
        response.headers.update(error.headers)
        return response

    @contextlib.asynccontextmanager
    async def _reading(self, visit: Visit, typed: Typed) -> AsyncIterator[None]:
        if not self.file_bytes:
            await _parse(visit, typed, 0)
            yield
            return
        account = await visit.require(Who.ENTRANTS)
        most = self.file_bytes if isinstance(self.file_bytes, int) else await self.file_bytes(visit)
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(visit.shared.throttle.uploading(account.id))
            file = await _parse(visit, typed, most)
            if not file or not file.filename:
                raise bad_request("No file came with the form. Choose one.")
            stack.push_async_callback(file.close)
            if (file.size or 0) > most:
                raise bodies.too_large(most)
            await stack.enter_async_context(visit.shared.memory)
            typed.file_name, typed.file = _tidy(file.filename), await file.read()
            yield


async def _parse(visit: Visit, typed: Typed, file_bytes: int) -> UploadFile | None:
    if file_bytes:
        request = bodies.limited(visit.request, file_bytes, slack=bodies.SMALL_BYTES)
    else:
        request = bodies.limited(visit.request, bodies.SMALL_BYTES)
    try:
        data: FormData = await request.form(
            max_files=1 if file_bytes else 0, max_fields=100, max_part_size=bodies.SMALL_BYTES
        )
    except (HTTPException, ValueError):
        raise bad_request("The form could not be read. Send it again.") from None
    typed.texts = {name: _tidy(value) for name, value in data.items() if isinstance(value, str)}
    cookies.check_proof(visit, typed["proof"])
    return file if isinstance(file := data.get("file"), UploadFile) else None


def _tidy(text: str) -> str:
    """A form may choose a character set that makes what no UTF-8 can hold."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def go(visit: Visit, path: str, notice: str = "") -> Response:
    response = RedirectResponse(path, HTTPStatus.SEE_OTHER)
    if notice:
        cookies.cookies_of(visit).set(response, cookies.NOTICE, notice)
    return response
