"""Builds the ASGI application: routing, rate limits, error responses and security headers."""

import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from prometheus_client import Counter, Histogram
from starlette import routing
from starlette.applications import Starlette
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.websockets import WebSocket

from leitai_web import seat_socket
from leitai_web.api import routes as api_routes
from leitai_web.context import Access, AppState, RequestContext, Route
from leitai_web.errors import HttpError, http_error, not_found
from leitai_web.files import assets, downloads, viewers
from leitai_web.pages import routes as page_routes
from leitai_web.pages.sign_in import ask_to_sign_in
from leitai_web.ui.cookies import SESSION, Cookies
from leitai_web.ui.forms import Form
from leitai_web.ui.rendering import render, with_error_status

_Dispatcher = Callable[[Route, AppState, Request], Awaitable[Response]]
_HEADERS = {
    # Pages set their own policy. Any other response can do nothing if opened as a page.
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_REQUESTS = Counter("leitai_web_requests", "Requests answered.", ["route", "status"])
_SECONDS = Histogram("leitai_web_request_seconds", "The time until an answer begins.")


class _GameConvertor(StringConvertor):
    """Matches a game's name, which may hold one slash."""

    regex = "[^/]+(?:/[^/]+)?"


register_url_convertor("game", _GameConvertor())


async def handle_api_request(route: Route, app: AppState, request: Request) -> Response:
    """Authenticate by bearer token, and answer errors as JSON.

    Cookies are not read, so another site cannot make a call in a visitor's name.
    """
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    ctx = RequestContext(request, app, credential.strip() if scheme.lower() == "bearer" else "")
    try:
        app.throttle.request(ctx.address, ctx.ladder.credential)
        return await route.handler(ctx)
    except Exception as raised:
        error = http_error(raised)
        if error.status == HTTPStatus.UNAUTHORIZED:
            error.headers["WWW-Authenticate"] = "Bearer"
        document = {"code": error.code, "message": error.message}
        return JSONResponse(document, error.status, error.headers)


async def handle_page_request(route: Route, app: AppState, request: Request) -> Response:
    """Authenticate by session cookie, check access, and answer errors as a page."""
    ctx = RequestContext(request, app, Cookies(request, app.settings).get(SESSION))
    try:
        app.throttle.request(ctx.address, ctx.ladder.credential)
        if isinstance(route.handler, Form):
            return await route.handler(ctx, route.access)
        await ctx.require(route.access)
        return await route.handler(ctx)
    except Exception as raised:
        error = http_error(raised)
    request.state.failure = None
    if error.status == HTTPStatus.UNAUTHORIZED:
        return ask_to_sign_in(ctx)
    return with_error_status(render(ctx, "error", error=error), error)


_ROUTES: tuple[tuple[_Dispatcher, str, tuple[Route, ...]], ...] = (
    (handle_api_request, api_routes.PREFIX, api_routes.ROUTES),
    (handle_api_request, "", (*assets.ROUTES, *viewers.ROUTES, *downloads.WHEEL_ROUTES)),
    (handle_page_request, "", page_routes.ROUTES),
)


def application(app: AppState) -> Starlette:
    async def respond(
        dispatch: _Dispatcher, prefix: str, route: Route, request: Request
    ) -> Response:
        began = time.perf_counter()
        response = await dispatch(route, app, request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if app.settings.public_url.startswith("https:"):
            response.headers["Strict-Transport-Security"] = "max-age=15552000"
        _REQUESTS.labels(f"{route.method} {prefix}{route.path}", response.status_code).inc()
        _SECONDS.observe(time.perf_counter() - began)
        return response

    def to_starlette(dispatch: _Dispatcher, prefix: str, route: Route) -> routing.Route:
        async def endpoint(request: Request) -> Response:
            return await respond(dispatch, prefix, route, request)

        path = route.path.replace("{game}", "{game:game}")
        return routing.Route(prefix + path, endpoint, methods=[route.method])

    async def no_route(request: Request, error: Exception) -> Response:
        async def refuse(ctx: RequestContext) -> Response:
            if isinstance(error, HTTPException) and error.status_code != HTTPStatus.NOT_FOUND:
                why = f"This address is not for a {request.method} request. Go back, or check it."
                raise HttpError(error.status_code, "WRONG_METHOD", why)
            raise not_found()

        is_api = request.scope["path"].startswith(("/api/", "/cartridges/"))
        dispatch = handle_api_request if is_api else handle_page_request
        return await respond(dispatch, "", Route("ANY", "unknown", Access.ANYONE, refuse), request)

    routes = [to_starlette(dispatch, prefix, it) for dispatch, prefix, own in _ROUTES for it in own]

    async def seat(socket: WebSocket) -> None:
        await seat_socket.serve_seat(app, socket)

    socket_route = routing.WebSocketRoute(seat_socket.PATH, seat)
    starlette = Starlette(
        routes=[*routes, socket_route], exception_handlers={HTTPException: no_route}
    )
    # Starlette would redirect to whatever host the request named.
    starlette.router.redirect_slashes = False
    return starlette
