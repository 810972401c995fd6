"""Finds the HTTP/2 frames in a byte stream, for the relay and the link probe."""

from hyperframe.frame import Frame

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
"""What a client sends before its first frame."""
_HEADER_BYTES = 9


class FrameReader:
    """Parses the frame headers in one direction of a connection, and skips the frames' bodies."""

    def __init__(self, *, from_client: bool) -> None:
        self._to_skip = len(PREFACE) if from_client else 0
        self._partial_header = b""

    def feed(self, data: bytes) -> list[Frame]:
        """Return the frames whose headers end in `data`. Raises `HyperframeError` for a bad one."""
        frames, view, at = [], memoryview(self._partial_header + data), self._to_skip
        while at + _HEADER_BYTES <= len(view):
            frame, body_bytes = Frame.parse_frame_header(view[at : at + _HEADER_BYTES])
            frames.append(frame)
            at += _HEADER_BYTES + body_bytes
        self._partial_header, self._to_skip = bytes(view[at:]), max(0, at - len(view))
        return frames
