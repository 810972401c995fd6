"""Reads which per-seat options, such as a side or a handicap, a game's manifest declares."""

import functools
from typing import Any

import msgspec


@functools.lru_cache
def declared_options(cartridge_json: str) -> dict[str, Any]:
    """Return each option's JSON Schema, by name."""
    match msgspec.json.decode(cartridge_json):
        case {"seat_options_schema": {"properties": dict(options)}}:
            return options
    return {}


def options_with_choices(cartridge_json: str) -> list[str]:
    """Return the options with an `enum`, such as a side. By default entrants may set only these."""
    options = declared_options(cartridge_json).items()
    return [key for key, schema in options if isinstance(schema, dict) and "enum" in schema]


def local_only_options(cartridge_json: str) -> set[str]:
    """Return the options that no ladder allows, such as one that lifts the fog."""
    options = declared_options(cartridge_json).items()
    return {key for key, schema in options if isinstance(schema, dict) and schema.get("local_only")}
