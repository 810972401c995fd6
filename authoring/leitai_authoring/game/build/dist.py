"""Builds a source folder's `dist`, or checks that it is what the source builds."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from leitai_authoring.game.build.component import build_component
from leitai_authoring.game.build.generated import regenerate
from leitai_authoring.game.build.python_component import build_python_component
from leitai_authoring.game.build.release import differences, write_release
from leitai_authoring.game.build.signed import keep_signed
from leitai_authoring.game.build.source import BuildError, Source
from leitai_authoring.game.build.viewer import game_viewer
from leitai_core.game.release import VIEWER, Release


def build_dist(folder: Path, tell: Callable[[str], None], *, check: bool = False) -> bool:
    """Says whether `dist` has changed. If the build fails, it is as it was."""
    source = Source.read(folder)
    regenerate(source, check=check)
    engine = source.folder / "engine"
    tell("Building the engine")
    if (engine / "Cargo.toml").is_file():
        wasm = build_component(engine)
    elif (engine / "game.py").is_file():
        wasm = build_python_component(engine)
    else:
        raise BuildError(f"{engine} has neither Cargo.toml nor game.py. Put the rules in one.")

    def write(built: Path) -> None:
        tell("Making the manifests, boards and reference observations")
        write_release(source, wasm, built)
        tell("Building the viewer")
        (built / VIEWER).write_bytes(game_viewer(source.folder, source.plugin.name, wasm))
        release = Release.read(built)
        if not check:
            keep_signed(folder, release, tell)

    has_changed = update(source.folder / "dist", write, check=check)
    # Its time says that it is not older than the source.
    (source.folder / "dist").touch()
    return has_changed


def update(dist: Path, write: Callable[[Path], None], *, check: bool) -> bool:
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
