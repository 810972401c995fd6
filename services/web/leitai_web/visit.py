"""One request, with who makes it and all that is needed to answer it."""

import asyncio
import enum
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import Response

from leitai.v1.accounts_pb2 import Account, GetSiteRequest, GetSiteResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_web.games import Games
from leitai_web.handouts import Handouts
from leitai_web.ladder import Ladder, Stubs
from leitai_web.refusals import not_found
from leitai_web.settings import Settings
from leitai_web.throttle import Throttle

NUMBER = re.compile(r"[0-9]{1,9}")
_UPLOADS_IN_MEMORY = 4


class Who(enum.Enum):
    """For whom a route is. The ladder has the last word, and alone knows who owns what."""

    ANYONE = "anyone"
    ENTRANTS = "entrants"
    OWNERS = "owners"
    ADMINS = "admins"


@dataclass(frozen=True)
class Shared:
    """What all requests share."""

    settings: Settings
    stubs: Stubs
    games: Games
    throttle: Throttle
    handouts: Handouts
    memory: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_UPLOADS_IN_MEMORY))


class Visit:
    def __init__(self, request: Request, shared: Shared, credential: str) -> None:
        self.request = request
        self.shared = shared
        self.ladder = Ladder(shared.stubs, credential)
        self.address = request.client.host if request.client else ""
        self.greeting: GetSiteResponse | None = None

    @property
    def origin(self) -> str:
        return self.shared.settings.public_url or str(self.request.base_url).rstrip("/")

    def id(self, name: str) -> int:
        """A number in the path."""
        if not NUMBER.fullmatch(text := self.request.path_params[name]):
            raise not_found()
        return int(text)

    async def greet(self) -> GetSiteResponse:
        if self.greeting is None:
            self.greeting = await self.ladder.ask(self.ladder.accounts.GetSite, GetSiteRequest())
        return self.greeting

    async def require(self, who: Who) -> Account:
        account = (await self.greet()).account
        if who is not Who.ANYONE and not account.id:
            raise LeitaiError("SIGN_IN_NEEDED", "Sign in first.", Blame.FORBIDDEN)
        if who is Who.ADMINS and not account.admin:
            raise LeitaiError("FORBIDDEN", "Only an admin may do this. Ask one.", Blame.FORBIDDEN)
        return account


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    who: Who
    answer: Callable[[Visit], Awaitable[Response]]
