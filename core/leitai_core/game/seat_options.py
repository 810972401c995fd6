"""The seat options that a game's manifest declares."""

import functools
from typing import Any

import msgspec


@functools.lru_cache
def declared_options(cartridge_json: str) -> dict[str, Any]:
    """Each one's schema. Empty if the game lists none."""
    match msgspec.json.decode(cartridge_json):
        case {"seat_options_schema": {"properties": dict(options)}}:
            return options
    return {}


def options_with_choices(cartridge_json: str) -> list[str]:
    """Those that an entrant may set by default: a choice, such as a side, but not a handicap."""
    options = declared_options(cartridge_json).items()
    return [key for key, schema in options if isinstance(schema, dict) and "enum" in schema]
