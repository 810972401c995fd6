"""Writes a starter bot: a language's project, its SDK, and the game's own starter code."""

import shutil
from functools import partial
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.catalogue import Game

_NOT_COPIED = shutil.ignore_patterns(
    "__pycache__", "node_modules", "target", "Cargo.lock", "*.class"
)
_SOURCES = {
    "python": "bot.py",
    "node": "bot.js",
    "go": "bot.go",
    "cpp": "bot.cpp",
    "rust": "src/main.rs",
    "java": "MyBot.java",
}
"""For each language, the file that a game's own starter replaces."""
_METERED = BUNDLED / "sdk/starters/metered"
"""For each language that compiles to WebAssembly, the project files that differ."""
_BUILT_WITH_CLANG = ("cpp", "node")


def write_bot(game: Game, language: str, folder: Path, *, metered: bool = False) -> Path:
    """Write a starter bot into `folder`, and return the file that its author should edit."""
    if metered and language != "python" and not (_METERED / language).is_dir():
        raise LeitaiError(
            "BAD_FLAGS",
            f"There is no metered starter for {language}, since its tools do not build a WASI "
            "module. Choose python, node, go, cpp or rust, or leave out --metered.",
        )
    check_empty(folder)
    gitignore = folder / ".gitignore"
    own_rules = gitignore.read_bytes() if gitignore.is_file() else b""
    _copy_project(language, folder, metered)
    if own_rules and (rules := gitignore.read_bytes()) != own_rules:
        gitignore.write_bytes(own_rules.rstrip(b"\n") + b"\n" + rules)
    source = folder / _SOURCES[language]
    extras = game.release.cartridge.extras
    if starter := extras.starters.get(language):
        source.write_bytes(game.release.files[starter])
    if extras.rules:
        (folder / "rules.md").write_bytes(game.release.files[extras.rules])
    return source


def _copy_project(language: str, folder: Path, metered: bool) -> None:
    copy = partial(shutil.copytree, ignore=_NOT_COPIED, dirs_exist_ok=True)
    copy(BUNDLED / "sdk/starters" / language, folder)
    # Python's SDK is the one that this command is installed with, and it serves both clocks.
    if language == "python":
        return
    copy(BUNDLED / "sdk" / language, folder / "leitai")
    if metered:
        copy(_METERED / language, folder)
        if language in _BUILT_WITH_CLANG:
            shutil.copy(_METERED / "wasi-clang.sh", folder)


def check_empty(folder: Path) -> None:
    """Refuse a folder that has files in it. Hidden ones are allowed, as in a new repository."""
    if folder.exists() and not all(path.name.startswith(".") for path in folder.iterdir()):
        raise LeitaiError("FILE_EXISTS", f"{folder} is not empty. Name a new or empty folder.")
