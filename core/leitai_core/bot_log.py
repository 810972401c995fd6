"""Writes a bot's output to its log file, keeping only the start and the end of a long one."""

import os
import time
from collections.abc import Iterable

HEAD_BYTES = 512 << 10
TAIL_BYTES = 512 << 10
HINT = "[leitai]"
"""The prefix of a log line that Leitai wrote, and not the bot."""
LIMIT = "[sandbox]"
"""The prefix of the log line that names the limit for which a bot was killed."""
_LEAST_PIECE_BYTES = 8 << 10


def killed_line(breach: str) -> bytes:
    return f"\n{LIMIT} It was killed: {breach}.\n".encode(errors="replace")


class HeadAndTail:
    """Cuts output down to its first `HEAD_BYTES` and its last `TAIL_BYTES`."""

    def __init__(self) -> None:
        self.room = HEAD_BYTES
        self._tail = bytearray()
        self._left_out = 0

    def add(self, data: bytes) -> bytes:
        """Take more output, and return the part of it that belongs to the head."""
        head = data[: self.room]
        self.room -= len(head)
        self._tail += data[len(head) :]
        excess = max(0, len(self._tail) - TAIL_BYTES)
        del self._tail[:excess]
        self._left_out += excess
        return head

    def tail(self) -> bytes:
        gap = f"\n[{self._left_out:,} bytes left out]\n" if self._left_out else ""
        return gap.encode() + self._tail


def stray_line(line: bytes, why: object, *, is_first: bool) -> bytes:
    """Return what to log for a line of standard output that is not a message."""
    hint = f"{HINT} This line is ignored, as {why}. Print to standard error instead:\n"
    return (hint.encode() if is_first else b"") + line.rstrip(b"\r\n") + b"\n"


def drain(pipe: int, file: int) -> None:
    """Copy from `pipe` to the log `file` until the pipe is closed."""
    keep(iter(lambda: os.read(pipe, 1 << 20), b""), file)


def keep(pieces: Iterable[bytes], file: int, bytes_a_second: int | None = None) -> None:
    """Write the first `HEAD_BYTES` to `file` as they come, and the last `TAIL_BYTES` at the end.

    After the head, it reads no faster than `bytes_a_second`, so a flood slows only its writer.
    """
    # Buffered, since a raw write to a socket may take only a part.
    with open(file, "wb") as log:
        kept = HeadAndTail()
        for data in pieces:
            log.write(kept.add(data))
            log.flush()
            if bytes_a_second and not kept.room:
                time.sleep(max(len(data), _LEAST_PIECE_BYTES) / bytes_a_second)
        log.write(kept.tail())
