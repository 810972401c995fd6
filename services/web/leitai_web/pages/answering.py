"""What every request for a page goes through."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response

from leitai_web.pages.cookies import SESSION, Cookies
from leitai_web.pages.forms import Form
from leitai_web.pages.rendering import refusing, render
from leitai_web.pages.sessions import ask_to_sign_in
from leitai_web.refusals import http_error
from leitai_web.visit import Route, Shared, Visit


async def answer(route: Route, shared: Shared, request: Request) -> Response:
    visit = Visit(request, shared, Cookies(request, shared.settings).get(SESSION))
    try:
        shared.throttle.request(visit.address, visit.ladder.credential)
        if isinstance(route.answer, Form):
            return await route.answer(visit, route.who)
        await visit.require(route.who)
        return await route.answer(visit)
    except Exception as raised:
        error = http_error(raised)
    request.state.failure = None
    if error.status == HTTPStatus.UNAUTHORIZED:
        return ask_to_sign_in(visit)
    return refusing(render(visit, "error", error=error), error)
