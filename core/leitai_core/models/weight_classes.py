"""Weight classes, which group model entries by size. A class is known by its limit in bytes."""

import re
from collections.abc import Iterable, Sequence

from leitai_core.errors import LeitaiError
from leitai_core.models.faults import MAX_MODEL_BYTES

DEFAULT_CLASSES = (16 << 10, 128 << 10, 1 << 20, 8 << 20, 128 << 20)
_MAX_CLASSES = 10
_UNITS = {"MiB": 1 << 20, "KiB": 1 << 10, "B": 1}
_SIZE = re.compile(r"([0-9]{1,12})\s*([a-z]+)")
_ON, _OFF = ("default", "true", "yes", "on"), ("", "none", "false", "no", "off")


def class_name(limit: int) -> str:
    """Return a limit in the largest unit that divides it, as in "16 KiB"."""
    return next(f"{limit // size} {unit}" for unit, size in _UNITS.items() if limit % size == 0)


def parse_size(text: str) -> int | None:
    """Return the bytes in a size such as "16 KiB" or "16kib", or None if it is not one."""
    found = _SIZE.fullmatch(text.strip().lower())
    units = {unit.lower(): size for unit, size in _UNITS.items()}
    return int(found[1]) * units[found[2]] if found and found[2] in units else None


def parse_classes(setting: str) -> tuple[int, ...]:
    """Return the limits that a season's `weight_classes` lists, smallest first."""
    if (word := setting.strip().lower()) in _ON + _OFF:
        return DEFAULT_CLASSES if word in _ON else ()
    limits: list[int] = []
    for item in setting.strip().removesuffix(",").split(","):
        if (limit := parse_size(item)) is None:
            raise _bad(
                f"has {item.strip()[:40]!r}, which is not a whole number of B, KiB or MiB. Write a "
                "list such as `16 KiB, 1 MiB`, or `default`"
            )
        if not 0 < limit <= MAX_MODEL_BYTES:
            largest = class_name(MAX_MODEL_BYTES)
            raise _bad(f"has {item.strip()[:40]!r}. A class must be from 1 B to {largest}")
        if limit in limits:
            raise _bad(f"has {class_name(limit)} twice. Leave one out")
        limits.append(limit)
        if len(limits) > _MAX_CLASSES:
            raise _bad(f"may list {_MAX_CLASSES} classes at most. Leave some out")
    return tuple(sorted(limits))


def class_of(model_bytes: int | None, limits: Sequence[int]) -> int | None:
    """Return the smallest class that holds a model. A bot that is no model has no size or class."""
    if model_bytes is None:
        return None
    return min((limit for limit in limits if model_bytes <= limit), default=None)


def shared_class(sizes: Iterable[int | None], limits: Sequence[int]) -> int | None:
    """Return the class that all of a match's seats are in, if there is one."""
    classes = {class_of(size, limits) for size in sizes}
    return classes.pop() if len(classes) == 1 else None


def _bad(why: str) -> LeitaiError:
    return LeitaiError("BAD_SETTING", f"weight_classes {why}.")
