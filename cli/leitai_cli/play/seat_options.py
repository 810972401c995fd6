"""Reads `--seat-option SEAT:KEY=VALUE`."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

import msgspec

from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program

_FORM = re.compile(r"\s*([0-9]{1,9})\s*:\s*([^=\s]+)\s*=\s*(.*?)\s*", re.DOTALL)


def with_seat_options(programs: list[Program], flags: Sequence[str]) -> list[Program]:
    options = read_seat_options(flags, len(programs))
    return [overridden(program, own) for program, own in zip(programs, options, strict=True)]


def overridden(program: Program, options: Mapping[str, object]) -> Program:
    """The program, with these seat options laid over its own."""
    return dataclasses.replace(program, seat_options={**program.seat_options, **options})


def read_seat_options(flags: Sequence[str], seats: int) -> list[dict[str, object]]:
    """By seat. Which keys and values there are is for the game to say."""
    options: list[dict[str, object]] = [{} for _ in range(seats)]
    for flag in flags:
        # An argument need not be valid Unicode, as JSON must.
        parts = _FORM.fullmatch(flag.encode(errors="replace").decode())
        if parts is None:
            raise _bad(f"{flag!r} is not SEAT:KEY=VALUE. Begin with a seat's number, such as 0:.")
        if int(parts[1]) >= seats:
            raise _bad(f"{flag!r} names no seat. They are numbered 0 to {seats - 1}.")
        options[int(parts[1])][parts[2]] = _value(parts[3])
    return options


def _value(text: str) -> object:
    """What reads as JSON is taken so, and anything else is a string."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return text


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_SEAT_OPTION", message)
