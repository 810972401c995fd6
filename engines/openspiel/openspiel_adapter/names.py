"""Parses a game's name, such as `go(board_size=9)`, and gives it one standard spelling."""

import difflib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from leitai_adapter import RefusedError
from openspiel_adapter.library import game_types

SEED_PARAMETERS = ("seed", "rng_seed")
_MAX_DEPTH = 3
_MAX_NUMBER = 1_000_000
_FILE_PARAMETER = re.compile(r"file|path|root|dir\b", re.IGNORECASE)
_CALL = re.compile(r"(\w+)\s*(?:\((.*)\))?", re.ASCII)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)", re.ASCII)
_DERIVED_DEFAULTS = {
    "dark_hex": {"num_cols", "num_rows"},
    "dark_hex_ir": {"num_cols", "num_rows"},
    "go": {"max_game_length"},
    "hex": {"num_cols", "num_rows"},
    "phantom_go": {"max_game_length"},
    "quoridor": {"wall_count"},
}
"""Parameters whose real default follows from another one, whatever the game's type lists."""


@dataclass(frozen=True)
class GameName:
    kind: Any
    """OpenSpiel's `GameType`, as it is registered."""
    parameters: dict[str, "bool | int | float | str | GameName"]
    """In order, and without those that have their default values."""

    @property
    def short(self) -> str:
        return str(self.kind.short_name)

    def __str__(self) -> str:
        return self._call() if self.parameters else self.short

    def parts(self) -> Iterator["GameName"]:
        """Yield this game, and those that it wraps."""
        yield self
        for value in self.parameters.values():
            if isinstance(value, GameName):
                yield from value.parts()

    def for_loading(self, seed: int) -> dict[str, Any]:
        """Return the parameters as OpenSpiel takes them, with `seed` for any generator inside."""
        seeds = {key: seed for key in SEED_PARAMETERS if key in self.kind.parameter_specification}
        given = {
            key: value.for_loading(seed) if isinstance(value, GameName) else value
            for key, value in self.parameters.items()
        }
        return {"name": self.short, **seeds, **given}

    def _call(self) -> str:
        def spelled(value: object) -> str:
            if isinstance(value, float):
                # OpenSpiel reads no exponent.
                return format(Decimal(repr(value)), "f")
            # Without brackets, OpenSpiel would take a wrapped game for text.
            return value._call() if isinstance(value, GameName) else str(value)

        return f"{self.short}({','.join(f'{k}={spelled(v)}' for k, v in self.parameters.items())})"


def parse(text: str, depth: int = 1) -> GameName:
    if depth > _MAX_DEPTH:
        raise RefusedError(f"Games may be nested {_MAX_DEPTH} deep at most.")
    if not (call := _CALL.fullmatch(text.strip())):
        raise _misspelled(text)
    kind = _type_named(call[1].lower())
    defaults, given = kind.parameter_specification, {}
    for key, value in _pairs(call[2] or ""):
        key = _parameter_named(kind, key)
        if key in given:
            raise RefusedError(f"The parameter {key} is given twice. Give it once.")
        given[key] = _value(key, value, defaults[key], depth)
    derived = _DERIVED_DEFAULTS.get(kind.short_name, ())
    kept = {k: v for k, v in sorted(given.items()) if v != defaults[k] or k in derived}
    return GameName(kind, kept)


def _type_named(name: str) -> Any:
    if kind := game_types(with_python_games=False).get(name):
        return kind
    if kind := (every := game_types(with_python_games=True)).get(name):
        return kind
    near = [each for each in sorted(every) if name in each] + difflib.get_close_matches(name, every)
    guess = f" Did you mean {', '.join(list(dict.fromkeys(near))[:6])}?" if near else ""
    raise RefusedError(f"OpenSpiel has no game {name}.{guess} `leitai games openspiel` lists them.")


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Split `a=1,b=c(d=2,e=3)` at the commas that are outside brackets."""
    depth, start = 0, 0
    for at, character in enumerate(f"{text}," if text.strip() else ""):
        if (depth := depth + (character == "(") - (character == ")")) < 0:
            break
        if character == "," and not depth:
            key, equals, value = text[start:at].partition("=")
            if not equals:
                raise _misspelled(text)
            yield key.strip(), value.strip()
            start = at + 1
    if depth:
        raise _misspelled(text)


def _parameter_named(kind: Any, given: str) -> str:
    defaults: dict[str, Any] = kind.parameter_specification
    key = next((each for each in defaults if each.lower() == given.lower()), None)
    if key is None:
        usable = (it for it in defaults if it not in SEED_PARAMETERS)
        listed = ", ".join(it for it in sorted(usable) if not _FILE_PARAMETER.search(it))
        has = f"Choose from: {listed}" if listed else "It takes none"
        raise RefusedError(f"{kind.short_name} has no parameter {given}. {has}.")
    if key in SEED_PARAMETERS:
        raise RefusedError(
            f"Leave {key} out: every bot is told the game's name, and could work out the deal "
            "from it. Chance comes from the match's seed, which `--seed` sets."
        )
    if _FILE_PARAMETER.search(key):
        raise RefusedError(f"Leave {key} out: a game's name may not make the engine read a file.")
    return key


def _value(key: str, text: str, default: object, depth: int) -> bool | int | float | str | GameName:
    """Read a value as the type that its default has."""
    if isinstance(default, dict):
        return parse(text, depth + 1)
    if isinstance(default, str):
        if "(" in text or "," in text:
            raise RefusedError(f"{key} must be text without brackets or commas.")
        return " ".join(text.split())
    if isinstance(default, bool):
        if text.lower() not in ("true", "false"):
            raise RefusedError(f"{key} must be true or false.")
        return text.lower() == "true"
    number = float(text) if _NUMBER.fullmatch(text) else math.nan
    if not abs(number) <= _MAX_NUMBER or (isinstance(default, int) and not number.is_integer()):
        what = "a whole number" if isinstance(default, int) else "a number"
        raise RefusedError(f"{key} must be {what}, and no further from 0 than {_MAX_NUMBER:,}.")
    # Adding 0 turns -0.0 into 0.0.
    return int(number) if isinstance(default, int) else number + 0


def _misspelled(text: str) -> RefusedError:
    return RefusedError(f"Cannot read `{text}`. Write a game as in go(board_size=9,komi=6.5).")
