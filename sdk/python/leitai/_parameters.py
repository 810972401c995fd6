"""A Python bot's parameters: class attributes that a command line or a bot.toml can set.

The runner adds a word to the bot's command for each value, and the SDK takes those words out of
`sys.argv` before the bot's file runs.
"""

import contextlib
import dataclasses
import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, overload

from leitai._bot import Bot

SET = "--leitai-set="
"""Followed by NAME=VALUE. A later word for the same name wins."""
DESCRIBE = "--leitai-describe"
"""Has the process log `DESCRIPTION` and its parameters as JSON, in place of playing."""
DESCRIPTION = "leitai-parameters: "
_DECLARED = "_leitai_parameters"
_MAX_TEXT = 200
_MAX_NUMBER = 2**63
_TYPES = (bool, int, float, str)
_BOOLEANS = {"true": True, "false": False, "1": True, "0": False}

Value = bool | int | float | str
_Choice = TypeVar("_Choice", bool, int, float, str)


class ParameterError(Exception):
    """The bot has no parameter of that name, or the value does not suit it."""


@dataclass(frozen=True)
class Parameter:
    """A parameter's default, which also gives its type, and the values that it may take."""

    default: Value
    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    choices: tuple[Value, ...] = ()

    def __set_name__(self, owner: type, name: str) -> None:
        """Leave the plain default in the class, so that reading it costs no call."""
        setattr(owner, _DECLARED, {**vars(owner).get(_DECLARED, {}), name: self})
        setattr(owner, name, self.default)

    def parse(self, text: str) -> Value:
        """Return the value that `text` stands for. Raises `ValueError` if it is not allowed."""
        kind = type(self.default)
        value = _BOOLEANS.get(text.lower()) if kind is bool else kind(text)
        if value is None or not self.allows(value):
            raise ValueError(text)
        return value

    def allows(self, value: Value) -> bool:
        if self.choices:
            return value in self.choices
        if isinstance(value, str):
            return True
        if self.low is None or self.high is None:
            return abs(value) < math.inf
        return self.low <= value <= self.high

    def allowed(self) -> str:
        """Say which values it takes, as in `a whole number from 1 to 8`."""
        if self.choices:
            return f"one of {', '.join(map(format_value, self.choices))}"
        kinds = {bool: "true or false", int: "a whole number", float: "a number", str: "any text"}
        bounds = "" if self.low is None else f" from {self.low} to {self.high}"
        return kinds[type(self.default)] + bounds


@overload
def param(default: bool, /) -> bool: ...
@overload
def param(default: int, low: int, high: int, /, *, log: bool = False) -> int: ...
@overload
def param(default: float, low: float, high: float, /, *, log: bool = False) -> float: ...
@overload
def param(default: _Choice, /, *, choices: Sequence[_Choice]) -> _Choice: ...
def param(
    default: Any,
    low: Any = None,
    high: Any = None,
    /,
    *,
    log: bool = False,
    choices: Sequence[Any] = (),
) -> Any:
    """Declare, in a bot's class, a parameter that can be set and that `leitai tune` searches.

    Give a range, which includes both ends, or `choices`; a bool needs neither. With `log`, the
    search treats the range as ratios, which suits one of several orders of magnitude.
    """
    bounds = [each for each in (low, high) if each is not None]
    if type(default) is bool and not bounds and not choices:
        choices = (False, True)
    if len(bounds) != (0 if choices else 2) or isinstance(choices, str):
        raise TypeError("write param(DEFAULT, LOW, HIGH) or param(DEFAULT, choices=[...])")
    kinds = {type(each) for each in (default, *bounds, *choices)}
    kind = float if kinds == {int, float} else type(default)
    if kinds - {int} != {kind} - {int} or (int in kinds and kind not in (int, float)):
        raise TypeError("a parameter's default and its other values must be of one type")
    if kind not in ((int, float) if bounds else _TYPES):
        raise TypeError("a range is of ints or floats, and choices may also be strs or bools")
    if bounds:
        low, high = kind(low), kind(high)
        if not -math.inf < low < high < math.inf:
            raise ValueError(f"a range is finite and goes from low to high, unlike {low} to {high}")
    if log and not (bounds and low > 0):
        raise ValueError("log=True needs a range above 0")
    declared = Parameter(kind(default), low, high, log, tuple(dict.fromkeys(map(kind, choices))))
    if not declared.allows(default):
        raise ValueError(f"the default {default!r} is not {declared.allowed()}")
    return declared


