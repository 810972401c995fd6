"""Splits, quotes and resolves commands. A bot's command, written for Linux, runs on any system."""

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

if sys.platform == "win32":
    VENV_PROGRAMS = "Scripts"
    """The folder of a virtual environment that holds its Python."""
    RUNS_SCRIPTS_ITSELF = False
    """Whether the system reads a script's #! line, and so is strict about it."""

    def split(command: str) -> list[str]:
        """Split by POSIX rules, but keep any backslash that is not before a quote or a space."""
        kept = re.sub(r"""\\(?![ "'])""", "\0", command)
        return [word.replace("\0", "\\") for word in shlex.split(kept)]

    def join(words: Sequence[str]) -> str:
        """Return a command line that the user can paste into their shell."""
        return " ".join(it if re.fullmatch(r"[\w./\\:=+-]+", it) else f'"{it}"' for it in words)

    def resolve(command: Sequence[str], folder: Path, path: str | None = None) -> list[str]:
        """Return what to start in `folder`, given the PATH, or raise `FileNotFoundError`."""
        return resolve_for_windows(command, folder, path)

else:
    VENV_PROGRAMS = "bin"
    RUNS_SCRIPTS_ITSELF = True
    split, join = shlex.split, shlex.join

    def resolve(command: Sequence[str], folder: Path, path: str | None = None) -> list[str]:
        name = command[0]
        if shutil.which(folder.resolve() / name if "/" in name else name, path=path) is None:
            raise _not_found(name)
        return list(command)


_SUFFIXES = (".exe", ".com", ".cmd", ".bat")
_OTHER_NAMES = {"python3": "python", "make": "mingw32-make"}
_CLASS_PATH_FLAGS = {"-cp", "-classpath", "--class-path", "-sourcepath", "--source-path"}
_COLON_BETWEEN_PATHS = re.compile(r"(?<!^[A-Za-z])(?<![:;][A-Za-z]):|:(?![\\/])")
_SHEBANG = re.compile(r"#!\s*(?:\S*/env\s+(?:-S\s+)?)?(?:\S*/)?(\S.*)")


def resolve_for_windows(command: Sequence[str], folder: Path, path: str | None) -> list[str]:
    """Do what Unix would with a command, since Windows does not.

    It would look in Leitai's own folder and PATH, find no `.cmd` file, and read no #! line.
    """
    name, *arguments = command
    if "/" in name or "\\" in name:
        file = Path(os.path.normpath(folder.absolute() / name))
        program = _with_suffix(file) or (file if file.is_file() else None)
        if program == file and (interpreter := _interpreter(file)):
            return resolve_for_windows([*interpreter, file.as_posix(), *arguments], folder, path)
    else:
        program = _on_path(name, path)
    if program is None:
        raise _not_found(name)
    if program.stem.lower() in ("java", "javac"):
        arguments = [
            _COLON_BETWEEN_PATHS.sub(";", word) if flag in _CLASS_PATH_FLAGS else word
            for flag, word in zip(command, arguments, strict=False)
        ]
    return [str(program), *arguments]


def _on_path(name: str, path: str | None) -> Path | None:
    folders = [
        Path(it.strip('"')) for it in os.get_exec_path({"PATH": path} if path else None) if it
    ]
    if is_python := name in ("python", "python3"):
        # The Pythons in this folder may only open the Microsoft Store.
        folders = [it for it in folders if it.name != "WindowsApps"]
    files = (it / each for it in folders for each in (name, _OTHER_NAMES.get(name, name)))
    own_python = Path(sys.executable) if is_python else None
    return next(filter(None, map(_with_suffix, files)), own_python)


def _with_suffix(file: Path) -> Path | None:
    suffixes = ("",) if file.suffix.lower() in _SUFFIXES else _SUFFIXES
    names = (f"{file}{suffix}" for suffix in suffixes)
    return next(map(Path, filter(os.path.isfile, names)), None)


def _interpreter(script: Path) -> list[str]:
    """Return the program that a script needs, without the Unix folder that its #! line gives."""
    with script.open("rb") as file:
        first = file.readline(1000).decode("utf-8-sig", "replace")
    if found := _SHEBANG.match(first):
        return found[1].split()
    return {".py": ["python"], ".sh": ["sh"]}.get(script.suffix.lower(), [])


def _not_found(name: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
