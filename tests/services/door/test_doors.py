"""Remote seats, over real sockets, in front of the real referee."""

import asyncio
import contextlib
import json
from types import SimpleNamespace

import grpc
import pytest
from websockets import ConnectionClosed, Frame, InvalidStatus, Opcode
from websockets.asyncio.client import connect

from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2 import SeatSpec
from leitai_common.rpc.seat_link import DirectLink, LinkError
from leitai_common.rpc.seat_proxy import SeatProxy, serve_grpc_proxy
from leitai_door.reconnect import ReconnectingLink
from leitai_door.websocket import serve_websocket_proxy
from tests.support.wire import OpenMatch, WireBot, play_on, spec


@pytest.fixture
async def host(referee, ants):
    """Opens a match whose seat 0 is remote."""
    door = SeatProxy()

    async def open_match(**terms):
        seats = [SeatSpec(remote=True), SeatSpec()]
        match = await OpenMatch.open(referee, spec(ants, seats=seats, **terms))
        match.ticket = match.opened.tickets[0]
        match.url = f"ws://127.0.0.1:{port}/seat/{match.ticket}"
        door.expect(match.ticket, lambda: DirectLink(match.opened.bot_address))
        return match

    async with (
        serve_grpc_proxy(door, "127.0.0.1", 0) as address,
        serve_websocket_proxy(door, "127.0.0.1", 0) as port,
    ):
        yield SimpleNamespace(open=open_match, address=address)


def dial(url, **options):
    return connect(url, proxy=None, **options)


async def refusal(address, ticket):
    bot = WireBot(address)
    await bot.send(join=pb.Join(ticket=ticket))
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await bot.receive()
    return caught.value.code()


async def test_only_a_remote_seats_own_ticket_opens_the_door(host):
    match = await host.open()
    for ticket in ["wrong", "", match.opened.tickets[1]]:
        assert await refusal(host.address, ticket) == grpc.StatusCode.PERMISSION_DENIED
        with pytest.raises(InvalidStatus, match="403"):
            await dial(match.url.replace(match.ticket, ticket))


async def test_the_ticket_of_an_ended_match_is_refused(host):
    match = await host.open()
    async with dial(match.url) as socket:
        await socket.send('{"t":"ready"}')
        end, _ = await asyncio.gather(play_on(socket), (await match.join(1)).play())
    assert (end["reason"], socket.close_code) == ("turn_limit", 1000)
    assert await refusal(host.address, match.ticket) == grpc.StatusCode.PERMISSION_DENIED
    async with dial(match.url) as socket:
        with pytest.raises(ConnectionClosed, match=r"1008.*its match is over"):
            await socket.recv()


async def test_a_newer_connection_takes_the_seat_and_is_sent_the_first_view_again(host):
    match = await host.open()
    other = asyncio.create_task((await match.join(1)).play())
    async with dial(match.url) as old:
        await old.send('{"t":"ready"}')
        await old.recv(), await old.recv()
        await old.send('{"t":"act","tick":0,"actions":[NaN]}')
        assert json.loads(await old.recv())["tick"] == 1
        async with dial(match.url) as new:
            heard = [json.loads(await new.recv()) for _ in range(3)]
            assert [each.get("tick") for each in heard] == [None, 0, 1]
            with pytest.raises(ConnectionClosed, match=r"1008.*newer"):
                await old.recv()
            await new.send('{"t":"act","tick":1}')
            await asyncio.gather(play_on(new), other)
    _, replay = await match.outcome()
    assert [tick[0]["strike"] for tick in replay["ticks"]] == ["bad_action", None, None, None, None]


async def flood_with_junk(socket):
    while True:
        await socket.send("junk" * 1000)
        await asyncio.sleep(0)


async def flood_with_actions(socket):
    while True:
        await socket.send('{"t":"act","tick":0}')
        await asyncio.sleep(0)


async def never_read(socket):
    socket.transport.pause_reading()


async def send_half_a_frame(socket):
    socket.transport.write(Frame(Opcode.TEXT, b"x" * 1000).serialize(mask=True)[:500])


@pytest.mark.parametrize(
    "abuse", [flood_with_junk, flood_with_actions, never_read, send_half_a_frame]
)
async def test_an_unruly_client_holds_up_no_other_match(host, abuse):
    stalled, other = await host.open(), await host.open(max_turns=30)
    await stalled.join(1)
    unruly = await dial(stalled.url)
    await unruly.send('{"t":"ready"}')
    abusing = asyncio.create_task(abuse(unruly))
    async with dial(other.url) as socket:
        await socket.send('{"t":"ready"}')
        await asyncio.gather(play_on(socket), (await other.join(1)).play())
    _, replay = await other.outcome()
    assert (replay["turns"], [seat["strikes"] for seat in replay["seats"]]) == (30, [0, 0])
    assert not abusing.done() or abusing.exception() is None
    abusing.cancel()
    unruly.transport.abort()
    # While its match lasts, the rest of a flood is read at 100 messages a second.
    stalled.call.cancel()


