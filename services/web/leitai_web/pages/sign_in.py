"""Pages for signing up, in and out, and for setting a password from a link."""

import re
import urllib.parse
from http import HTTPStatus

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_web import actions
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import bad_request
from leitai_web.ui.cookies import SESSION, cookies_of
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import render
from leitai_web.ui.submitted_form import SubmittedForm

_LOCAL_PATH = re.compile(r"(/[\w-]+)+(\.csv)?", re.ASCII)


def signed_in(ctx: RequestContext, session: str, path: str, notice: str = "") -> Response:
    """Set the session cookie, and redirect to `path`, which is untrusted, only if it is local."""
    response = redirect(ctx, _safe_path(path), notice)
    cookies_of(ctx).set(response, SESSION, session)
    return response


def ask_to_sign_in(ctx: RequestContext) -> Response:
    """Send the visitor to sign in. A form that came after its session ended is kept to resend."""
    request, path = ctx.request, ctx.request.scope["path"]
    if request.method != "POST":
        return redirect(ctx, f"/sign-in?{urllib.parse.urlencode({'next': path})}")
    unsent = request.state.form.fields_to_resend()
    # A password is never sent back, and a file was not read.
    if not request.state.form.texts or any("password" in name for name in unsent):
        unsent = None
    referrer = urllib.parse.urlsplit(request.headers.get("referer", "")).path
    response = render(ctx, "sign_in_again", next=referrer, action=path, unsent=unsent)
    response.status_code = HTTPStatus.UNAUTHORIZED
    return response


def _safe_path(path: str) -> str:
    return path if _LOCAL_PATH.fullmatch(path) else "/entries"


async def _landing_path(ctx: RequestContext, usual: str) -> str:
    """Return where a new account goes first: the site's rules, if there are any."""
    return "/rules" if (await ctx.get_site()).site.rules else usual


async def _check_code(ctx: RequestContext, code: str) -> pb.CheckCodeResponse | None:
    try:
        request = pb.CheckCodeRequest(code=code)
        return await ctx.ladder.call(ctx.ladder.accounts.CheckCode, request)
    except LeitaiError as error:
        if error.code != "BAD_CODE":
            raise
        return None


async def _sign_up_page(ctx: RequestContext) -> Response:
    code = ctx.request.query_params.get("invitation", "")
    return render(ctx, "sign_up", is_spent=bool(code) and await _check_code(ctx, code) is None)


async def _sign_up(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.SignUpRequest(
        name=form["name"].strip(), password=form["password"], invitation=form["invitation"].strip()
    )
    session = (await actions.sign_up(ctx, request)).session
    path = await _landing_path(ctx, form["next"])
    return signed_in(ctx, session, path, "Welcome! Your account is ready.")


async def _sign_in_page(ctx: RequestContext) -> Response:
    return render(ctx, "sign_in")


async def _new_session(ctx: RequestContext, form: SubmittedForm) -> str:
    request = pb.SignInRequest(name=form["name"].strip(), password=form["password"])
    return (await actions.sign_in(ctx, request)).session


async def _sign_in(ctx: RequestContext, form: SubmittedForm) -> Response:
    return signed_in(ctx, await _new_session(ctx, form), form["next"])


async def _sign_in_again_page(ctx: RequestContext) -> Response:
    form: SubmittedForm = ctx.request.state.form
    if await _can_resume(ctx, form):
        # Signing in from another tab made this form's CSRF token stale. Its origin is checked,
        # and nothing is done until the next form, which has a new token.
        ctx.request.state.failure = None
        return await _offer_to_send(ctx, form)
    unsent = form.prefixed("unsent") if form["action"] else None
    return render(ctx, "sign_in_again", next=form["next"], action=form["action"], unsent=unsent)


async def _sign_in_again(ctx: RequestContext, form: SubmittedForm) -> Response:
    if await _can_resume(ctx, form):
        return await _offer_to_send(ctx, form)
    if form["form"] == "resume":
        raise bad_request("You are not signed in yet. Sign in in the other tab, then continue.")
    if not _LOCAL_PATH.fullmatch(form["action"]):
        return await _sign_in(ctx, form)
    session = await _new_session(ctx, form)
    response = await _offer_to_send(RequestContext(ctx.request, ctx.app, session), form)
    cookies_of(ctx).set(response, SESSION, session)
    return response


async def _can_resume(ctx: RequestContext, form: SubmittedForm) -> bool:
    """Return whether the visitor has signed in from another tab, while this one kept their form."""
    is_asked = form["form"] == "resume" and _LOCAL_PATH.fullmatch(form["action"])
    return bool(is_asked and (await ctx.get_site()).account.id)


async def _offer_to_send(ctx: RequestContext, form: SubmittedForm) -> Response:
    name = (await ctx.get_site()).account.name
    return render(
        ctx,
        "confirm",
        action=form["action"],
        fields=form.prefixed("unsent"),
        question="Send your form now?",
        effects=[f"You are signed in again, as {name}. What you typed is kept, but not yet sent."],
        yes="Send it",
        back=_safe_path(form["next"]),
    )


async def _sign_out(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.SignOutRequest())
    return signed_out(ctx, "You are signed out.")


def signed_out(ctx: RequestContext, notice: str) -> Response:
    response = redirect(ctx, "/", notice)
    cookies_of(ctx).set(response, SESSION, "")
    return response


async def _welcome_page(ctx: RequestContext) -> Response:
    checked = await _check_code(ctx, ctx.request.path_params["code"])
    response = render(ctx, "welcome", name=checked.account if checked else "")
    response.status_code = HTTPStatus.OK if checked and checked.account else HTTPStatus.GONE
    return response


async def _welcome(ctx: RequestContext, form: SubmittedForm) -> Response:
    code = ctx.request.path_params["code"]
    request = pb.SetPasswordRequest(password=form["password"], code=code)
    session = (await actions.set_password(ctx, request)).session
    path = await _landing_path(ctx, "/entries")
    return signed_in(ctx, session, path, "Your password is set, and you are signed in.")


_SIGN_IN_AGAIN = Form(_sign_in_again, _sign_in_again_page, is_long=True)
ROUTES = (
    Route("GET", "/sign-up", Access.ANYONE, _sign_up_page),
    Route("POST", "/sign-up", Access.ANYONE, Form(_sign_up, _sign_up_page)),
    Route("GET", "/sign-in", Access.ANYONE, _sign_in_page),
    Route("POST", "/sign-in", Access.ANYONE, Form(_sign_in, _sign_in_page)),
    Route("POST", "/sign-in/again", Access.ANYONE, _SIGN_IN_AGAIN),
    Route("POST", "/sign-out", Access.ANYONE, Form(_sign_out, _sign_in_page)),
    Route("GET", "/welcome/{code}", Access.ANYONE, _welcome_page),
    Route("POST", "/welcome/{code}", Access.ANYONE, Form(_welcome, _welcome_page)),
)
