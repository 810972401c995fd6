"""What every request for a page goes through."""

import urllib.parse
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response

from leitai_web.pages.cookies import SESSION, Cookies
from leitai_web.pages.forms import go
from leitai_web.pages.rendering import render
from leitai_web.refusals import http_error
from leitai_web.visit import Route, Shared, Visit


async def answer(route: Route, shared: Shared, request: Request) -> Response:
    visit = Visit(request, shared, Cookies(request, shared.settings).get(SESSION))
    try:
        shared.throttle.request(visit.address, visit.ladder.credential)
        await visit.require(route.who)
        return await route.answer(visit)
    except Exception as raised:
        error = http_error(raised)
    if error.status == HTTPStatus.UNAUTHORIZED:
        back = urllib.parse.urlencode({"next": request.scope["path"]})
        return go(visit, "/sign-in" if request.method == "POST" else f"/sign-in?{back}")
    request.state.failure = None
    response = render(visit, "error", error=error)
    response.status_code = error.status
    response.headers.update(error.headers)
    return response
