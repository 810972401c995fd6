"""The limits on what a bot may send, so that no bot can make a match fail."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from leitai_core.game.canonical import MAX_EXACT_INTEGER, canonical

MAX_MESSAGE_BYTES = 1 << 20
MAX_ACTION_BYTES = 64 << 10
MAX_NOTES_BYTES = 16 << 10
MAX_SEAT_OPTIONS_BYTES = 4 << 10
MAX_DEPTH = 32

_ALL_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_DIGITS_ALIKE = bytes.maketrans(b"123456789+", b"0" * 10)
_LONG_NUMBER = re.compile(rb"(?<![.\d])\d{16,}|\d(?:\.\d+)?e\+?\d+")


class BreachError(ValueError):
    """Says, for the bot's author, which limit was broken."""


def read_strict(text: str | bytes, max_bytes: int) -> bytes:
    """The RFC 8785 form of what a bot sent, which is all that anything after this sees."""
    with _as_breach():
        # Stripping white space builds no values, so too much is refused without holding others up.
        spelled = msgspec.json.format(text.encode() if isinstance(text, str) else text, indent=-1)
        if len(spelled) <= max_bytes:
            spelled = canonical(spelled)
    if len(spelled) > max_bytes:
        raise BreachError(f"it is {len(spelled):,} bytes, and may be {max_bytes:,}")
    _check_limits(spelled)
    return spelled


def parse_strict(text: str) -> Any:
    """The value of what a bot sent, at any size that a message may have."""
    with _as_breach():
        value = msgspec.json.decode(text)
        spelled = msgspec.json.encode(value)
    _check_limits(spelled)
    return value


@contextlib.contextmanager
def _as_breach() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise BreachError(f"it is not strict JSON: {error}") from None


def _check_limits(spelled: bytes) -> None:
    """Works on the bytes, as msgspec or RFC 8785 spell them: walking a megabyte would be slow."""
    outside_strings = b"".join(spelled.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    brackets = outside_strings.translate(_ALL_SQUARE, _NOT_BRACKETS)
    if len(brackets) > 2 * MAX_DEPTH:
        for _ in range(MAX_DEPTH):
            brackets = brackets.replace(b"[]", b"")
        if brackets:
            raise BreachError(f"it is more than {MAX_DEPTH} levels deep")
    shapes = outside_strings.translate(_DIGITS_ALIKE)
    if b"0" * 16 in shapes or b"e0" in shapes:
        numbers = map(float, _LONG_NUMBER.findall(outside_strings))
        if max(numbers, default=0) > MAX_EXACT_INTEGER:
            raise BreachError(f"it has a number beyond ±{MAX_EXACT_INTEGER}")
