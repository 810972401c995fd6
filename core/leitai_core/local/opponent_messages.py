"""The messages between a learning environment and the child process that runs one opponent.

The child builds the bot, and sends `BUILT` or `ERROR`. From then on it answers each `ACT` with
`ACTION` or `ERROR`, and sends nothing else. It exits when its input closes.
"""

import enum
import io
import struct
from typing import Any, NamedTuple

import msgspec

from leitai_core.errors import Blame

_HEADER = struct.Struct(">BQI")


class Kind(enum.IntEnum):
    RESPONSE = enum.auto()
    """A `PlayResponse` for a seat's bot. One with `start` opens the seat, and `end` closes it."""
    ACT = enum.auto()
    """Asks for the answer to a seat's last observation."""
    ABANDON = enum.auto()
    """Kills a seat's bot."""
    LOG = enum.auto()
    """A line of the build's output."""
    BUILT = enum.auto()
    ACTION = enum.auto()
    ERROR = enum.auto()


class Message(NamedTuple):
    kind: Kind
    seat: int = 0
    """A number that the environment chooses for one seat of one match."""
    body: bytes = b""


class Built(msgspec.Struct):
    name: str
    digest: str
    seat_options: dict[str, Any]


class Failure(msgspec.Struct):
    code: str
    message: str
    blame: Blame


def write_message(pipe: io.FileIO, message: Message) -> None:
    kind, seat, body = message
    unsent = memoryview(_HEADER.pack(kind, seat, len(body)) + body)
    while unsent:
        unsent = unsent[pipe.write(unsent) :]


def read_message(pipe: io.FileIO) -> Message:
    """Wait for the next message. Raises `EOFError` if the other process has closed its end."""
    kind, seat, size = _HEADER.unpack(_read_exactly(pipe, _HEADER.size))
    return Message(Kind(kind), seat, _read_exactly(pipe, size))


def _read_exactly(pipe: io.FileIO, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (piece := pipe.read(size - len(data))):
            raise EOFError
        data += piece
    return data
