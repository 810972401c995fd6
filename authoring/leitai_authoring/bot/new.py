"""Writes a starter bot: a language's project, its SDK, and the game's own starter code."""

import shutil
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


def write_bot(game: Game, language: str, folder: Path) -> Path:
    """Write a starter bot into `folder`, and return the file that its author should edit."""
    check_empty(folder)
    shutil.copytree(
        BUNDLED / "sdk/starters" / language, folder, ignore=_NOT_COPIED, dirs_exist_ok=True
    )
    source = folder / _SOURCES[language]
    # Python's SDK is the one that this command is installed with.
    if language != "python":
        shutil.copytree(BUNDLED / "sdk" / language, folder / "leitai", ignore=_NOT_COPIED)
    extras = game.release.cartridge.extras
    if starter := extras.starters.get(language):
        source.write_bytes(game.release.files[starter])
    if extras.rules:
        (folder / "rules.md").write_bytes(game.release.files[extras.rules])
    return source


def check_empty(folder: Path) -> None:
    """Refuse a folder that has files in it. Hidden ones are allowed, as in a new repository."""
    if folder.exists() and not all(path.name.startswith(".") for path in folder.iterdir()):
        raise LeitaiError("FILE_EXISTS", f"{folder} is not empty. Name a new or empty folder.")
