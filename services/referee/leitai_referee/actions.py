"""The limits on what a bot may send, so that no bot can make a match fail."""

import re
from typing import Any

import msgspec

from leitai_common.canonical import MAX_EXACT_INTEGER, canonical

MAX_MESSAGE_BYTES = 1 << 20
MAX_ACTION_BYTES = 64 << 10
MAX_NOTES_BYTES = 4 << 10
MAX_DEPTH = 32

_MAY_BE_OUT_OF_RANGE = re.compile(rb"\d{16}|e\+")


class BreachError(ValueError):
    """Says, for the bot's author, which limit was broken."""


def read_strict(text: str, max_bytes: int) -> bytes:
    """The RFC 8785 form of what a bot sent, which is all that anything after this sees."""
    try:
        # Stripping white space builds no values, so too much is refused without holding others up.
        spelled = msgspec.json.format(text.encode(), indent=-1)
        if len(spelled) <= max_bytes:
            spelled = canonical(spelled)
    except (ValueError, RecursionError) as error:
        raise BreachError(f"it is not strict JSON: {error}") from None
    if len(spelled) > max_bytes:
        raise BreachError(f"it is {len(spelled):,} bytes, and may be {max_bytes:,}")
    # Most actions cannot be at fault, and are spared the walk.
    if spelled.count(b"[") + spelled.count(b"{") > MAX_DEPTH or _MAY_BE_OUT_OF_RANGE.search(
        spelled
    ):
        _check(msgspec.json.decode(spelled), MAX_DEPTH)
    return spelled


def _check(value: Any, levels_left: int) -> None:
    if isinstance(value, list | dict):
        if levels_left == 0:
            raise BreachError(f"it is more than {MAX_DEPTH} levels deep")
        for item in value.values() if isinstance(value, dict) else value:
            _check(item, levels_left - 1)
    elif isinstance(value, int | float) and abs(value) > MAX_EXACT_INTEGER:
        raise BreachError(f"it has a number beyond ±{MAX_EXACT_INTEGER}")
