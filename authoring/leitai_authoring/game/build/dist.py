"""Builds a source folder's `dist`, or checks that it is what the source builds."""

import runpy
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from leitai_authoring.game.build.python_component import build_python_component
from leitai_authoring.game.build.release import differences, write_release
from leitai_authoring.game.build.rust_component import build_rust_component
from leitai_authoring.game.build.signed_backups import back_up_signed
from leitai_authoring.game.build.source import BuildError, Source
from leitai_authoring.game.build.viewer import game_viewer, recording_viewer
from leitai_core.archives import write_files
from leitai_core.game.release import VIEWER, Release


def build_dist(folder: Path, log: Callable[[str], None], *, check: bool = False) -> bool:
    """Build `folder`/dist, and return whether it changed. A failed build leaves it untouched."""
    source = Source.read(folder)
    _write_generated_sources(source, check=check)
    engine = source.folder / "engine"
    log("Building the engine")
    if (engine / "Cargo.toml").is_file():
        wasm = build_rust_component(engine)
    elif (engine / "game.py").is_file():
        wasm = build_python_component(engine)
    else:
        raise BuildError(f"{engine} has neither Cargo.toml nor game.py. Put the rules in one.")

    def write(built: Path) -> None:
        log("Making the manifests, boards and reference observations")
        write_release(source, wasm, built)
        log("Building the viewer")
        (built / VIEWER).write_bytes(game_viewer(source.folder, source.plugin.name, wasm))
        release = Release.read(built)
        if not check:
            back_up_signed(folder, release, log)

    has_changed = update(source.folder / "dist", write, check=check)
    # Its modification time shows that it is up to date with the source.
    (source.folder / "dist").touch()
    return has_changed


def build_viewer_only(folder: Path, *, check: bool = False) -> bool:
    """Build the `dist` of an outside engine's adapter, which holds only its viewer."""
    files = {VIEWER: recording_viewer(folder.resolve())}
    return update(folder / "dist", lambda built: write_files(files, built), check=check)


def update(dist: Path, write: Callable[[Path], None], *, check: bool) -> bool:
    """Replace `dist` with what `write` makes, and return whether they differed.

    With `check`, a difference is an error and nothing is replaced.
    """
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "dist"
        write(built)
        changes = differences(built, dist)
        if changes and check:
            raise BuildError(
                "\n  ".join([f"{dist} is not what its source builds:", *changes]) + "\nBuild it."
            )
        if changes:
            shutil.rmtree(dist, ignore_errors=True)
            shutil.move(built, dist, shutil.copyfile)
    return bool(changes)


def _write_generated_sources(source: Source, *, check: bool) -> None:
    """Update the source files that the game's own script generates."""
    if source.recipe.generator is None:
        return
    script = runpy.run_path(str(source.folder / source.recipe.generator))
    for name, text in script["generated_files"]().items():
        path, data = source.folder / name, text.encode()
        if path.is_file() and path.read_bytes() == data:
            continue
        if check:
            raise BuildError(
                f"{path} is not what {source.recipe.generator} writes. Build the release."
            )
        path.write_bytes(data)
