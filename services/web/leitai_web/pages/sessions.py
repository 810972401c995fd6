"""Signing up, in and out, and setting a password by a link."""

import re
import urllib.parse
from http import HTTPStatus

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_web import passwords
from leitai_web.pages.cookies import SESSION, cookies_of
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import render
from leitai_web.pages.typed import Typed
from leitai_web.refusals import bad_request
from leitai_web.visit import Route, Visit, Who

_OWN_PATH = re.compile(r"(/[\w-]+)+(\.csv)?", re.ASCII)


def signed_in(visit: Visit, session: str, path: str, notice: str = "") -> Response:
    """`path` may be a visitor's own text, and must not lead to another site."""
    response = go(visit, _own(path), notice)
    cookies_of(visit).set(response, SESSION, session)
    return response


def ask_to_sign_in(visit: Visit) -> Response:
    """A form that came after its session had ended is kept, to be sent again."""
    request = visit.request
    if request.method != "POST":
        return go(visit, f"/sign-in?{urllib.parse.urlencode({'next': request.scope['path']})}")
    unsent = request.state.typed.to_send_again()
    # A password is never sent back, and a file was not read.
    if not request.state.typed.texts or any("password" in name for name in unsent):
        unsent = None
    form_page = urllib.parse.urlsplit(request.headers.get("referer", "")).path
    response = render(
        visit, "sign_in_again", next=form_page, action=request.scope["path"], unsent=unsent
    )
    response.status_code = HTTPStatus.UNAUTHORIZED
    return response


def _own(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/entries"


async def _first_page(visit: Visit, usual: str) -> str:
    """For someone who is new here."""
    return "/rules" if (await visit.greet()).site.rules else usual


async def _checked(visit: Visit, code: str) -> pb.CheckCodeResponse | None:
    try:
        request = pb.CheckCodeRequest(code=code)
        return await visit.ladder.ask(visit.ladder.accounts.CheckCode, request)
    except LeitaiError as error:
        if error.code != "BAD_CODE":
            raise
        return None


async def _sign_up_page(visit: Visit) -> Response:
    code = visit.request.query_params.get("invitation", "")
    return render(visit, "sign_up", is_spent=bool(code) and await _checked(visit, code) is None)


async def _sign_up(visit: Visit, typed: Typed) -> Response:
    request = pb.SignUpRequest(
        name=typed["name"].strip(),
        password=typed["password"],
        invitation=typed["invitation"].strip(),
    )
    session = (await passwords.sign_up(visit, request)).session
    path = await _first_page(visit, typed["next"])
    return signed_in(visit, session, path, "Welcome! Your account is ready.")


async def _sign_in_page(visit: Visit) -> Response:
    return render(visit, "sign_in")


async def _session(visit: Visit, typed: Typed) -> str:
    request = pb.SignInRequest(name=typed["name"].strip(), password=typed["password"])
    return (await passwords.sign_in(visit, request)).session


async def _sign_in(visit: Visit, typed: Typed) -> Response:
    return signed_in(visit, await _session(visit, typed), typed["next"])


async def _sign_in_again_page(visit: Visit) -> Response:
    typed: Typed = visit.request.state.typed
    if await _can_resume(visit, typed):
        # Signing in from another tab made this form's proof stale. Its origin has been checked,
        # and nothing is done until the next form, which has a new proof.
        visit.request.state.failure = None
        return await _offer_to_send(visit, typed)
    unsent = typed.prefixed("unsent") if typed["action"] else None
    return render(visit, "sign_in_again", next=typed["next"], action=typed["action"], unsent=unsent)


async def _sign_in_again(visit: Visit, typed: Typed) -> Response:
    if await _can_resume(visit, typed):
        return await _offer_to_send(visit, typed)
    if typed["form"] == "resume":
        raise bad_request("You are not signed in yet. Sign in in the other tab, then continue.")
    if not _OWN_PATH.fullmatch(typed["action"]):
        return await _sign_in(visit, typed)
    session = await _session(visit, typed)
    response = await _offer_to_send(Visit(visit.request, visit.shared, session), typed)
    cookies_of(visit).set(response, SESSION, session)
    return response


async def _can_resume(visit: Visit, typed: Typed) -> bool:
    """Whether the visitor has signed in from another tab, while this one kept their form."""
    is_asked = typed["form"] == "resume" and _OWN_PATH.fullmatch(typed["action"])
    return bool(is_asked and (await visit.greet()).account.id)


async def _offer_to_send(visit: Visit, typed: Typed) -> Response:
    name = (await visit.greet()).account.name
    return render(
        visit,
        "confirm",
        action=typed["action"],
        fields=typed.prefixed("unsent"),
        question="Send your form now?",
        effects=[f"You are signed in again, as {name}. What you typed is kept, but not yet sent."],
        yes="Send it",
        back=_own(typed["next"]),
    )


async def _sign_out(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.SignOutRequest())
    return signed_out(visit, "You are signed out.")


def signed_out(visit: Visit, notice: str) -> Response:
    response = go(visit, "/", notice)
    cookies_of(visit).set(response, SESSION, "")
    return response


async def _welcome_page(visit: Visit) -> Response:
    checked = await _checked(visit, visit.request.path_params["code"])
    response = render(visit, "welcome", name=checked.account if checked else "")
    response.status_code = HTTPStatus.OK if checked and checked.account else HTTPStatus.GONE
    return response


async def _welcome(visit: Visit, typed: Typed) -> Response:
    code = visit.request.path_params["code"]
    request = pb.SetPasswordRequest(password=typed["password"], code=code)
    session = (await passwords.set_password(visit, request)).session
    path = await _first_page(visit, "/entries")
    return signed_in(visit, session, path, "Your password is set, and you are signed in.")


_SIGN_IN_AGAIN = Form(_sign_in_again, _sign_in_again_page, is_long=True)
ROUTES = (
    Route("GET", "/sign-up", Who.ANYONE, _sign_up_page),
    Route("POST", "/sign-up", Who.ANYONE, Form(_sign_up, _sign_up_page)),
    Route("GET", "/sign-in", Who.ANYONE, _sign_in_page),
    Route("POST", "/sign-in", Who.ANYONE, Form(_sign_in, _sign_in_page)),
    Route("POST", "/sign-in/again", Who.ANYONE, _SIGN_IN_AGAIN),
    Route("POST", "/sign-out", Who.ANYONE, Form(_sign_out, _sign_in_page)),
    Route("GET", "/welcome/{code}", Who.ANYONE, _welcome_page),
    Route("POST", "/welcome/{code}", Who.ANYONE, Form(_welcome, _welcome_page)),
)
