"""Takes a form, and shows its page again, as it was typed, if it fails."""

import contextlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from leitai_core.errors import LeitaiError
from leitai_web import bodies
from leitai_web.pages import cookies
from leitai_web.pages.idempotency import at_most_once
from leitai_web.pages.rendering import refusing, render
from leitai_web.pages.typed import Typed
from leitai_web.refusals import HttpError, bad_request, http_error
from leitai_web.visit import Visit, Who

_FIELDS, _LONG_FORM_FIELDS = 200, 6000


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
    is_long: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    """What the page calls the settings that the ladder's errors name."""

    async def __call__(self, visit: Visit, who: Who = Who.ANYONE) -> Response:
        """It checks `who` itself, and late, since its first sending may have ended the session."""
        cookies.check_origin(visit)
        typed = visit.request.state.typed = Typed()
        try:
            async with self._reading(visit, typed, who):
                return await at_most_once(visit, typed, who, self.act)
        except LeitaiError as raised:
            error = self._relabelled(http_error(raised))
        await visit.require(who)
        visit.request.state.failure = Failure(visit.request.scope["path"], error, typed.texts)
        return refusing(await self.page(visit), error)

    @contextlib.asynccontextmanager
    async def _reading(self, visit: Visit, typed: Typed, who: Who) -> AsyncIterator[None]:
        if not self.file_bytes:
            await self._parse(visit, typed, 0)
            yield
            return
        account = await visit.require(who)
        most = self.file_bytes if isinstance(self.file_bytes, int) else await self.file_bytes(visit)
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(visit.shared.throttle.uploading(account.id))
            file = await self._parse(visit, typed, most)
            if not file or not file.filename:
                raise bad_request("No file came with the form. Choose one.")
            stack.push_async_callback(file.close)
            if (file.size or 0) > most:
                raise bodies.too_large(most)
            await stack.enter_async_context(visit.shared.memory)
            typed.file_name, typed.file = _tidy(file.filename), await file.read()
            yield

    async def _parse(self, visit: Visit, typed: Typed, file_bytes: int) -> UploadFile | None:
        text_bytes = bodies.LONG_FORM_BYTES if self.is_long else bodies.SMALL_BYTES
        if file_bytes:
            request = bodies.limited(visit.request, file_bytes, slack=text_bytes)
        else:
            request = bodies.limited(visit.request, text_bytes)
        try:
            data: FormData = await request.form(
                max_files=1 if file_bytes else 0,
                max_fields=_LONG_FORM_FIELDS if self.is_long else _FIELDS,
                max_part_size=text_bytes,
            )
        except (HTTPException, ValueError):
            raise bad_request("The form could not be read. Send it again.") from None
        typed.texts = {_tidy(name): _tidy(it) for name, it in data.items() if isinstance(it, str)}
        return file if isinstance(file := data.get("file"), UploadFile) else None

    def _relabelled(self, error: HttpError) -> HttpError:
        if error.code in ("BAD_SETTING", "BAD_CHOICE"):
            labels = {name: f"“{label}”" for name, label in self.labels.items()}
            error.message = re.sub(r"\w+", lambda it: labels.get(it[0], it[0]), error.message)
        return error


def _tidy(text: str) -> str:
    """A form may choose a character set that makes what no UTF-8 can hold."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def go(visit: Visit, path: str, notice: str = "") -> Response:
    response = RedirectResponse(path, HTTPStatus.SEE_OTHER)
    if notice:
        cookies.cookies_of(visit).set(response, cookies.NOTICE, notice)
    return response


def ask_first(
    visit: Visit, typed: Typed, question: str, effects: Sequence[str], *, yes: str, back: str
) -> Response:
    """Say what a form would do, on a page whose button sends it again with "sure"."""
    return render(
        visit,
        "confirm",
        action=visit.request.scope["path"],
        fields=typed.to_send_again() | {"sure": "yes"},
        question=question,
        effects=effects,
        yes=yes,
        back=back,
    )
