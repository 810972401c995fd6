"""The real site on a socket, and people who visit it."""

import asyncio
import contextlib
import dataclasses
import functools
import json
import re
from html.parser import HTMLParser

import httpx
from google.protobuf import json_format

from leitai_cli.serve.downloads.build import PACKAGE_BUILDER
from leitai_common.rpc.client import Peer
from leitai_core.archives import write_archive
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.catalogue import find_game
from leitai_web.server import serve_web
from leitai_web.settings import Settings
from tests.support.command import ROOT
from tests.support.ladder import TOKEN

API = "/api/v1"
DUEL = ROOT / "tests/compatibility/release-1/duel-0.1.0.tar.gz"
CACHING_BUILDER = dataclasses.replace(
    PACKAGE_BUILDER, read_package=functools.cache(PACKAGE_BUILDER.read_package)
)
"""Packs the wheel once for all the sites that a process opens."""


@contextlib.asynccontextmanager
async def open_site(arena, ladder_address=None, package_builder=CACHING_BUILDER, **settings):
    async with (
        Peer("ladder", ladder_address or arena.address, TOKEN) as ladder,
        Peer("registry", arena.registry_address, TOKEN) as registry,
        serve_web(
            ladder,
            registry,
            Settings(**settings),
            bind="127.0.0.1",
            port=0,
            package_builder=package_builder,
        ) as url,
        # A transport alone keeps no cookies, and follows no redirects.
        httpx.AsyncHTTPTransport(verify=False) as transport,
    ):
        yield Site(url, transport)


class Site:
    def __init__(self, url, transport):
        self.url, self._transport, self._proofs = url, transport, {}

    async def send(self, method, path, **given):
        request = httpx.Request(method, self.url + path, **given)
        response = await self._transport.handle_async_request(request)
        await response.aread()
        response.request = request
        return response

    async def api(self, method, path, secret="", headers=None, **given):
        bearer = {"Authorization": f"Bearer {secret}"} if secret else {}
        return await self.send(method, API + path, headers=bearer | (headers or {}), **given)

    async def get(self, path, session=""):
        return await self.send("GET", path, cookies=_cookies(session))

    async def post(self, path, session="", /, file=None, headers=None, **fields):
        """Sends a form as a browser would, with the proof from one of the site's pages."""
        if session not in self._proofs:
            self._proofs[session] = Page(await self.get("/sign-in", session)).fields["proof"]
        fields.setdefault("proof", self._proofs[session])
        files = None if file is None else {"file": file}
        cookies = _cookies(session)
        return await self.send(
            "POST", path, data=fields, files=files, headers=headers, cookies=cookies
        )

    async def form(self, page, action, session=""):
        """The inputs of a page's form, as a browser would send them if nothing was typed."""
        html = (await self.get(page, session)).text
        [form, *_] = re.findall(rf'(?s)<form method="post" action="{action}".*?</form>', html)
        return Page(httpx.Response(200, text=form)).fields

    @contextlib.asynccontextmanager
    async def begin(self, path, *headers, body=b""):
        """A POST whose body is never finished. Gives what awaits the answer's status."""
        url = httpx.URL(self.url)
        reader, writer = await asyncio.open_connection(url.host, url.port)
        head = [f"POST {path} HTTP/1.1", f"Host: {url.netloc.decode()}", *headers, "", ""]
        writer.write("\r\n".join(head).encode() + body)

        async def status():
            return int((await asyncio.wait_for(reader.readline(), 30)).split()[1])

        with contextlib.closing(writer):
            yield status


def _cookies(session):
    return {"leitai_session": session} if session else {"leitai_form": "a-strangers-own"}


class Page(HTMLParser):
    """A page as a browser reads it."""

    def __init__(self, response):
        super().__init__()
        self.tags, self._texts = [], []
        self.feed(response.text)
        self.text = " ".join("".join(self._texts).split())
        inputs = [given for tag, given in self.tags if tag == "input"]
        self.fields = {it["name"]: it.get("value") for it in inputs if "name" in it}
        self.links = [given["href"] for tag, given in self.tags if tag == "a" and "href" in given]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._texts.append(data)


def changed_game(files=None, **cartridge):
    """Ants, with other files or keys. A file that is None is left out."""
    own = find_game("ants").release.files
    manifest = json.dumps(json.loads(own["cartridge.json"]) | cartridge).encode()
    merged = {**own, "cartridge.json": manifest, **(files or {})}
    return Release({path: data for path, data in merged.items() if data is not None})


def signed(release, key=None):
    signatures = json_format.MessageToJson(release.sign(key or home.key("publisher")))
    return write_archive({**release.files, "signatures.json": signatures.encode()})


def board_called(name):
    board = json.loads(find_game("ants").release.files["boards/basic-tiny-2p.json"])
    return json.dumps(board | {"id": name}).encode()


async def duels_only(arena, season_id=1):
    for board in (await arena.call("GetSeason", season_id=season_id)).boards:
        if board.players > 2 or not board.name.startswith("basic"):
            await arena.call("UpdateBoard", arena.admin, board_id=board.id, state="shelved")


async def play(arena, pairings=1, **how):
    await arena.tick(2 * pairings)
    await arena.drain(**how)


async def set_a_job_aside(arena, session, fault="It broke.", season_id=1):
    await arena.submit(session, "unlucky", season_id=season_id)
    for _ in range(3):
        await arena.report(await arena.claim(), fault=fault)
        arena.seconds_ahead += 3600
    return (await arena.call("GetQueue", arena.admin)).jobs[0].id
