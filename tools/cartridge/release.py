"""Lays out a release folder, and compares two."""

import json
import shutil
from pathlib import Path
from typing import Any

from leitai_common.digests import digest_of
from tools.cartridge.boards import basic_boards
from tools.cartridge.engine import Engine
from tools.cartridge.reference import reference_observations
from tools.cartridge.source import BuildError, Source

_ABI = 1
_BOARD_HEADER = ("id", "rows", "cols", "players")
_CACHE = "__pycache__"


def write_release(source: Source, wasm: bytes, release: Path) -> None:
    """Fill the empty folder `release`."""
    engine = Engine(source.plugin.name, wasm)
    _write(release / source.plugin.component, wasm)
    _write(release / "plugin.json", _readable(source.plugin_document))
    for to, origin in source.recipe.copy.items():
        _copy(source.folder / origin, release / to)

    boards = basic_boards(source.recipe, release, engine)
    headers = []
    for name, board in boards.items():
        file = _compact(board)
        _write(release / "boards" / f"{name}.json", file)
        header = {key: board[key] for key in _BOARD_HEADER if key in board}
        headers.append({**header, "sha256": digest_of(file)})

    if reference := source.recipe.reference:
        observations = reference_observations(reference, source.folder, boards, engine)
        _write(release / "reference" / "observations.json", _compact(observations))

    cartridge = {
        "game": source.plugin.name.rpartition(".")[2],
        "version": source.plugin.version,
        "abi": _ABI,
        **engine.call("describe"),
        "maps": headers,
        "about": source.recipe.about,
        "extras": source.recipe.extras,
    }
    _write(release / "cartridge.json", _readable(cartridge))


def differences(built: Path, kept: Path) -> list[str]:
    """A line for each file of `kept` that is not, byte for byte, as in `built`."""
    wanted, found = _files(built), _files(kept)
    lines = [f"missing: {name}" for name in wanted.keys() - found.keys()]
    lines += [f"extra: {name}" for name in found.keys() - wanted.keys()]
    lines += [f"differs: {name}" for name in wanted.keys() & found if wanted[name] != found[name]]
    return sorted(lines)


def _files(folder: Path) -> dict[Path, bytes]:
    """Python's caches are left out: importing from a release writes them, and git ignores them."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path: (folder / path).read_bytes() for path in paths if _CACHE not in path.parts}


def _copy(origin: Path, to: Path) -> None:
    if origin.is_dir():
        shutil.copytree(origin, to, ignore=shutil.ignore_patterns(_CACHE, ".*"), dirs_exist_ok=True)
    elif origin.is_file():
        _write(to, origin.read_bytes())
    else:
        raise BuildError(f"There is no {origin}. Add it, or take it out of cartridge.toml's copy.")


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _readable(document: Any) -> bytes:
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"


def _compact(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"
