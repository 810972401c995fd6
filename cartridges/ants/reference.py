"""The players and the choice of views behind the reference observations.

These players are apart from the built-in bots so that improving a bot changes no observation.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any

View = dict[str, Any]
Cell = Sequence[int]

_STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
_LURE_DISTANCE = 9
_TICKS_A_HEADING = 12


def forage(view: View, tick: int) -> list[str]:
    """Make for food and enemy hills nearby, and otherwise wander."""
    return _march(view, tick, view["food"] + [hill for hill in view["hills"] if hill[2]])


def wander(view: View, tick: int) -> list[str]:
    return _march(view, tick, [])


def _march(view: View, tick: int, lures: list[Cell]) -> list[str]:
    rows, cols = view["size"]
    runs = view["water"]["rle"]
    water = b"".join(bytes([value]) * run for value, run in zip(runs[::2], runs[1::2], strict=True))
    taken = {(cell[0], cell[1]) for cell in view["mine"] + view["food"]}

    def distance(one: Cell, other: Cell) -> int:
        down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
        return min(down, rows - down) + min(across, cols - across)

    def move(ant: Cell) -> str:
        nearby = [lure for lure in lures if distance(ant, lure) <= _LURE_DISTANCE]
        choices = []
        for letter, (down, across) in _STEPS.items():
            row, col = ahead = (ant[0] + down) % rows, (ant[1] + across) % cols
            if ahead not in taken and not water[row * cols + col]:
                gap = min((distance(ahead, lure) for lure in nearby), default=0)
                mood = f"{tick // _TICKS_A_HEADING} {ant[0] // 8} {ant[1] // 8} {letter}"
                choices.append((gap, _scramble(mood), letter, ahead))
        if not choices:
            return "-"
        _, _, letter, ahead = min(choices)
        taken.add(ahead)
        return letter

    return [move(ant) for ant in view["mine"]]


def _scramble(text: str) -> int:
    """The same on every Python, which `random` and `hash` are not. A CRC alone is too linear."""
    return zlib.crc32(text.encode()) ** 2 % 1_000_003


def most_ants(view: View) -> int:
    return len(view["mine"])


def most_foes(view: View) -> int:
    return len(view["foes"])


def most_food(view: View) -> int:
    return len(view["food"])


def most_hills(view: View) -> int:
    return len(view["hills"])


def longest(view: View) -> int:
    return len(json.dumps(view))


def no_ants(view: View) -> bool:
    return not view["mine"]


def no_food(view: View) -> bool:
    return bool(view["mine"]) and not view["food"]


def no_hills(view: View) -> bool:
    return bool(view["mine"]) and not view["hills"]


def foreign_hill(view: View) -> bool:
    return any(owner for _, _, owner in view["hills"])


def on_the_edge(view: View) -> bool:
    rows, cols = view["size"]
    return any(row in (0, rows - 1) or col in (0, cols - 1) for row, col in view["mine"])
