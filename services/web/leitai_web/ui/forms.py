"""Handles a POSTed form, and shows its page again with the submitted values if it fails."""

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
from leitai_web.context import Access, RequestContext
from leitai_web.errors import HttpError, bad_request, http_error
from leitai_web.ui import cookies
from leitai_web.ui.idempotency import at_most_once
from leitai_web.ui.rendering import render, with_error_status
from leitai_web.ui.submitted_form import SubmittedForm

_MAX_FIELDS, _MAX_LONG_FORM_FIELDS = 200, 6000


@dataclass
class FormFailure:
    """A form's error and submitted values, for the template that shows the form again."""

    action: str
    error: HttpError
    texts: dict[str, str]
    is_shown: bool = False

    def show(self) -> str:
        """Return the message and mark it as shown, or else the top of the page would show it."""
        self.is_shown = True
        return self.error.message


@dataclass(frozen=True)
class Form:
    """A POST route's handler: runs `handler`, and falls back on `page` to show an error."""

    handler: Callable[[RequestContext, SubmittedForm], Awaitable[Response]]
    page: Callable[[RequestContext], Awaitable[Response]]
    file_bytes: bodies.Limit = 0
    """The size limit of the field "file", or 0 if the form has none."""
    is_long: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    """The page's label for each setting that the ladder's errors may name."""

    async def __call__(self, ctx: RequestContext, access: Access = Access.ANYONE) -> Response:
        """Access is checked late, as an earlier copy of this form may have ended the session."""
        cookies.check_origin(ctx)
        form = ctx.request.state.form = SubmittedForm()
        try:
            async with self._reading(ctx, form, access):
                return await at_most_once(ctx, form, access, self.handler)
        except LeitaiError as raised:
            error = self._relabelled(http_error(raised))
        await ctx.require(access)
        ctx.request.state.failure = FormFailure(ctx.request.scope["path"], error, form.texts)
        return with_error_status(await self.page(ctx), error)

    @contextlib.asynccontextmanager
    async def _reading(
        self, ctx: RequestContext, form: SubmittedForm, access: Access
    ) -> AsyncIterator[None]:
        if not self.file_bytes:
            await self._parse(ctx, form, 0)
            yield
            return
        account = await ctx.require(access)
        max_bytes = await bodies.resolve_limit(ctx, self.file_bytes)
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(ctx.app.throttle.uploading(account.id))
            file = await self._parse(ctx, form, max_bytes)
            if not file or not file.filename:
                raise bad_request("No file came with the form. Choose one.")
            stack.push_async_callback(file.close)
            if (file.size or 0) > max_bytes:
                raise bodies.too_large(max_bytes)
            await stack.enter_async_context(ctx.app.upload_slots)
            form.file_name, form.file = _normalise(file.filename), await file.read()
            yield

    async def _parse(
        self, ctx: RequestContext, form: SubmittedForm, file_bytes: int
    ) -> UploadFile | None:
        text_bytes = bodies.LONG_FORM_BYTES if self.is_long else bodies.SMALL_BYTES
        if file_bytes:
            request = bodies.limited(ctx.request, file_bytes, slack=text_bytes)
        else:
            request = bodies.limited(ctx.request, text_bytes)
        try:
            data: FormData = await request.form(
                max_files=1 if file_bytes else 0,
                max_fields=_MAX_LONG_FORM_FIELDS if self.is_long else _MAX_FIELDS,
                max_part_size=text_bytes,
            )
        except (HTTPException, ValueError):
            raise bad_request("The form could not be read. Send it again.") from None
        form.texts = {
            _normalise(name): _normalise(it) for name, it in data.items() if isinstance(it, str)
        }
        return file if isinstance(file := data.get("file"), UploadFile) else None

    def _relabelled(self, error: HttpError) -> HttpError:
        if error.code in ("BAD_SETTING", "BAD_CHOICE"):
            labels = {name: f"“{label}”" for name, label in self.labels.items()}
            error.message = re.sub(r"\w+", lambda it: labels.get(it[0], it[0]), error.message)
        return error


def _normalise(text: str) -> str:
    """Normalise line endings, and replace what a form's charset allows but UTF-8 cannot hold."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def redirect(ctx: RequestContext, path: str, notice: str = "") -> Response:
    """Redirect to `path`, with a notice to show there."""
    response = RedirectResponse(path, HTTPStatus.SEE_OTHER)
    if notice:
        cookies.cookies_of(ctx).set(response, cookies.NOTICE, notice)
    return response


def confirmation_page(
    ctx: RequestContext,
    form: SubmittedForm,
    question: str,
    effects: Sequence[str],
    *,
    yes: str,
    back: str,
) -> Response:
    """Ask to confirm a form's effects, on a page that sends it again with the field "sure"."""
    return render(
        ctx,
        "confirm",
        action=ctx.request.scope["path"],
        fields=form.fields_to_resend() | {"sure": "yes"},
        question=question,
        effects=effects,
        yes=yes,
        back=back,
    )
