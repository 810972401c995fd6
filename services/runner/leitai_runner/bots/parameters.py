"""Reads the NAME=VALUE words that follow a bot's name, and writes them into its command."""

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from leitai._parameters import SET, Value, format_value
from leitai_core.digests import digest_of
from leitai_core.rejection import reject_bot

MAX_PARAMETERS = 100
MAX_LENGTH = 200
"""Of one NAME=VALUE."""
_LAST_WORD = re.compile(r"""\s(\w[\w.]*)=(?:"([^"]*)"|'([^']*)'|(\S*))\s*\Z""")
_LAST_QUOTED = re.compile(r"""\s(?:"(\w[\w. -]*=[^"]*)"|'(\w[\w. -]*=[^']*)')\s*\Z""")
"""A whole NAME=VALUE in quotes, as for a bridge's setting whose name has spaces."""
_IMPORTS_SDK = re.compile(rb"(?:from|import) leitai\b")
_PROTOCOL = re.compile(r"[\w-]{2,}:")
"""As in stdio:COMMAND. One letter would be a Windows drive."""


def split_parameters(argument: str) -> tuple[str, dict[str, str]]:
    """Split a BOT argument into the bot and the values of its trailing NAME=VALUE words.

    The longest start that is an existing path is the bot, so a path may hold spaces and `=`.
    A command keeps all its words.
    """
    bot, words = argument, list[tuple[str, str]]()
    # os.path answers False where Path would raise, as for a name that is too long.
    while not os.path.exists(bot):  # noqa: PTH110
        if word := _LAST_QUOTED.search(bot):
            name, _, value = (word[1] or word[2]).partition("=")
        elif word := _LAST_WORD.search(bot):
            name, value = word[1], word[2] or word[3] or word[4] or ""
        elif _PROTOCOL.match(bot):
            return argument, {}
        else:
            break
        bot = bot[: word.start()].rstrip()
        words.insert(0, (name, value))
    names = [name for name, _ in words]
    if twice := [name for name in names if names.count(name) > 1]:
        raise reject_bot(f"{argument!r} sets {twice[0]} twice.", "Keep one.")
    return bot, dict(words)


def join_parameters(bot: str, values: Mapping[str, Value]) -> str:
    """Return the BOT argument that `split_parameters` splits into these."""
    return " ".join([bot, *(f"{name}={_quoted(format_value(it))}" for name, it in values.items())])


def command_words(values: Mapping[str, Value]) -> list[str]:
    """Return the words that set these values, sorted, so that order changes no metered time."""
    if len(values) > MAX_PARAMETERS:
        raise reject_bot(f"Over {MAX_PARAMETERS} parameters are set.", "Set fewer.")
    words = {name: f"{name}={format_value(values[name])}" for name in sorted(values)}
    for name, word in words.items():
        if not (name.isidentifier() and word.isprintable() and len(word) <= MAX_LENGTH):
            raise reject_bot(
                f"{word[:80]!a} cannot set a parameter.",
                f"Write a Python name and a value, in at most {MAX_LENGTH} printable characters.",
            )
    return [SET + word for word in words.values()]


def check_not_in_run(run: Sequence[str], read: Callable[[str], bytes]) -> None:
    """Refuse `run = "bot.py depth=3"` for an SDK bot, which would be run as a plain program.

    It is for a bot.toml with no `protocol`. `read` returns a file of the bot's, or b"".
    """
    words = [each for each in run[1:] if "=" in each]
    if words and run[0].lower().endswith(".py"):
        source = read(run[0])
        if _IMPORTS_SDK.search(source) and not source.startswith(b"#!"):
            raise reject_bot(
                f"`run` in bot.toml has {words[0][:80]}, which sets no parameter there.",
                "Leave only the file in `run`, and add a line such as parameters = { depth = 3 }.",
            )


def digest_with(digest: str, values: Mapping[str, str]) -> str:
    """Return the digest of a bot whose files have `digest`, when it plays with these values."""
    if not (digest and values):
        return digest
    return digest_of(msgspec.json.encode([digest, values], order="sorted"))


def digest_of_command(command: Sequence[str], folder: Path) -> str:
    """Return a digest of a command's words, in which a file's contents stand for its path."""
    program = command[0] if "/" in command[0] else shutil.which(command[0]) or command[0]
    return digest_of(b"\0".join(_identify(word, folder) for word in [program, *command[1:]]))


def _identify(word: str, folder: Path) -> bytes:
    with contextlib.suppress(OSError):
        if (folder / word).is_file():
            with (folder / word).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest().encode()
    return os.fsencode(word)


def _quoted(text: str) -> str:
    if not re.search(r"""\s|^["']""", text):
        return text
    return f'"{text}"' if "'" in text else f"'{text}'"
