"""Puts the routes together, and adds the headers that every answer has."""

import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from prometheus_client import Counter, Histogram
from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from leitai_web import assets, viewers, wheel
from leitai_web.api import answering as api
from leitai_web.api import routes as api_routes
from leitai_web.pages import answering as pages
from leitai_web.pages import routes as page_routes
from leitai_web.refusals import HttpError, not_found
from leitai_web.visit import Route, Shared, Visit, Who

_Answer = Callable[[Route, Shared, Request], Awaitable[Response]]
_HEADERS = {
    # Whatever is not a page can do nothing at all when it is opened as one.
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_REQUESTS = Counter("leitai_web_requests", "Requests answered.", ["route", "status"])
_SECONDS = Histogram("leitai_web_request_seconds", "The time until an answer begins.")

_ROUTES: tuple[tuple[_Answer, str, tuple[Route, ...]], ...] = (
    (api.answer, api_routes.PREFIX, api_routes.ROUTES),
    (api.answer, "", (*assets.ROUTES, *viewers.ROUTES, *wheel.ROUTES)),
    (pages.answer, "", page_routes.ROUTES),
)


def application(shared: Shared) -> Starlette:
    async def through(answer: _Answer, prefix: str, route: Route, request: Request) -> Response:
        began = time.perf_counter()
        response = await answer(route, shared, request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if shared.settings.public_url.startswith("https:"):
            response.headers["Strict-Transport-Security"] = "max-age=15552000"
        _REQUESTS.labels(f"{route.method} {prefix}{route.path}", response.status_code).inc()
        _SECONDS.observe(time.perf_counter() - began)
        return response

    def routed(answer: _Answer, prefix: str, route: Route) -> routing.Route:
        async def endpoint(request: Request) -> Response:
            return await through(answer, prefix, route, request)

        return routing.Route(prefix + route.path, endpoint, methods=[route.method])

    async def unrouted(request: Request, error: Exception) -> Response:
        async def refuse(visit: Visit) -> Response:
            if isinstance(error, HTTPException) and error.status_code != HTTPStatus.NOT_FOUND:
                message = (
                    f"This address is not for a {request.method} request. Go back, or check it."
                )
                raise HttpError(error.status_code, "WRONG_METHOD", message)
            raise not_found()

        is_for_programs = request.scope["path"].startswith(("/api/", "/cartridges/"))
        answer = api.answer if is_for_programs else pages.answer
        return await through(answer, "", Route("ANY", "unknown", Who.ANYONE, refuse), request)

    app = Starlette(
        routes=[
            routed(answer, prefix, each) for answer, prefix, routes in _ROUTES for each in routes
        ],
        exception_handlers={HTTPException: unrouted},
    )
    # It would redirect to whatever host the request named.
    app.router.redirect_slashes = False
    return app
