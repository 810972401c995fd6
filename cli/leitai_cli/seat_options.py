"""Reads `--seat-option SEAT:KEY=VALUE`."""

import dataclasses
import re
from collections.abc import Sequence

import msgspec

from leitai_common.errors import LeitaiError
from leitai_runner.programs import Program

_FORM = re.compile(r"\s*([0-9]{1,9})\s*:\s*([^=\s]+)\s*=\s*(.*?)\s*", re.DOTALL)


def with_seat_options(programs: list[Program], flags: Sequence[str]) -> list[Program]:
    """Which keys and values there are is for the game to say."""
    options = [dict(program.seat_options) for program in programs]
    for flag in flags:
        # An argument need not be valid Unicode, as JSON must.
        parts = _FORM.fullmatch(flag.encode(errors="replace").decode())
        if parts is None:
            raise _bad(f"{flag!r} is not SEAT:KEY=VALUE. Begin with a seat's number, such as 0:.")
        if int(parts[1]) >= len(programs):
            raise _bad(f"{flag!r} names no seat. They are numbered 0 to {len(programs) - 1}.")
        options[int(parts[1])][parts[2]] = _value(parts[3])
    return [
        dataclasses.replace(program, seat_options=own)
        for program, own in zip(programs, options, strict=True)
    ]


def _value(text: str) -> object:
    """What reads as JSON is taken so, and anything else is a string."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return text


def _bad(message: str) -> LeitaiError:
    return LeitaiError("BAD_SEAT_OPTION", message)