def format_value(value: Value) -> str:
    """Return the text that `Parameter.parse` reads as `value`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def parameters_of(bot: type[Bot]) -> dict[str, Parameter]:
    """Return the declared parameters, and the public class attributes with simple values."""
    found: dict[str, Parameter] = {}
    for owner in reversed(bot.__mro__):
        declared = vars(owner).get(_DECLARED, {})
        # A copy, since reading a class's annotations adds to it.
        for name, value in dict(vars(owner)).items():
            inherited = found.pop(name, None)
            if type(value) not in _TYPES or (name.startswith("_") and name not in declared):
                continue
            known = declared.get(name, inherited)
            if type(value) is int and _is_float(owner, name, known):
                value = float(value)
            # A subclass that only changes a default keeps the range.
            is_alike = known and type(known.default) is type(value) and known.allows(value)
            found[name] = (
                dataclasses.replace(known, default=value) if is_alike else Parameter(value)
            )
    return found


def parse_value(parameters: Mapping[str, Parameter], name: str, text: str) -> Value:
    parameter = find_parameter(parameters, name)
    try:
        return parameter.parse(text)
    except ValueError:
        raise ParameterError(f"{name} must be {parameter.allowed()}, and not {text!r}.") from None


def find_parameter(parameters: Mapping[str, Parameter], name: str) -> Parameter:
    if name not in parameters:
        known = f"It has: {', '.join(parameters)}." if parameters else "Its class declares none."
        raise ParameterError(f"The bot has no parameter {name!r}. {known}")
    return parameters[name]


@dataclass(frozen=True)
class Request:
    """What the runner asks of a bot's process through the words of its command."""

    values: Mapping[str, str]
    describes: bool = False

    @classmethod
    def take_from(cls, arguments: list[str]) -> "Request":
        """Remove the runner's words from `arguments`, and leave the bot's own."""
        words = [each.removeprefix(SET) for each in arguments if each.startswith(SET)]
        values = {name: text for name, _, text in (each.partition("=") for each in words)}
        request = cls(values, DESCRIBE in arguments)
        arguments[:] = [each for each in arguments if not each.startswith((SET, DESCRIBE))]
        return request


def create(bot: type[Bot], request: Request, arguments: Sequence[str]) -> Bot:
    """Set the parameters in the class, where `__init__` already sees them, and instantiate it."""
    try:
        _check_own_arguments(bot, arguments)
        if request.describes:
            _check_bridged_command(bot, arguments)
        parameters = parameters_of(bot) if request.values else {}
        values = {name: parse_value(parameters, name, it) for name, it in request.values.items()}
    except ParameterError as error:
        if request.describes:
            _describe({"error": str(error)})
        raise
    for name, value in values.items():
        setattr(next(each for each in bot.__mro__ if name in vars(each)), name, value)
    if request.describes:
        found = parameters_of(bot).items()
        _describe({"parameters": {name: vars(it) for name, it in found if _is_brief(it.default)}})
    # A dataclass's __init__ has its own copy of each default.
    return bot(**{name: values[name] for name in _init_fields(bot) if name in values})


def _init_fields(bot: type) -> list[str]:
    if not dataclasses.is_dataclass(bot):
        return []
    return [each.name for each in dataclasses.fields(bot) if each.init]


def _is_float(owner: type, name: str, known: Parameter | None) -> bool:
    # From Python 3.14, annotations are evaluated when they are first read.
    with contextlib.suppress(NameError):
        if getattr(owner, "__annotations__", {}).get(name) in (float, "float"):
            return True
    return known is not None and type(known.default) is float


def _check_own_arguments(bot: type[Bot], arguments: Sequence[str]) -> None:
    """Refuse NAME=VALUE in a bot.toml's `run` for a declared parameter, which it would not set."""
    for word in arguments:
        name, equals, _ = word.partition("=")
        if equals and any(name in vars(each).get(_DECLARED, ()) for each in bot.__mro__):
            raise ParameterError(f"Move {word} from `run` in bot.toml to a [parameters] table.")


def _check_bridged_command(bot: type[Bot], arguments: Sequence[str]) -> None:
    """Let a game's bridge refuse, before any match, the command that it is to play through."""
    if check := getattr(bot, "check_bridged_command", None):
        try:
            check(arguments)
        except ValueError as error:
            raise ParameterError(str(error)) from None


def _is_brief(value: Value) -> bool:
    """Leave out constants such as infinity or a long text, which JSON or a log cannot hold."""
    if isinstance(value, str):
        return len(value) <= _MAX_TEXT and value.isprintable()
    return abs(value) < _MAX_NUMBER


def _describe(description: Mapping[str, object]) -> NoReturn:
    os.write(2, f"\n{DESCRIPTION}{json.dumps(description)}\n".encode())
    # A normal exit would wait for any thread that the bot's file has started.
    os._exit(0)
