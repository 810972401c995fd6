"""Finds the modules beside a lone Python script that it imports, directly or not."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from leitai_authoring.bot.packing import too_large
from leitai_core.archives import BOT_MAX_BYTES, BOT_MAX_FILES, is_junk

# Not `ast`, since the script is for a later Python than may be running here.
_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w.,\t ]+))"
)


def with_imported_modules(script: Path) -> dict[str, bytes]:
    """Return the script and those modules and packages, by their paths from its folder."""
    folder, waiting = script.parent, [script]
    files: dict[str, bytes] = {}
    seen, size = set[str](), 0
    while waiting:
        path = waiting.pop()
        size += path.stat().st_size
        if size > BOT_MAX_BYTES or len(files) == BOT_MAX_FILES:
            raise too_large(script)
        data = files[path.relative_to(folder).as_posix()] = path.read_bytes()
        names = {*_imported_names(data)} - seen if path.suffix.lower() == ".py" else set()
        seen |= names
        waiting += [each for name in names for each in _files_of(folder, name) if each != script]
    return files


def _imported_names(source: bytes) -> Iterator[str]:
    for found in _IMPORT.finditer(source.decode("utf-8-sig", "replace")):
        names = re.findall(r"(?:^|,)\s*(\w+)", found[1] or found[2])
        # The SDK and the game's helper are never taken from beside a bot.
        yield from (name for name in names if not name.startswith("leitai"))


def _files_of(folder: Path, name: str) -> list[Path]:
    package: list[Path] = []
    if (folder / name / "__init__.py").is_file():
        package = [*(folder / name).rglob("*")]
    # Python takes a folder with no __init__.py only if nothing else has that name.
    elif name not in sys.stdlib_module_names:
        package = [*(folder / name).rglob("*.py")]
    paths = [folder / f"{name}.py", *package]
    return [
        path
        for path in paths
        if path.is_file() and not is_junk(PurePosixPath(path.relative_to(folder)))
    ]