@pytest.mark.parametrize(
    "junk",
    ["x" * 100_000, json.dumps({"t": "ready", "pad": "x" * 100_000})],
    ids=["junk", "messages"],
)
async def test_a_flood_is_pushed_back_and_not_stored(host, junk):
    """Whatever the sockets' buffers take, the rest is read at only 100 messages a second."""
    socket, loop = await dial((await host.open()).url), asyncio.get_running_loop()
    began, sent = loop.time(), 0
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(1.5):
            while True:
                await socket.send(junk)
                await asyncio.sleep(0)
                sent += 1
    socket.transport.abort()
    assert sent < 400 + 110 * (loop.time() - began)


@pytest.mark.parametrize(
    "frames",
    [
        [Frame(Opcode.PING, b"")] * 2000,
        [Frame(Opcode.TEXT, b"", fin=False), *[Frame(Opcode.CONT, b"", fin=False)] * 2000],
    ],
    ids=["pings", "empty fragments"],
)
async def test_a_flood_below_the_messages_is_cut_off(host, frames):
    async with dial((await host.open()).url) as socket:
        socket.transport.write(b"".join(frame.serialize(mask=True) for frame in frames))
        await socket.wait_closed()
    assert socket.close_code == 1006


async def test_what_is_no_message_gets_a_few_warnings(host):
    match = await host.open(max_turns=1)
    async with dial(match.url) as socket:
        for text in ["hello"] * 10 + ['{"t":"ready"}']:
            await socket.send(text)
        await match.join(1)
        heard = [json.loads(await socket.recv())["t"] for _ in range(5)]
    assert sorted(heard) == ["obs", "start", "warning", "warning", "warning"]


async def test_a_rejoining_link_hides_every_break_and_loses_no_answer(host, monkeypatch):
    class Breaking(DirectLink):
        """Breaks as the bot first answers each of these ticks, before the answer is sent."""

        async def send(self, request):
            if request.HasField("action") and request.action.tick in breaks:
                breaks.remove(request.action.tick)
                await self.close()
                self.receive = self.fail
            else:
                await super().send(request)

        async def fail(self):
            raise LinkError(grpc.StatusCode.UNAVAILABLE, "gone")

    # A real-time match would not wait, so a stream that was carrying ticks is redialled at once.
    monkeypatch.setattr("leitai_door.reconnect._RETRY_SECONDS", 3600)
    match, breaks, told, heard = await host.open(), {0, 3}, [], []
    other = asyncio.create_task((await match.join(1)).play())
    link = ReconnectingLink(lambda: Breaking(host.address), told.append)
    await link.send(pb.PlayRequest(join=pb.Join(ticket=match.ticket)))
    while (response := await link.receive()) is not None:
        heard.append(response.WhichOneof("message"))
        if response.HasField("start"):
            await link.send(pb.PlayRequest(ready=pb.Ready()))
        elif response.HasField("observation"):
            tick = response.observation.tick
            await link.send(pb.PlayRequest(action=pb.Action(tick=tick, action_json=str(tick))))
    await other, await link.close()
    _, replay = await match.outcome()
    assert heard == ["start", *["observation"] * 5, "end"]
    assert [tick[0]["action"] for tick in replay["ticks"]] == [0, 1, 2, 3, 4]
    assert told.count("Back in the match.") == 2


async def test_a_link_that_keeps_breaking_before_any_tick_pauses_between_tries(host, monkeypatch):
    class Breaking(DirectLink):
        async def receive(self):
            self.receive = self.fail
            return await super().receive()

        async def fail(self):
            broke.set()
            raise LinkError(grpc.StatusCode.UNAVAILABLE, "gone")

    monkeypatch.setattr("leitai_door.reconnect._RETRY_SECONDS", 3600)
    match, broke, dials = await host.open(), asyncio.Event(), []
    link = ReconnectingLink(lambda: dials.append(1) or Breaking(host.address), print)
    await link.send(pb.PlayRequest(join=pb.Join(ticket=match.ticket)))
    await link.receive()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(link.receive(), 0.3)
    assert (broke.is_set(), dials) == (True, [1])
