"""The text that people give: tidied, bounded, and otherwise kept as it is."""

import unicodedata
from collections.abc import Collection

from leitai_core.errors import LeitaiError

MAX_ABOUT = 2000
_JOINERS = "\u200c\u200d"
"""Some scripts, and emoji, cannot be written without these."""
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and signs that show as nothing."""


def key_of(name: str) -> str:
    visible = "".join(each for each in name if each not in _JOINERS)
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def line(text: str, what: str, most: int, *, may_be_empty: bool = False) -> str:
    text = _checked(" ".join(text.split()), what, most)
    if not (may_be_empty or key_of(text)):
        raise LeitaiError("BAD_TEXT", f"{what} is empty. Give one.")
    return text


def about(text: str, most: int = MAX_ABOUT) -> str:
    return _checked("\n".join(text.expandtabs().strip().splitlines()), "The text", most)


def one_of(word: str, what: str, choices: Collection[str]) -> str:
    tidy = word.strip().lower().replace("-", "_").replace(" ", "_")
    if tidy not in choices:
        message = f"{what} cannot be {word[:40]!r}. Choose from: {', '.join(choices)}."
        raise LeitaiError("BAD_CHOICE", message)
    return tidy


def clipped(text: str, most: int) -> str:
    """For what a bot or a runner wrote, which cannot be refused."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[some is left out]\n{text[-most // 2 :]}"


def cleaned(text: str, most: int) -> str:
    """One line without its invisible characters, for a name that its sender cannot retype."""
    visible = "".join(each for each in " ".join(text.split()) if not _is_invisible(each))
    return unicodedata.normalize("NFC", visible)[:most]


def _is_invisible(character: str) -> bool:
    is_control = unicodedata.category(character) in ("Cc", "Cf")
    return character in _BLANKS or (is_control and character not in f"\n{_JOINERS}")


def _checked(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise LeitaiError("BAD_TEXT", f"{what} is over {most:,} characters. Shorten it.")
    for each in text:
        if _is_invisible(each):
            message = f"{what} holds the invisible character U+{ord(each):04X}. Take it out."
            raise LeitaiError("BAD_TEXT", message)
    return unicodedata.normalize("NFC", text)
