"""The types that every handler uses: the request's context, the shared state, and routes."""

import asyncio
import enum
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import Response

from leitai.v1.accounts_pb2 import Account, GetSiteRequest, GetSiteResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_web.clients.ladder import LadderClient, LadderStubs
from leitai_web.clients.registry import GameCatalogue
from leitai_web.errors import not_found
from leitai_web.files.distribution import Distribution
from leitai_web.settings import Settings
from leitai_web.throttle import Throttle

NUMBER = re.compile(r"[0-9]{1,9}")
_UPLOADS_IN_MEMORY = 4


class Access(enum.Enum):
    """Who may use a route. The ladder checks again, and only it knows who owns what."""

    ANYONE = "anyone"
    ENTRANTS = "entrants"
    OWNERS = "owners"
    ADMINS = "admins"


@dataclass(frozen=True)
class AppState:
    """The settings, clients and caches that all requests share."""

    settings: Settings
    stubs: LadderStubs
    games: GameCatalogue
    throttle: Throttle
    distribution: Distribution
    upload_slots: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_UPLOADS_IN_MEMORY)
    )


class RequestContext:
    """One request, with the shared state and a ladder client that acts as its sender."""

    def __init__(self, request: Request, app: AppState, credential: str) -> None:
        self.request = request
        self.app = app
        self.ladder = LadderClient(app.stubs, credential)
        self.address = request.client.host if request.client else ""
        self.site_info: GetSiteResponse | None = None

    @property
    def origin(self) -> str:
        return self.app.settings.public_url or str(self.request.base_url).rstrip("/")

    def id(self, name: str) -> int:
        """Return a numeric path parameter, or raise a 404."""
        if not NUMBER.fullmatch(text := self.request.path_params[name]):
            raise not_found()
        return int(text)

    async def get_site(self) -> GetSiteResponse:
        """Return the site's settings and the sender's account, fetched once for each request."""
        if self.site_info is None:
            self.site_info = await self.ladder.call(self.ladder.accounts.GetSite, GetSiteRequest())
        return self.site_info

    async def require(self, access: Access) -> Account:
        """Return the sender's account, or fail if they lack this access."""
        account = (await self.get_site()).account
        if access is not Access.ANYONE and not account.id:
            raise LeitaiError("SIGN_IN_NEEDED", "Sign in first.", Blame.FORBIDDEN)
        if access is Access.ADMINS and not account.admin:
            raise LeitaiError("FORBIDDEN", "Only an admin may do this. Ask one.", Blame.FORBIDDEN)
        return account


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    access: Access
    handler: Callable[[RequestContext], Awaitable[Response]]
