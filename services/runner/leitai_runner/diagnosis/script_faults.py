"""Finds why a bot's scripts cannot run: Windows line ends, a byte order mark, and the like.

It never changes them. Uploads need none of this, as `uploads/source.py` repairs a copy.
"""

import codecs
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from leitai_core.system.commands import RUNS_SCRIPTS_ITSELF

_MAX_BYTES = 64 << 10
_MAX_SCRIPTS = 50
_WORD = re.compile(r"[\w./+@-]+")
_SHEBANG = re.compile(rb"#![ \t]*([^ \t\n]+)")
_SHELLS = re.compile(rb"#![^\n]*\b(ba|da|k|z)?sh\b")
_SCRIPTS_OF = {"make": ("GNUmakefile", "makefile", "Makefile"), "npm": ("package.json",)}
_CANNOT_RUN_CODES = (2, 126, 127)
"""The exit codes with which a shell or make says that it could not run or read something."""


def why_it_cannot_start(command: Sequence[str], folder: Path) -> str | None:
    """Return the cause and remedy, if the command's first word is a file that is sure to fail."""
    path = folder / command[0]
    if not RUNS_SCRIPTS_ITSELF or "/" not in command[0] or not os.path.isfile(path):  # noqa: PTH113
        return None
    head = _head(path)
    interpreter = _interpreter(head)
    # `env` is given the rest of the line, and so looks for a name that ends in a carriage return.
    has_crlf_shebang = re.match(rb"#![ \t]*\S*/env[ \t]+\w\S*\r\n", head)
    if (
        has_crlf_shebang
        or not os.access(path, os.X_OK)
        or (interpreter and not _is_executable(interpreter, folder))
    ):
        return _explain(_scripts(command, folder), folder, executed={os.path.relpath(path, folder)})
    return None


def why_it_failed(command: Sequence[str], folder: Path, code: int, output: str) -> str | None:
    """Return the cause and remedy, if a faulty script would explain the exit code and output."""
    if not RUNS_SCRIPTS_ITSELF:
        return None
    scripts = _scripts(command, folder)
    if code not in _CANNOT_RUN_CODES:
        # `python3 play.py` runs whatever its first line is, but a shell reads every line end.
        scripts = {name: head for name, head in scripts.items() if _is_for_a_shell(name, head)}
    denied = [line for line in output.splitlines() if "Permission denied" in line]
    return _explain(scripts, folder, {it for it in scripts if any(it in line for line in denied)})


def _explain(scripts: dict[str, bytes], folder: Path, executed: set[str]) -> str | None:
    """Describe every fault in `scripts`. Those in `executed` also need the execute permission."""
    faults = []
    texts = {name: head for name, head in scripts.items() if _is_script(name, head)}
    if names := [name for name, head in texts.items() if b"\r\n" in head]:
        faults.append(
            f"There are Windows line ends (CRLF) in {', '.join(names)}. Save with LF line ends, "
            f"or run: perl -pi -e 's/\\r$//' {_paths(names, folder)}"
        )
    if names := [name for name, head in texts.items() if head.startswith(codecs.BOM_UTF8)]:
        faults.append(
            f"There is a byte order mark (BOM) at the start of {', '.join(names)}. Save as UTF-8 "
            "without one."
        )
    if names := [name for name in sorted(executed) if not os.access(folder / name, os.X_OK)]:
        faults.append(
            f"There is no permission to execute {', '.join(names)}. "
            f"Run: chmod +x {_paths(names, folder)}"
        )
    for name, head in texts.items():
        interpreter = _interpreter(head.removeprefix(codecs.BOM_UTF8).replace(b"\r", b""))
        if interpreter and not _is_executable(interpreter, folder):
            faults.append(
                f"The #! line of {name} names {interpreter}, which is not on this computer. "
                "Install it, or change that line."
            )
    return " Also: ".join(faults) or None


def _scripts(command: Sequence[str], folder: Path) -> dict[str, bytes]:
    """Return the start of each file that the command names, or that its shell scripts name."""
    found: dict[str, bytes] = {}
    words = [*command, *_WORD.findall(" ".join(command))]
    while words and len(found) < _MAX_SCRIPTS:
        word = words.pop(0)
        words += _SCRIPTS_OF.get(word, ())
        name = os.path.relpath(folder / word, folder)
        if name not in found and os.path.isfile(folder / word):  # noqa: PTH113
            found[name] = head = _head(folder / word)
            if _is_for_a_shell(name, head) or name == "package.json":
                # Without the slash, so that "$(dirname "$0")/play.py" is found too.
                words += [it.lstrip("/") for it in _WORD.findall(head.decode(errors="replace"))]
    return found


def _paths(names: list[str], folder: Path) -> str:
    """Quote the files' paths, relative to the user's working folder."""
    return shlex.join(os.path.relpath(folder / name) for name in names)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MAX_BYTES)
    except OSError:
        return b""


def _is_script(name: str, head: bytes) -> bool:
    has_shebang = head.removeprefix(codecs.BOM_UTF8).startswith(b"#!")
    return b"\0" not in head and (has_shebang or _is_for_a_shell(name, head))


def _is_for_a_shell(name: str, head: bytes) -> bool:
    has_shell_name = name.lower().endswith((".sh", "makefile"))
    return has_shell_name or bool(_SHELLS.match(head.removeprefix(codecs.BOM_UTF8)))


def _interpreter(head: bytes) -> str | None:
    found = _SHEBANG.match(head)
    return os.fsdecode(found[1]) if found and b"\0" not in found[1] else None


def _is_executable(interpreter: str, folder: Path) -> bool:
    return shutil.which(folder.resolve() / interpreter) is not None
