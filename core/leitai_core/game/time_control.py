"""Reads and writes a time control, such as `10+0.1`: seconds for the match, and an increment."""

import re
from decimal import Decimal
from typing import NamedTuple, Self

from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_MS

_SECONDS = r"\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}"
_FORM = re.compile(rf"(?:(\d{{1,9}}):)?({_SECONDS})(?:\+({_SECONDS}))?", re.ASCII)


class TimeControl(NamedTuple):
    time_bank_ms: int
    increment_ms: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `[MINUTES:]SECONDS[+INCREMENT]`."""
        if "/" in text:
            raise _bad(text, "has a number of moves, and a clock here is for the whole match")
        if not (parts := _FORM.fullmatch(text.strip())):
            raise _bad(text, "is not SECONDS+INCREMENT")
        minutes, seconds, increment = (Decimal(each or 0) for each in parts.groups())
        times_ms = (minutes * 60 + seconds) * 1000, increment * 1000
        if any(each % 1 for each in times_ms):
            raise _bad(text, "is finer than a millisecond")
        if max(times_ms) > MAX_MS:
            raise _bad(text, "is over a day")
        if not times_ms[0]:
            raise _bad(text, "leaves no time for the first turn")
        return cls(*map(int, times_ms))

    def __str__(self) -> str:
        seconds, increment = (f"{Decimal(each) / 1000:f}" for each in self)
        return f"{seconds}+{increment}" if self.increment_ms else seconds

    def limits(self) -> dict[str, int]:
        """Return the fields of a MatchSpec that ask for it."""
        return {"turn_ms": 0, **self._asdict()}


def _bad(text: str, why: str) -> LeitaiError:
    return LeitaiError(
        "BAD_TIME_CONTROL",
        f"The time control {text[:40]!r} {why}. Write it as in 10+0.1, 60 or 1:30+1.",
    )
