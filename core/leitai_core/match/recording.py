"""Compresses an outside engine's frames and views into a replay, and reads them back.

Such an engine may not be at hand to compute them again. Each turn is one piece of a Zstandard
stream, so it costs only what has changed. docs/reference/replays.md specifies the format.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from msgspec import Raw, Struct

from leitai_core.errors import LeitaiError
from leitai_core.zstd import zstd

TURNS_A_FRAME = 100
"""The stream starts afresh this often, so that a viewer can seek."""
MAX_BYTES = 128 << 20
"""The most that a match's pieces may take together."""
DAMAGED = "RECORDING_DAMAGED"
_MAX_TURN_BYTES = 5 << 20
_MAX_WINDOW_LOG = 23


class TooLargeError(Exception):
    pass


class _Piece(Struct):
    zstd: bytes


@dataclass(frozen=True)
class Snapshot:
    """One turn's frame, and its views by seat, as JSON with no line breaks."""

    frame: bytes
    views: Mapping[int, bytes]

    def as_observed(self) -> dict[str, object]:
        """Return the views as the output of an engine's `observe`."""
        return {"views": [{"seat": seat, "view": Raw(it)} for seat, it in self.views.items()]}


class Recorder:
    def __init__(self) -> None:
        self._stream = zstd.ZstdCompressor()
        self._turns = self._bytes = 0

    def add(self, snapshot: Snapshot) -> Raw:
        """Return the next turn's piece."""
        views = (snapshot.views.get(n, b"") for n in range(max(snapshot.views, default=-1) + 1))
        line = b"\t".join([snapshot.frame, *views]) + b"\n"
        self._turns += 1
        is_last = self._turns % TURNS_A_FRAME == 0
        stream = self._stream
        data = stream.compress(line, stream.FLUSH_FRAME if is_last else stream.FLUSH_BLOCK)
        self._bytes += len(data)
        if self._bytes > MAX_BYTES:
            raise TooLargeError(f"its views and frames come to over {MAX_BYTES >> 20} MiB, packed")
        return Raw(msgspec.json.encode(_Piece(data)))


class Reader:
    """Unpacks the pieces of one match, which must be given in order from the first."""

    def __init__(self) -> None:
        self._turns = 0

    def read(self, piece: Raw) -> Snapshot:
        if self._turns % TURNS_A_FRAME == 0:
            limit: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _MAX_WINDOW_LOG}
            self._stream = zstd.ZstdDecompressor(options=limit)
        try:
            data = msgspec.json.decode(piece, type=_Piece).zstd
            line = self._stream.decompress(data, _MAX_TURN_BYTES)
            if line.find(b"\n") != len(line) - 1 or not line:
                raise ValueError("it is not one line")
            frame, *views = line[:-1].split(b"\t")
            for each in (frame, *filter(None, views)):
                msgspec.json.decode(each.decode(), type=Raw)
        except (ValueError, EOFError, RecursionError, zstd.ZstdError) as error:
            message = f"The recording of turn {self._turns} is damaged: {error}. Fetch it again."
            raise LeitaiError(DAMAGED, message) from None
        self._turns += 1
        return Snapshot(frame, {seat: view for seat, view in enumerate(views) if view})
