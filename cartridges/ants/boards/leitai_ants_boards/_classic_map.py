"""Reads a `.map` of the 2011 AI Challenge."""

import re
from dataclasses import dataclass

_HEADER = {"players": range(2, 11), "rows": range(1, 257), "cols": range(1, 257)}
_UNUSED = ("score", "hive")
_NOT_A_CELL = re.compile(r"[^.%*!0-9a-jA-J]")
_HILL_OWNERS = {
    mark: seat for marks in ("0123456789", "ABCDEFGHIJ") for seat, mark in enumerate(marks)
}
_MAX_HILLS = 200


@dataclass(frozen=True)
class ClassicMap:
    """A cell is its index in row-major order."""

    players: int
    rows: int
    cols: int
    water: set[int]
    food: set[int]
    hills: dict[int, int]
    """The owner of each."""


def read_map(text: str) -> ClassicMap:
    header, lines = _read_lines(text)
    players, rows, cols = (header[key] for key in _HEADER)
    if len(lines) != rows:
        raise ValueError(f"it has {len(lines)} `m` lines, and `rows` is {rows}. Make them agree")
    for number, row in lines.items():
        if odd := _NOT_A_CELL.search(row):
            raise ValueError(f"line {number} has {odd[0]!r}. Use only . % * 0-9 a-j A-J")
        if len(row) != cols:
            raise ValueError(f"line {number} has {len(row)} cells. Give it {cols}, as `cols` says")
    marks = "".join(lines.values())
    hills = {cell: _HILL_OWNERS[mark] for cell, mark in enumerate(marks) if mark in _HILL_OWNERS}
    if set(hills.values()) != set(range(players)) or len(hills) > _MAX_HILLS:
        raise ValueError(
            f"its hills do not fit `players {players}`. Give each of 0 to {players - 1} a hill, "
            f"and have no more than {_MAX_HILLS} in all"
        )
    water, food = ({cell for cell, mark in enumerate(marks) if mark == each} for each in "%*")
    return ClassicMap(players, rows, cols, water, food, hills)


def _read_lines(text: str) -> tuple[dict[str, int], dict[int, str]]:
    """The header, and the rows by their line numbers."""
    header: dict[str, int] = {}
    rows = {}
    for number, line in enumerate(text.splitlines(), 1):
        key, value = [*line.partition("#")[0].split(maxsplit=1), "", ""][:2]
        key, value = key.lower(), value.strip()
        if key == "m":
            rows[number] = value
        elif allowed := _HEADER.get(key):
            if not re.fullmatch(r"[0-9]{1,9}", value) or int(value) not in allowed:
                raise ValueError(f"line {number}: make `{key}` {allowed[0]} to {allowed[-1]}")
            if header.setdefault(key, int(value)) != int(value):
                raise ValueError(f"line {number} gives `{key}` a second value. Keep one")
        elif key and key not in _UNUSED:
            raise ValueError(
                f"line {number} begins with {key[:20]!r}. Begin it with players, rows, cols, m or #"
            )
    if missing := [key for key in _HEADER if key not in header]:
        raise ValueError(f"it has no `{missing[0]}` line. Add one")
    return header, rows
