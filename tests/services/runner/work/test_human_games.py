"""A person's game from end to end: the site's WebSocket, a ladder, a runner and a referee."""

import asyncio
import contextlib
import functools
import gzip
import json
import logging
from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY
from websockets import ConnectionClosed, InvalidStatus
from websockets.asyncio.client import connect

from leitai_common.rpc.seat_proxy import serve_grpc_proxy
from leitai_common.rpc.tickets import Seal
from leitai_core.local import home
from leitai_door.door import Door
from leitai_ladder.tables import jobs, matches
from leitai_referee.door_config import DoorConfig
from leitai_referee.service import serve_referee
from leitai_web import seat_socket
from leitai_web.seat_socket import Close
from tests.services.runner.at_a_ladder import rows, until
from tests.services.web.visiting import Page, open_site
from tests.support.ladder import PASSWORD, TOKEN

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def quick_and_quiet(monkeypatch, caplog):
    monkeypatch.setattr(seat_socket, "WAITING_SECONDS", 0.1)
    monkeypatch.setattr(seat_socket, "CHECK_SECONDS", 0.1)
    yield
    assert [it.message for it in caplog.get_records("call") if it.levelno >= logging.ERROR] == []


@pytest.fixture
async def door(arena):
    """The address of a door, for which the arena's referee now seals its tickets."""
    listen = {
        "token": TOKEN,
        "bind": "127.0.0.1",
        "port": 0,
        "bot_bind": "127.0.0.1",
        "bot_port": 0,
    }
    host = functools.partial(contextlib.nullcontext, arena.local.host.invoke)
    sealed = DoorConfig(Seal("key"), None)
    async with serve_referee(
        arena.registry, host, home.key("referee"), door=sealed, **listen
    ) as at:
        arena.referee, door = SimpleNamespace(address=at.control), Door([at.bots], sealed.seal)
        async with door.resolving_referees(), serve_grpc_proxy(door, "127.0.0.1", 0) as address:
            yield address


class Tab:
    """What a page does with its socket."""

    def __init__(self, socket):
        self.socket, self.received = socket, []

    async def until(self, kind, **fields):
        async with asyncio.timeout(280):
            while True:
                self.received.append(message := json.loads(await self.socket.recv()))
                if message["t"] == kind and fields.items() <= message.items():
                    return message

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"t": kind, **fields}))

    async def take_seat(self, tick=0):
        await self.until("start")
        await self.send("ready")
        await self.until("obs", tick=tick)

    async def closing(self):
        with pytest.raises(ConnectionClosed) as closed:
            await self.until("nothing")
        return closed.value.rcvd.code


@contextlib.asynccontextmanager
async def open_tab(site, match_id, session, origin=None):
    url = f"{site.url.replace('http', 'ws')}/matches/{match_id}/seat"
    cookie = {"Cookie": f"leitai_session={session}"}
    async with connect(
        url, origin=origin or site.url, additional_headers=cookie, proxy=None
    ) as socket:
        yield Tab(socket)


async def start(arena, seat=0):
    boards = (await arena.call("GetSeason", season_id=1)).boards
    board_id = next(it.id for it in boards if it.name == "basic-tiny-2p")
    chosen = {"season_id": 1, "opponent_id": 1, "board_id": board_id, "seat": seat}
    return (await arena.call("StartHumanGame", arena.session, **chosen)).match.id


async def replay_of(arena, match_id):
    return json.loads(gzip.decompress(await arena.download(arena.session, "replay", match_id)))


async def test_a_game_outlasts_tabs_sessions_and_web_replicas(arena, runner, door):
    match_id = await start(arena, seat=1)
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        site = await enter(open_site(arena))
        for who in ("", await arena.sign_up("bob"), arena.admin):
            assert await (await enter(open_tab(site, match_id, who))).closing() == Close.REFUSED
        with pytest.raises(InvalidStatus, match="403"):
            await enter(open_tab(site, match_id, arena.session, "http://127.0.0.1:1"))

        first = await enter(open_tab(site, match_id, arena.session))
        await first.until("waiting", state="queued")
        await enter(runner())
        await first.take_seat()
        [job] = rows(arena, jobs)
        for litter in ("", "{", b"\xff", '{"t": "join"}'):
            await first.socket.send(litter)
        await first.send("act", tick=0)
        await first.until("obs", tick=1)

        async with open_site(arena, door=door) as replica:
            second = await enter(open_tab(replica, match_id, arena.session))
            await second.take_seat(tick=1)
            assert REGISTRY.get_sample_value("leitai_door_seats") == 1
            assert await first.closing() == Close.TAKEN
        assert await second.closing() not in (Close.OVER, Close.TAKEN, Close.REFUSED)

        third = await enter(open_tab(site, match_id, arena.session))
        await third.take_seat(tick=1)
        await arena.call("SignOut", arena.session)
        assert await third.closing() == Close.REFUSED

        arena.session = (await arena.call("SignIn", name="ada", password=PASSWORD)).session
        last = await enter(open_tab(site, match_id, arena.session))
        await last.take_seat(tick=1)
        for tick in range(1, 5):
            await last.send("act", tick=tick)
            await (last.until("obs", tick=tick + 1) if tick < 4 else last.until("end"))
        assert await last.closing() == Close.OVER
        page = Page(await site.get(f"/matches/{match_id}", arena.session))

    replay = await replay_of(arena, match_id)
    person = replay["seats"][1]
    assert (replay["turns"], person["human"], person["strikes"], person["forfeit"]) == (
        5,
        True,
        0,
        None,
    )
    assert "Played by hand, not rated" in page.text
    received = first.received + last.received
    assert {it["t"] for it in received} == {"waiting", "start", "obs", "end"}
    assert {it["me"] for it in received if "me" in it} == {1}
    for secret in (job.seat_ticket, job.seat_address, str(replay["seed"])):
        assert secret not in json.dumps(received)


async def test_a_game_that_loses_its_runner_is_dropped_and_the_page_is_told(arena, runner):
    match_id = await start(arena)
    async with open_site(arena) as site, open_tab(site, match_id, arena.session) as tab:
        async with runner():
            await tab.take_seat()
        assert await tab.closing() == Close.OVER
        page = Page(await site.get(f"/matches/{match_id}", arena.session))
    assert "through no player's fault" in page.text
    assert not rows(arena, jobs)


async def test_rated_play_goes_on_until_a_person_resigns_to_a_metered_bot(arena, runner):
    await arena.set_season(metered=True, time_control="5+1")
    match_id = await start(arena)
    async with open_site(arena) as site, open_tab(site, match_id, arena.session) as tab, runner():
        await tab.take_seat()
        assert tab.received[-1]["deadlineMs"] > 200_000, "the time control is only the bot's"
        await tab.send("act", tick=0)
        await tab.until("obs", tick=1)
        # A rated match would like both cores, but does not wait for the person's.
        await arena.tick()
        await until(lambda: rows(arena, matches, kind="ladder", state="played"))
        await tab.send("resign")
        assert await tab.closing() == Close.OVER
    match = (await arena.call("GetMatch", arena.session, match_id=match_id)).match
    assert match.metered
    assert [(it.rank, it.forfeit) for it in match.seats] == [(2, "resigned"), (1, "")]
