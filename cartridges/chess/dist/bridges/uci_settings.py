"""Reads the words that set up a UCI engine, and checks them against the options that it lists."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

_OPTION = "option."
_LIMITS = {
    "nodes": "nodes",
    "depth": "depth",
    "plies": "depth",
    "movetime": "movetime",
    "st": "movetime",
}
"""From each word that limits a search to that limit's name in `go`."""
_MOST = {"nodes": 2**63 - 1, "depth": 1000, "movetime": 86_400_000}
_ELSEWHERE = {
    "tc": "Give the command --time-control, such as 10+0.1.",
    "name": "Put the command in a bot.toml, which has a `name`.",
    "dir": "Put a bot.toml in that folder, and name the folder.",
    "cmd": "Put the engine's command first, as in uci:./engine.",
}
"""The remedies for fastchess's other words."""
_WORD = re.compile(r"[A-Za-z][\w. -]*=")
_DECLARATION = re.compile(r"option name (.+?) type (\w+)(.*)")
_RANGE = re.compile(r"(?=.* min (-?\d{1,30})\b)(?=.* max (-?\d{1,30})\b)")
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_SECONDS = re.compile(r"(?=.*[0-9])[0-9]{0,9}(\.[0-9]{0,3})?")


class Settings(NamedTuple):
    command: list[str]
    limits: dict[str, int]
    """By their names in `go`."""
    options: dict[str, str]


class Option(NamedTuple):
    """An option that an engine lists."""

    name: str
    kind: str
    details: str
    """The rest of its line: the default, and any range or choices."""


def read_settings(words: Sequence[str]) -> Settings:
    """Split a command from its trailing NAME=VALUE words. Raise `ValueError` for a wrong one."""
    first = next((n for n in range(1, len(words)) if _is_setting(words[n])), len(words))
    while first > 1 and _WORD.match(words[first - 1]):
        first -= 1
    settings = Settings(list(words[:first]), {}, {})
    for key, value in _pairs(words[first:]):
        if key.lower().startswith(_OPTION):
            settings.options[" ".join(key[len(_OPTION) :].split())] = value
        elif limit := _LIMITS.get(key.lower()):
            settings.limits[limit] = _read_limit(key.lower(), value)
        elif key.lower() == "args":
            settings.command.extend(shlex.split(value))
        else:
            raise ValueError(f"There is no setting {key}=. {_remedy_for(key)}")
    return settings


def read_options(lines: Iterable[str]) -> dict[str, Option]:
    """Return the options in an engine's answer to `uci`, by their names in lower case."""
    found = (_DECLARATION.fullmatch(" ".join(line.split())) for line in lines)
    return {it[1].lower(): Option(it[1], it[2], it[3]) for it in found if it}


def option_commands(wanted: Mapping[str, str], listed: Mapping[str, Option]) -> list[str]:
    """Return the `setoption` lines. Raise `ValueError` for what the engine would not accept."""
    commands = []
    if "ponder" in listed and "default true" in listed["ponder"].details:
        commands.append(f"setoption name {listed['ponder'].name} value false")
    for name, text in wanted.items():
        if not (option := listed.get(name.lower())):
            raise ValueError(f"The engine has no option {name!r}. {_suggest(name, listed)}")
        value = _read_value(option, text)
        if (name.lower(), value) == ("ponder", "true"):
            raise ValueError("No bot may think on the other's turn. Leave out option.Ponder.")
        if name.lower() == "uci_chess960":
            raise ValueError("The board decides option.UCI_Chess960. Leave it out.")
        if option.kind != "button":
            commands.append(f"setoption name {option.name} value {value}")
        elif value == "true":
            commands.append(f"setoption name {option.name}")
    return commands


def _is_setting(word: str) -> bool:
    return word.lower().startswith(_OPTION) or word.lower().partition("=")[0] in _LIMITS


def _pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    rest = iter(words)
    for word in rest:
        # An option's name may have spaces, and then needs no quotes.
        while word.lower().startswith(_OPTION) and "=" not in word and (more := next(rest, "")):
            word += f" {more}"
        key, equals, value = word.partition("=")
        if not (key and equals and word.isprintable()):
            raise ValueError(
                f"{word!r} is not NAME=VALUE. Put the engine's own arguments before the "
                "settings, write no space around `=`, and quote a value that has spaces."
            )
        yield key, value


def _read_limit(key: str, text: str) -> int:
    most = _MOST[_LIMITS[key]]
    if key == "st":
        if _SECONDS.fullmatch(text) and 1 <= (ms := round(float(text) * 1000)) <= most:
            return ms
        raise ValueError(f"st must be seconds, from 0.001 to {most // 1000}, and not {text!r}.")
    if _INTEGER.fullmatch(text) and 1 <= int(text) <= most:
        return int(text)
    bounds = "1 or more" if key == "nodes" else f"from 1 to {most}"
    raise ValueError(f"{key} must be a whole number, {bounds}, and not {text!r}.")


def _remedy_for(key: str) -> str:
    if key.lower() in _ELSEWHERE:
        return _ELSEWHERE[key.lower()]
    return (
        "Choose from nodes=N, depth=N, st=SECONDS and option.NAME=VALUE. "
        "If it is an argument of the engine's, give it in args=."
    )


def _suggest(name: str, listed: Mapping[str, Option]) -> str:
    # Imported only now, since every game starts this program afresh.
    from difflib import get_close_matches

    if close := get_close_matches(name.lower(), listed, 1):
        return f"Did you mean {listed[close[0]].name!r}?"
    return f"It has: {', '.join(each.name for each in listed.values()) or 'none'}."


def _read_value(option: Option, text: str) -> str:
    """Return a value as the engine spells it."""
    if option.kind == "spin":
        found = _RANGE.match(option.details)
        if _INTEGER.fullmatch(text) and (not found or int(found[1]) <= int(text) <= int(found[2])):
            return str(int(text))
        allowed = f"a whole number from {found[1]} to {found[2]}" if found else "a whole number"
    elif option.kind in ("check", "button", "combo"):
        choices = option.details.split(" var ")[1:] if option.kind == "combo" else ["true", "false"]
        if choice := next((each for each in choices if each.lower() == text.lower()), None):
            return choice
        allowed = f"one of {', '.join(choices)}"
    else:
        return text or "<empty>"
    raise ValueError(f"option.{option.name} must be {allowed}, and not {text!r}.")
