"""Signing up, in and out, and setting a password by a link."""

import re

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web import passwords
from leitai_web.pages.cookies import SESSION, cookies_of
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import render
from leitai_web.visit import Route, Visit, Who

_OWN_PATH = re.compile(r"(/[\w-]+)+(\.csv)?", re.ASCII)


def signed_in(visit: Visit, session: str, path: str, notice: str = "") -> Response:
    """`path` may be a visitor's own text, and must not lead to another site."""
    response = go(visit, path if _OWN_PATH.fullmatch(path) else "/entries", notice)
    cookies_of(visit).set(response, SESSION, session)
    return response


async def _sign_up_page(visit: Visit) -> Response:
    return render(visit, "sign_up")


async def _sign_up(visit: Visit, typed: Typed) -> Response:
    request = pb.SignUpRequest(
        name=typed["name"].strip(),
        password=typed["password"],
        invitation=typed["invitation"].strip(),
    )
    session = (await passwords.sign_up(visit, request)).session
    return signed_in(visit, session, typed["next"], "Welcome! Your account is ready.")


async def _sign_in_page(visit: Visit) -> Response:
    return render(visit, "sign_in")


async def _sign_in(visit: Visit, typed: Typed) -> Response:
    request = pb.SignInRequest(name=typed["name"].strip(), password=typed["password"])
    return signed_in(visit, (await passwords.sign_in(visit, request)).session, typed["next"])


async def _sign_out(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.SignOutRequest())
    response = go(visit, "/", "You are signed out.")
    cookies_of(visit).set(response, SESSION, "")
    return response


async def _welcome_page(visit: Visit) -> Response:
    return render(visit, "welcome")


async def _welcome(visit: Visit, typed: Typed) -> Response:
    code = visit.request.path_params["code"]
    request = pb.SetPasswordRequest(password=typed["password"], code=code)
    session = (await passwords.set_password(visit, request)).session
    # That page shows the name to sign in with, which whoever had a link may not know.
    return signed_in(visit, session, "/entries", "Your password is set, and you are signed in.")


ROUTES = (
    Route("GET", "/sign-up", Who.ANYONE, _sign_up_page),
    Route("POST", "/sign-up", Who.ANYONE, Form(_sign_up, _sign_up_page)),
    Route("GET", "/sign-in", Who.ANYONE, _sign_in_page),
    Route("POST", "/sign-in", Who.ANYONE, Form(_sign_in, _sign_in_page)),
    Route("POST", "/sign-out", Who.ANYONE, Form(_sign_out, _sign_in_page)),
    Route("GET", "/welcome/{code}", Who.ANYONE, _welcome_page),
    Route("POST", "/welcome/{code}", Who.ANYONE, Form(_welcome, _welcome_page)),
)
