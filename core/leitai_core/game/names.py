"""Spells a game's name for a lookup, a file or a command.

A name is a plain word, or ADAPTER/GAME for an outside engine of many games. GAME may have
parameters, whose case matters: `cards/poker(jokers=True,rounds=2)`.
"""

import re

_MAX_FILE_NAME = 64


def normal_name(typed: str) -> str:
    """Return the name that a user means, whatever the case of the part before any slash."""
    first, slash, rest = typed.strip().partition("/")
    return first.lower() + slash + rest


def file_stem(name: str) -> str:
    """Return the name in a form that can begin a file's name."""
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:_MAX_FILE_NAME]


def shell_word(name: str) -> str:
    """Return the name as one word of a command.

    Double quotes suit Unix shells and Windows alike, and no name has a character that they expand.
    """
    return name if re.fullmatch(r"[\w./-]+", name) else f'"{name}"'
