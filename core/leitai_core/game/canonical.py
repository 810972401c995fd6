"""Canonical JSON (RFC 8785): the form in which actions and replays are hashed and signed.

The rfc8785 package is too slow to run on every action, so it formats only tiny and huge numbers,
where the standard and msgspec differ. A test checks that the two give the same bytes.
"""

import re
from typing import Any

import msgspec
import rfc8785

MAX_EXACT_INTEGER = 2**53 - 1
"""The largest integer that JavaScript, and so RFC 8785, represents exactly."""

_OUTSIDE_BASIC_PLANE = re.compile(rb"[\xf0-\xf4]")


def _canonical_float(text: str) -> float | msgspec.Raw:
    number = float(text)
    if number and not 1e-4 <= abs(number) <= MAX_EXACT_INTEGER:
        return msgspec.Raw(rfc8785.dumps(number))
    return int(number) if number.is_integer() else number


_decode = msgspec.json.Decoder(float_hook=_canonical_float).decode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


def canonical(json: str | bytes | msgspec.Raw) -> bytes:
    """Return the canonical form, or raise `ValueError`. Integers keep all their digits."""
    try:
        value = _decode(json)
        encoded = _encode_sorted(value)
        if not encoded.isascii() and _OUTSIDE_BASIC_PLANE.search(encoded):
            return msgspec.json.encode(_in_utf16_order(value))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return encoded


def _in_utf16_order(value: Any) -> Any:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return {key: _in_utf16_order(value[key]) for key in keys}
    if isinstance(value, list):
        return [_in_utf16_order(item) for item in value]
    return value
