"""What the platform is told about the game."""

from zeroad_adapter.boards import MAX_PLAYERS, SIDES
from zeroad_adapter.orders import PER_TICK

ADAPTER_VERSION = 1
"""Raise it whenever the same actions could give other views, frames or results."""

MANIFEST = {
    "limits": {
        "max_turns": 6000,
        "turn_ms": 180,
        "tick_ms": 200,
        "time_bank_ms": 10_000,
        "strikes": 0,
        "boards": {
            "players": [2, MAX_PLAYERS],
            "sides": [SIDES[0], SIDES[-1]],
            "cells_max": SIDES[-1] ** 2,
        },
    },
    # The seed makes the map.
    "chance": True,
    "orders": {
        "actor": "unit",
        "owned": "units",
        "id": "id",
        "per_tick": PER_TICK,
        "apm": 6000,
        "refusals": "errors",
    },
    "action_schema": {
        "description": "A list of orders. The rules page has the fields of each command.",
        "type": "array",
        "items": {"type": "object", "required": ["do", "unit"]},
    },
    "seat_options_schema": {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "fog": {
                "description": "False shows the seat the whole map, and lets it target anything.",
                "type": "boolean",
                "default": True,
                "local_only": True,
            }
        },
    },
}
