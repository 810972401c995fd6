"""Collects the notes and board marks that a bot makes in one tick, for the replay viewer."""

import json
import math
from bisect import bisect
from typing import Any

MAX_BYTES = 16 << 10
_CUT = "… (more was left out)"
_RESERVE = 100


class Notes:
    """One tick's notes and marks, cut to `MAX_BYTES`, since the referee drops any larger whole."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._marks: list[dict[str, Any]] = []
        self._room = MAX_BYTES - _RESERVE

    def add_line(self, text: str) -> None:
        line = _whole_characters(text)
        if _size(line) > self._room > 0:
            too_long = bisect(range(self._room), self._room - 1, key=lambda n: _size(line[:n]))
            self._lines.append(line[: max(0, too_long - 1)])
        if self._fits(line):
            self._lines.append(line)

    def add_mark(self, at: Any, text: object, color: str | None, to: Any, radius: Any) -> None:
        mark = {
            "at": _place(at),
            "to": _place(to),
            "radius": _number(radius),
            "text": None if text is None else _whole_characters(str(text)),
            "color": color and _whole_characters(str(color)),
        }
        mark = {key: value for key, value in mark.items() if value is not None}
        if "at" in mark and self._fits(mark):
            self._marks.append(mark)

    def as_json(self) -> str:
        lines = [*self._lines, _CUT] if self._room < 0 else self._lines
        notes = {"note": "\n".join(lines), "marks": self._marks}
        notes = {key: value for key, value in notes.items() if value}
        return _encode(notes) if notes else ""

    def _fits(self, value: object) -> bool:
        self._room -= _size(value) + 1
        return self._room >= 0


_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode


def _size(value: object) -> int:
    return len(_encode(value).encode())


def _whole_characters(text: str) -> str:
    return text.encode(errors="replace").decode()


def _place(at: Any) -> list[float | None] | None:
    if at is None:
        return None
    try:
        if hasattr(at, "x"):
            at = at.x, at.y
        first, second = (at["x"], at["y"]) if isinstance(at, dict) else at
        place = [_number(first), _number(second)]
    except (KeyError, TypeError, ValueError):
        message = f"Cannot mark {at!r:.60}. A place is one pair of numbers, or has x and y."
        raise TypeError(message) from None
    return None if None in place else place


def _number(value: Any) -> float | None:
    if value is None or not math.isfinite(value) or abs(value) > 1e15:
        return None
    return int(value) if value == int(value) else round(float(value), 2)
