"""A real site that hands out its wheel, manual and starters, as `leitai serve web` does."""

import contextlib

import httpx

from leitai_cli.handouts.supplier import SUPPLIER
from leitai_common.rpc import Peer
from leitai_web.server import serve_web
from leitai_web.settings import Settings
from tests.services.web.visiting import Site
from tests.support.command import ROOT
from tests.support.ladder import TOKEN

DUEL = ROOT / "tests/compatibility/release-1/duel-0.1.0.tar.gz"


@contextlib.asynccontextmanager
async def supplied_site(arena, supplier=SUPPLIER):
    async with (
        Peer("ladder", arena.address, TOKEN) as ladder,
        Peer("registry", arena.registry_address, TOKEN) as registry,
        serve_web(ladder, registry, Settings(), bind="127.0.0.1", port=0, supplier=supplier) as url,
        httpx.AsyncHTTPTransport(verify=False) as transport,
    ):
        yield Site(url, transport)
