"""How the templates spell numbers, times and states."""

import re
from datetime import UTC, datetime

from google.protobuf.timestamp_pb2 import Timestamp
from markupsafe import Markup, escape

_STATES = {
    "final": "Final under way",
    "in_play": "In play",
    "held": "Held for the final",
    "leased": "Running",
    "queued": "Waiting",
    "too_few": "Too few games",
    "undecided": "Too close to call",
}
_SPANS = (("day", 86400), ("hour", 3600), ("minute", 60))


def spelled(name: str) -> str:
    """A slug or a code, as a heading."""
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def state(name: str) -> str:
    return _STATES.get(name) or spelled(name)


def message(text: str) -> Markup:
    """The platform's messages put commands and keys between backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def commas(count: int) -> str:
    return f"{count:,}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def tenths(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.1f}".replace("-", "−")


def score(value: float) -> str:
    return f"{value:z,.2f}".rstrip("0").rstrip(".").replace("-", "−")


def percent(share: float) -> str:
    return f"{share:.0%}"


def ordinal(rank: int) -> str:
    endings = {} if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{rank}{endings.get(rank % 10, 'th')}"


def duration(milliseconds: int) -> str:
    return f"{milliseconds} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,g} s"


def in_utc(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def date(text: str) -> Markup:
    """The page's script puts it into the reader's own time zone."""
    moment = in_utc(text)
    tag = Markup('<time datetime="{}" data-local>{} UTC</time>')
    return tag.format(moment.isoformat(), f"{moment.day} {moment:%b %Y, %H:%M}")


def ago(stamp: Timestamp) -> Markup:
    moment = stamp.ToDatetime(UTC).replace(microsecond=0)
    seconds = int((datetime.now(UTC) - moment).total_seconds())
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _SPANS if seconds >= size)
    tag = Markup('<time datetime="{}" title="{} UTC">{}</time>')
    return tag.format(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M}", next(spans, "just now"))


FILTERS = (
    *(spelled, state, message),
    *(commas, counted, tenths, score, percent, ordinal),
    *(duration, date, ago),
)
