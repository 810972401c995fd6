"""A stream to a handler in this process behaves as one over a socket does."""

import asyncio

import pytest

from leitai.v1 import referee_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.rpc.client import receive, write
from leitai_core.errors import Blame, LeitaiError
from tests.support.wire import spec


@pytest.fixture(params=[True, False])
async def peer(request, local):
    async with local.referee(over_socket=request.param) as peer:
        yield peer


async def open_match(peer, asked):
    call = peer.stream(RefereeServiceStub, "OpenMatch")
    await write(call, pb.OpenMatchRequest(spec=asked))
    return call, (await peer.read(call)).opened


async def test_an_error_keeps_its_code_and_blame(peer, ants):
    with pytest.raises(LeitaiError, match="max_turns is 0") as raised:
        await open_match(peer, spec(ants, max_turns=0))
    assert (raised.value.code, raised.value.blame) == ("BAD_MATCH_SPEC", Blame.INPUT)


async def test_the_stream_ends_when_its_handler_returns_and_late_writes_are_harmless(peer, ants):
    call, _ = await open_match(peer, spec(ants))
    await write(call, pb.OpenMatchRequest(bot_started=pb.BotStarted(seat=9)))
    assert [each async for each in call][-1].status.state == pb.MATCH_STATE_VOID
    for _ in range(100):
        await write(call, pb.OpenMatchRequest())
    assert await receive(call) is None


async def test_cancelling_voids_the_match(peer, ants):
    call, opened = await open_match(peer, spec(ants))
    request = pb.WatchMatchRequest(match_id=opened.match_id)
    watching = RefereeServiceStub(peer.channel).WatchMatch(request, metadata=peer.metadata)
    await receive(watching)
    call.cancel()
    async with asyncio.timeout(60):
        assert [each async for each in watching][-1].status.reason == "CONTROL_LOST"
