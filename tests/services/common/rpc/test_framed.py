"""The framed transport's two ends, over a real socket."""

import asyncio

import grpc
import pytest

from leitai._call import BrokenCallError
from leitai._framed import FramedCall
from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.framed import MAX_BYTES, serve_frames
from leitai_common.rpc.seat_streams import read_requests


def action(text):
    return pb.PlayRequest(action=pb.Action(action_json=text)).SerializeToString()


async def echo(_, context):
    """Show each action, or why it is unreadable, as a view."""
    async for request in read_requests(context):
        text = request.action.action_json or request.unreadable.why
        if text == "abort":
            await context.abort(grpc.StatusCode.ABORTED, "Told to.")
        await context.write(pb.PlayResponse(observation=pb.Observation(view_json=text)))
        if text == "last":
            return


async def exchange(*messages):
    """Write them all, and then read until the stream ends."""

    def run(address):
        with FramedCall(address) as call:
            for message in messages:
                call.write(message)
            answers = map(pb.PlayResponse.FromString, iter(call.read, None))
            return [each.observation.view_json for each in answers]

    async with serve_frames(echo) as address:
        return await asyncio.to_thread(run, address)


async def test_messages_arrive_whole_even_if_the_client_writes_after_the_end():
    large, late = "é" * 20_000, action("x" * 500_000)
    answers = await exchange(action(large), b"\xff", action("last"), late, late)
    assert answers == [large, "it is not a PlayRequest", "last"]


@pytest.mark.parametrize(("text", "why"), [("abort", "Told to"), ("x", "over the limit")])
async def test_a_call_that_fails_says_why(text, why):
    with pytest.raises(BrokenCallError, match=why):
        await exchange(action(text if text == "abort" else text * MAX_BYTES))


async def test_a_client_that_leaves_ends_its_handler():
    ended = asyncio.Event()

    async def handler(_, context):
        reading = asyncio.create_task(context.read())
        try:
            await asyncio.Future()
        finally:
            reading.cancel()
            ended.set()

    async with serve_frames(handler) as address:
        with FramedCall(address):
            pass
        await ended.wait()
