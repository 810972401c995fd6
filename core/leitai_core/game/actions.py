"""Parses the JSON that a bot sends, under limits on its size, nesting and numbers."""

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


class BadActionError(ValueError):
    """A bot's JSON is malformed or over a limit. The message tells its author which."""


def read_strict(text: str | bytes, max_bytes: int) -> bytes:
    """Validate a bot's JSON, and return its canonical (RFC 8785) form for all later use."""
    with _as_bad_action():
        # Minifying builds no values, so an oversized action is refused cheaply.
        encoded = msgspec.json.format(text.encode() if isinstance(text, str) else text, indent=-1)
        if len(encoded) <= max_bytes:
            encoded = canonical(encoded)
    if len(encoded) > max_bytes:
        raise BadActionError(f"it is {len(encoded):,} bytes, and may be {max_bytes:,}")
    _check_limits(encoded)
    return encoded


def parse_strict(text: str) -> Any:
    """Validate a bot's JSON and return its value, with no limit on its size."""
    with _as_bad_action():
        value = msgspec.json.decode(text)
        encoded = msgspec.json.encode(value)
    _check_limits(encoded)
    return value


@contextlib.contextmanager
def _as_bad_action() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise BadActionError(f"it is not strict JSON: {error}") from None


def without_strings(encoded: bytes) -> bytes:
    return b"".join(encoded.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])


def check_depth(outside_strings: bytes, max_depth: int) -> None:
    brackets = outside_strings.translate(_ALL_SQUARE, _NOT_BRACKETS)
    if len(brackets) > 2 * max_depth:
        for _ in range(max_depth):
            brackets = brackets.replace(b"[]", b"")
        if brackets:
            raise BadActionError(f"it is more than {max_depth} levels deep")


def _check_limits(encoded: bytes) -> None:
    """Check nesting and numbers on msgspec's compact JSON: walking the values would be slow."""
    outside_strings = without_strings(encoded)
    check_depth(outside_strings, MAX_DEPTH)
    shapes = outside_strings.translate(_DIGITS_ALIKE)
    if b"0" * 16 in shapes or b"e0" in shapes:
        numbers = map(float, _LONG_NUMBER.findall(outside_strings))
        if max(numbers, default=0) > MAX_EXACT_INTEGER:
            raise BadActionError(f"it has a number beyond ±{MAX_EXACT_INTEGER}")
