"""Assembles an outside engine's release, from its adapter's files and its answer to `describe`.

The release is an ordinary one, with bots, rules and a viewer. In place of an engine it has a file
that names the engine, so it can be signed and published, and yet gives no service code to run.
"""

import contextlib
import json
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.files import write_atomic
from leitai_core.game.boards import parse_board
from leitai_core.game.manifests import (
    NO_ENGINE,
    OUTSIDE_ABI,
    About,
    Cartridge,
    EngineIdentity,
    Limits,
    check_keys,
)
from leitai_core.game.release import CARTRIDGE, PLUGIN, REFERENCE, VIEWER, Release, files_in
from leitai_core.local import home
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.release_files import read_stored, store_release
from leitai_core.local.self_play import self_play
from leitai_core.outside.adapter import ENGINE_TOML, Adapter
from leitai_core.outside.engine import OutsideEngine, bad_description, describe, identity_of
from leitai_core.simulation.generic_bots import generic_bots

_IDENTITY = "engine.json"
_CODE = (".py", ".js", ".mjs", ".ts", ".jar", ".lua", ".exe", ".toml")
_REFERENCE_TICKS = 60
_REFERENCE_BOARDS = 3


def installed_release(adapter: Adapter, game: str) -> tuple[Path, Release]:
    """Return the folder and the release of one of an adapter's games, as it is installed now."""
    found = describe(adapter, game)
    identity = identity_of(adapter, found)
    try:
        manifest = msgspec.json.decode(found.manifest_json, type=dict[str, Any])
        _check_description(adapter, manifest, found.boards_json)
        release = _assemble(adapter, identity, manifest, found.boards_json)
    except ValueError as error:
        raise bad_description(adapter, f"{error}.") from None
    except LeitaiError as error:
        # The remedy for a cartridge is to build it again, and an adapter has no build.
        why = re.sub(r" (Mend it and r|R)ebuild .*", "", error.message)
        raise bad_description(adapter, why.replace(CARTRIDGE, "The manifest")) from None
    if REFERENCE in release.files:
        return stored_folder(release), release
    return _with_reference(adapter, identity, release)


def _with_reference(
    adapter: Adapter, identity: EngineIdentity, release: Release
) -> tuple[Path, Release]:
    """Add reference views to a release. They are kept until the adapter's code changes."""
    folder, stamp = _folder_of(release), _stamp(adapter)
    stored, stamp_file = read_stored(folder), folder / ".adapter"
    is_fresh = stamp_file.is_file() and stamp_file.read_bytes() == stamp
    is_whole = stored and stored.digests.items() > release.digests.items()
    if stored and is_whole and is_fresh:
        return folder, stored
    with contextlib.closing(OutsideEngine(adapter, identity)) as engine:
        cases = list(_reference_cases(engine, release))
    release = Release({**release.files, REFERENCE: msgspec.json.encode({"cases": cases})})
    store_release(release, folder)
    write_atomic(stamp_file, stamp)
    return folder, release


def _stamp(adapter: Adapter) -> bytes:
    """Cover only code, since an adapter may write files of its own on every run."""
    changes = [
        (name, path.stat().st_mtime_ns)
        for name, path in files_in(adapter.folder)
        if path.suffix in _CODE or path.stat().st_mode & stat.S_IXUSR
    ]
    return digest_of(repr(sorted(changes)).encode()).encode()


def _check_description(adapter: Adapter, manifest: dict[str, Any], boards: Sequence[str]) -> None:
    """Catch a typo, since readers of a release ignore unknown keys."""
    check_keys("manifest", manifest, [*Cartridge.__struct_fields__, "seat_options_schema"])
    check_keys("limits", manifest.get("limits", {}), Limits.__struct_fields__)
    about = {**adapter.settings.about, **manifest.get("about", {})}
    check_keys("about", about, [*About.__struct_fields__, "provenance", "story", "links"])
    if not boards:
        raise ValueError("It gives no board. Give one with an `id` and `players`")


