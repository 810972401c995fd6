"""Validates and normalises text from users: names, descriptions and choices."""

import unicodedata
from collections.abc import Collection

from leitai_core.errors import LeitaiError

MAX_TEXT_LENGTH = 2000
_JOINERS = "\u200c\u200d"
"""Zero-width joiners, which some scripts and emoji need."""
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and signs that render as nothing."""


def key_of(name: str) -> str:
    """Return the form of a name that is compared and searched, without case or extra spaces."""
    visible = "".join(each for each in name if each not in _JOINERS)
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def line(text: str, what: str, maximum: int, *, may_be_empty: bool = False) -> str:
    """Validate one line of text. `what` names the field in error messages."""
    text = _validated(" ".join(text.split()), what, maximum)
    if not (may_be_empty or key_of(text)):
        raise LeitaiError("BAD_TEXT", f"{what} is empty. Give one.")
    return text


def about(text: str, maximum: int = MAX_TEXT_LENGTH) -> str:
    """Validate a text of several lines, such as a description."""
    return _validated("\n".join(text.expandtabs().strip().splitlines()), "The text", maximum)


def one_of(word: str, what: str, choices: Collection[str]) -> str:
    normalised = word.strip().lower().replace("-", "_").replace(" ", "_")
    if normalised not in choices:
        message = f"{what} cannot be {word[:40]!r}. Choose from: {', '.join(choices)}."
        raise LeitaiError("BAD_CHOICE", message)
    return normalised


def clipped(text: str, maximum: int) -> str:
    """Cut the middle out of a long text from a bot or a runner, which cannot be refused."""
    if len(text) <= maximum:
        return text
    return f"{text[: maximum // 2]}\n[some is left out]\n{text[-maximum // 2 :]}"


def cleaned(text: str, maximum: int) -> str:
    """Return one line without invisible characters, for a name that its sender cannot retype."""
    visible = "".join(each for each in " ".join(text.split()) if not _is_invisible(each))
    return unicodedata.normalize("NFC", visible)[:maximum]


def _is_invisible(character: str) -> bool:
    is_control = unicodedata.category(character) in ("Cc", "Cf")
    return character in _BLANKS or (is_control and character not in f"\n{_JOINERS}")


def _validated(text: str, what: str, maximum: int) -> str:
    if len(text) > maximum:
        raise LeitaiError("BAD_TEXT", f"{what} is over {maximum:,} characters. Shorten it.")
    for each in text:
        if _is_invisible(each):
            message = f"{what} holds the invisible character U+{ord(each):04X}. Take it out."
            raise LeitaiError("BAD_TEXT", message)
    return unicodedata.normalize("NFC", text)
