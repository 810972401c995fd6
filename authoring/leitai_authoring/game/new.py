"""Writes the source of a small, working game from the templates."""

import re
import shutil
from pathlib import Path

from leitai_authoring.bot.new import check_empty
from leitai_core.errors import LeitaiError
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.catalogue import game_names

_PLACEHOLDER = b"mygame"
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "target", ".*")


def write_game(folder: Path, language: str) -> str:
    """Write the template game into `folder`, and return its name, which is the folder's."""
    name = folder.resolve().name.lower()
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
        raise LeitaiError(
            "BAD_NAME", f"{name!r} cannot name a game. Use a letter, then letters, digits, - or _."
        )
    if name in game_names():
        raise LeitaiError("BAD_NAME", f"There already is a game named {name}. Choose another.")
    check_empty(folder)
    cartridges, module_prefix = BUNDLED / "cartridges", f"{name}_".replace("-", "_").encode()
    for part in ("common", language):
        for path in (cartridges / "templates" / part).rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                to = folder / path.relative_to(cartridges / "templates" / part)
                to.parent.mkdir(parents=True, exist_ok=True)
                text = path.read_bytes().replace(_PLACEHOLDER + b"_", module_prefix)
                to.write_bytes(text.replace(_PLACEHOLDER, name.encode()))
    if language == "rust":
        shutil.copytree(cartridges / "kit", folder / "kit", ignore=_NOT_COPIED)
        for file in ("Cargo.lock", "rustfmt.toml"):
            shutil.copyfile(cartridges / file, folder / file)
    return name
