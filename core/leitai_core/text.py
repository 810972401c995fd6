"""Decodes the text that people write, and makes text safe to show in a terminal."""

import logging

_log = logging.getLogger("leitai")


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, dropping the byte-order mark that some editors add."""
    return data.decode("utf-8-sig", errors)


def plain(text: object) -> str:
    """Escape control characters, so that a bot's name or log cannot drive the terminal."""
    return "".join(
        character if character.isprintable() or character == "\t" else ascii(character)[1:-1]
        for character in str(text)
    )


def notify(message: str) -> None:
    """Tell the user about a download or a fallback. By default Python prints it to stderr."""
    _log.warning("%s", plain(message))
