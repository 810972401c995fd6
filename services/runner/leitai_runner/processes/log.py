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


def drain(pipe: int, file: int) -> None:
    """Copy from `pipe` to the log `file` until the pipe is closed."""
    keep(iter(lambda: os.read(pipe, 1 << 20), b""), file)


def keep(pieces: Iterable[bytes], file: int, bytes_a_second: int | None = None) -> None:
    """Write the first `HEAD_BYTES` to `file` as they come, and the last `TAIL_BYTES` at the end.

    After the head, it reads no faster than `bytes_a_second`, so a flood slows only its writer.
    """
    with open(file, "wb", buffering=0) as log:
        room = HEAD_BYTES
        tail = bytearray()
        left_out = 0
        for data in pieces:
            head = data[:room]
            log.write(head)
            room -= len(head)
            tail += data[len(head) :]
            excess = max(0, len(tail) - TAIL_BYTES)
            del tail[:excess]
            left_out += excess
            if bytes_a_second and not room:
                time.sleep(max(len(data), _LEAST_PIECE_BYTES) / bytes_a_second)
        if left_out:
            log.write(f"\n[{left_out:,} bytes left out]\n".encode())
        log.write(tail)
