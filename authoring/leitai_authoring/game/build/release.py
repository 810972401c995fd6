"""Writes the files of a release folder, and compares two such folders."""

import json
import shutil
from pathlib import Path
from typing import Any

import msgspec

from leitai_authoring.game.build.boards import basic_boards, season_boards
from leitai_authoring.game.build.forward_model import add_forward_model
from leitai_authoring.game.build.reference import default_cases, scripted_cases
from leitai_authoring.game.build.source import BuildError, Source
from leitai_core.digests import digest_of
from leitai_core.files import write_atomic
from leitai_core.game.manifests import Cartridge, Plugin, parse_manifest
from leitai_core.game.release import CARTRIDGE, PLUGIN, REFERENCE, SIGNATURES
from leitai_core.local.engines import load_engine

_ABI = 1
_BOARD_HEADER = ("id", "rows", "cols", "players")
_CACHE = "__pycache__"


def write_release(source: Source, wasm: bytes, release: Path) -> None:
    """Fill the empty folder `release`."""
    plugin_json = _indented_json(source.plugin_document)
    engine = load_engine(parse_manifest(Plugin, plugin_json), wasm)
    write_atomic(release / source.plugin.component, wasm)
    write_atomic(release / PLUGIN, plugin_json)
    for to, origin in source.recipe.copy.items():
        if not (release / to).resolve().is_relative_to(release.resolve()):
            raise BuildError(f"cartridge.toml copies to {to}. Name a path inside the release.")
        _copy(source.folder / origin, release / to)

    boards = basic_boards(source, release, engine)
    cartridge = {
        "game": source.plugin.name.rpartition(".")[2],
        "version": source.plugin.version,
        "abi": _ABI,
        **engine.call("describe"),
        **({"policy": source.recipe.policy} if source.recipe.policy else {}),
        "maps": _write_boards(boards, release / "boards"),
        "about": source.recipe.about,
        "extras": source.recipe.extras,
    }
    if "forward_model" in cartridge:
        add_forward_model(cartridge, source, release)
    parsed = parse_manifest(Cartridge, _compact_json(cartridge))
    if more := season_boards(source, release, engine, parsed):
        cartridge["season_maps"] = _write_boards(more, release / "season-boards")
    write_atomic(release / CARTRIDGE, _indented_json(cartridge))

    if reference := source.recipe.reference:
        cases = scripted_cases(reference, source.folder, boards, engine)
    else:
        cases = default_cases(release, parsed, boards, engine)
    write_atomic(release / REFERENCE, _compact_json({"cases": cases}))


def _write_boards(boards: dict[str, dict[str, Any]], folder: Path) -> list[dict[str, Any]]:
    """Write each board to `folder`, and return their entries for the manifest."""
    headers = []
    for name, board in boards.items():
        file = _compact_json(board)
        write_atomic(folder / f"{name}.json", file)
        header = {key: board[key] for key in _BOARD_HEADER if key in board}
        headers.append({**header, "sha256": digest_of(file)})
    return headers


def differences(built: Path, kept: Path) -> list[str]:
    """Describe each file that is missing, extra or different in `kept`, compared with `built`."""
    wanted, found = _files(built), _files(kept)
    found.pop(Path(SIGNATURES), None)
    lines = [f"missing: {name}" for name in wanted.keys() - found.keys()]
    lines += [f"extra: {name}" for name in found.keys() - wanted.keys()]
    lines += [f"differs: {name}" for name in wanted.keys() & found if wanted[name] != found[name]]
    return sorted(lines)


def _files(folder: Path) -> dict[Path, bytes]:
    """Read a folder, except Python's caches: importing from a release writes those."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path: (folder / path).read_bytes() for path in paths if _CACHE not in path.parts}


def _copy(origin: Path, to: Path) -> None:
    if origin.is_dir():
        shutil.copytree(origin, to, ignore=shutil.ignore_patterns(_CACHE, ".*"), dirs_exist_ok=True)
    elif origin.is_file():
        write_atomic(to, origin.read_bytes())
    else:
        raise BuildError(f"There is no {origin}. Add it, or take it out of cartridge.toml's copy.")


def _indented_json(document: Any) -> bytes:
    return json.dumps(msgspec.to_builtins(document), indent=2, ensure_ascii=False).encode() + b"\n"


def _compact_json(document: Any) -> bytes:
    return json.dumps(msgspec.to_builtins(document), separators=(",", ":")).encode() + b"\n"
