"""Reads and throttles a bot's messages at the server end of a seat's stream."""

import asyncio
from collections.abc import AsyncIterator

import grpc
from google.protobuf.message import DecodeError

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.client import Context
from leitai_core.game.actions import MAX_ACTION_BYTES, MAX_NOTES_BYTES

_JOIN_SECONDS = 10
_FLOOD_MESSAGES = 32
_FLOOD_MESSAGE_BYTES = 32 << 10
_FLOOD_PAUSE_SECONDS = 0.01
_LARGEST_FREE_BYTES = 2 * (MAX_ACTION_BYTES + MAX_NOTES_BYTES)


async def read_ticket(context: Context) -> str:
    try:
        first = await asyncio.wait_for(context.read(), _JOIN_SECONDS)
    except (TimeoutError, DecodeError):
        first = None
    if not isinstance(first, pb.PlayRequest) or not first.HasField("join"):
        await context.abort(
            grpc.StatusCode.INVALID_ARGUMENT, "Send `join`, with your ticket, first."
        )
    return first.join.ticket


async def read_requests(context: Context) -> AsyncIterator[pb.PlayRequest]:
    """Yield the bot's requests. Never ends: a bot that stops writing may still be reading."""
    while True:
        try:
            request = await context.read()
        except DecodeError:
            request = pb.PlayRequest(unreadable=pb.Unreadable(why="it is not a PlayRequest"))
        if request is grpc.aio.EOF:
            await asyncio.Future()
        yield request


class Throttle:
    """Slows the reading of a bot that sends huge messages, or many useless ones in a row."""

    def __init__(self) -> None:
        self._useless = 0

    async def useful(self, size: int = 0) -> None:
        """Count a valid message. Pause after a huge one, whose parsing holds up other matches."""
        self._useless = 0
        if size > _LARGEST_FREE_BYTES:
            await asyncio.sleep(size // _FLOOD_MESSAGE_BYTES * _FLOOD_PAUSE_SECONDS)

    async def useless(self, size: int) -> None:
        """Count an ignored message, and pause if there are many. A large one counts as several."""
        weight = 1 + size // _FLOOD_MESSAGE_BYTES
        self._useless += weight
        if self._useless > _FLOOD_MESSAGES:
            await asyncio.sleep(weight * _FLOOD_PAUSE_SECONDS)
