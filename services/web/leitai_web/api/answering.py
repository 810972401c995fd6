"""What every request to the API goes through."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from leitai_web.refusals import http_error
from leitai_web.visit import Route, Shared, Visit


async def answer(route: Route, shared: Shared, request: Request) -> Response:
    """Cookies are not read here, so another site cannot make a call in a visitor's name."""
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    visit = Visit(request, shared, credential.strip() if scheme.lower() == "bearer" else "")
    try:
        shared.throttle.request(visit.address, visit.ladder.credential)
        return await route.answer(visit)
    except Exception as raised:
        error = http_error(raised)
        if error.status == HTTPStatus.UNAUTHORIZED:
            error.headers["WWW-Authenticate"] = "Bearer"
        document = {"code": error.code, "message": error.message}
        return JSONResponse(document, error.status, error.headers)
