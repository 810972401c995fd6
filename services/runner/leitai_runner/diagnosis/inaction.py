"""Detects a bot that answers every turn, and yet never gives an action."""

import re

import msgspec
from msgspec import Raw, Struct

_EMPTY = re.compile(r"\s*+(null|\[\s*\]|\{\s*\})?\s*")


class _Turn(Struct, gc=False):
    action: Raw


class _Replay(Struct):
    ticks: list[list[_Turn | None]]


def is_empty(action_json: str) -> bool:
    return bool(_EMPTY.fullmatch(action_json))


def seats_that_never_acted(replay: bytes) -> set[int]:
    """Return the seats that had turns in a replay, and gave only empty actions."""
    asked, acted = set(), set()
    for tick in msgspec.json.decode(replay, type=_Replay).ticks:
        for seat, turn in enumerate(tick):
            if turn and seat not in acted:
                asked.add(seat)
                if not is_empty(str(turn.action, "utf-8")):
                    acted.add(seat)
    return asked - acted
