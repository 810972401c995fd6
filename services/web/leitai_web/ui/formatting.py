"""Jinja filters that format numbers, times, states and messages."""

import re
from datetime import UTC, datetime, timedelta

from google.protobuf.timestamp_pb2 import Timestamp
from humanize import naturaldelta, ordinal
from markupsafe import Markup, escape

from leitai_core.game.names import shell_word

_STATES = {
    "final": "Final under way",
    "in_play": "In play",
    "held": "Held for the final",
    "leased": "Running",
    "queued": "Waiting",
    "too_few": "Too few games",
    "undecided": "Too close to call",
}


def sentence_case(name: str) -> str:
    """Turn a slug or a code into words, with a capital first letter."""
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def game_title(name: str) -> str:
    """Return a game's name for a heading. One of the form ADAPTER/GAME is shown as it is typed."""
    return name if "/" in name else sentence_case(name)


def state(name: str) -> str:
    return _STATES.get(name) or sentence_case(name)


def message(text: str) -> Markup:
    """Escape a message, and show what it has between backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def commas(count: int) -> str:
    return f"{count:,}"


def pluralise(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def tenths(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.1f}".replace("-", "−")


def score(value: float) -> str:
    return f"{value:z,.2f}".rstrip("0").rstrip(".").replace("-", "−")


def percent(share: float) -> str:
    return f"{share:.0%}"


def duration(milliseconds: int) -> str:
    return f"{milliseconds} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,g} s"


def in_utc(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def date(text: str) -> Markup:
    """Format a time in UTC, which the page's script converts to the reader's time zone."""
    moment = in_utc(text)
    tag = Markup('<time datetime="{}" data-local>{} UTC</time>')
    return tag.format(moment.isoformat(), f"{moment.day} {moment:%b %Y, %H:%M}")


def ago(stamp: Timestamp) -> Markup:
    moment = stamp.ToDatetime(UTC).replace(microsecond=0)
    age = datetime.now(UTC) - moment
    text = "just now" if age < timedelta(minutes=1) else f"{naturaldelta(age)} ago"
    tag = Markup('<time datetime="{}" title="{} UTC">{}</time>')
    return tag.format(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M}", text)


FILTERS = (
    *(sentence_case, game_title, shell_word, state, message),
    *(commas, pluralise, tenths, score, percent, ordinal),
    *(duration, date, ago),
)