def release_without_engine(adapter: Adapter | None, game: str) -> Release:
    """Return a release that can run a bot or show a replay, but play no match."""
    manifest = {
        "limits": {"max_turns": 1, "turn_ms": 1},
        "about": {"no_forward_model": "Its engine, which may have one, is not installed here."},
    }
    return _assemble(adapter, EngineIdentity(game, NO_ENGINE, deterministic=False), manifest, [])


def stored_folder(release: Release) -> Path:
    store_release(release, folder := _folder_of(release))
    return folder


def _folder_of(release: Release) -> Path:
    return home.folder() / "outside" / release.digest.removeprefix("sha256:")[:32]


def _assemble(
    adapter: Adapter | None,
    identity: EngineIdentity,
    manifest: Mapping[str, Any],
    boards: Sequence[str],
) -> Release:
    files = {VIEWER: (BUNDLED / "viewer/dist/plain.js").read_bytes(), _IDENTITY: identity.file}
    version = identity.digest.removeprefix("sha256:")[:8]
    cartridge = {**manifest, "game": identity.game, "version": version, "abi": 1, "maps": []}
    if adapter:
        files |= _copied(adapter)
        for key in ("about", "extras"):
            cartridge[key] = {**getattr(adapter.settings, key), **manifest.get(key, {})}
    for text in boards:
        board = parse_board(text, "a basic board")
        files[f"boards/{board.header.id}.json"] = board.json
        header = {k: v for k, v in msgspec.structs.asdict(board.header).items() if v is not None}
        cartridge["maps"].append({**header, "sha256": digest_of(board.json)})
    files |= generic_bots(cartridge)
    plugin = {"abi": OUTSIDE_ABI, "name": "leitai.outside", "version": version}
    files[PLUGIN] = json.dumps({**plugin, "component": _IDENTITY, "functions": []}).encode()
    files[CARTRIDGE] = json.dumps(cartridge, indent=2).encode()
    return Release(files)


def _copied(adapter: Adapter) -> dict[str, bytes]:
    files = {}
    if (viewer := adapter.folder / "dist" / VIEWER).is_file():
        files[VIEWER] = viewer.read_bytes()
    for to, name in adapter.settings.copy.items():
        if not (origin := adapter.folder / name).exists():
            message = f"There is no {origin}. Add it, or take it out of {ENGINE_TOML}'s copy."
            raise LeitaiError("BAD_ADAPTER", message)
        if origin.is_file():
            files[to] = origin.read_bytes()
        files |= {f"{to}/{inner}": path.read_bytes() for inner, path in files_in(origin)}
    return files


def _reference_cases(engine: OutsideEngine, release: Release) -> Iterator[dict[str, object]]:
    """Play a little on some boards, and keep each seat's first, longest and last view."""
    cartridge, dice = release.cartridge, Random(1)

    def play(view: Any, tick: int) -> Any:
        moves = view.get("legal") if cartridge.legal_moves and isinstance(view, dict) else None
        return dice.choice(moves) if moves else None

    turns = min(_REFERENCE_TICKS, cartridge.limits.max_turns)
    for header in cartridge.maps[:_REFERENCE_BOARDS]:
        board, seats = json.loads(release.board(header)), header.players
        ticks = list(self_play(engine.call, board, 1, turns, [play] * seats))
        for seat in range(seats):
            if seen := {n: it.views[seat] for n, it in enumerate(ticks) if seat in it.views}:
                longest = max((len(json.dumps(view)), tick) for tick, view in seen.items())[1]
                kept = sorted({min(seen), longest, max(seen)})
                views = [{"tick": tick, "view": seen[tick]} for tick in kept]
                name = f"{header.id}, seat {seat}"
                yield {
                    "name": name,
                    "board": header.id,
                    "seat": seat,
                    "players": seats,
                    "views": views,
                }
