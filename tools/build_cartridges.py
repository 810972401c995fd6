"""Builds each game's release into its `dist/`, or checks that `dist/` is what the source builds.

python -m tools.build_cartridges [--check] [FOLDER...]
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from leitai_common.errors import LeitaiError
from leitai_common.release import VIEWER
from tools.cartridge.component import build_component
from tools.cartridge.generated import regenerate
from tools.cartridge.release import differences, write_release
from tools.cartridge.source import BuildError, Source
from tools.cartridge.viewer import game_viewer, platform_files
from tools.toolchain import ROOT, ToolError


def build(folder: Path, *, check: bool) -> None:
    source = Source.read(folder)
    regenerate(source, check=check)
    wasm = build_component(source.folder / "engine")

    def write(built: Path) -> None:
        write_release(source, wasm, built)
        (built / VIEWER).write_bytes(game_viewer(source.folder, source.plugin.name, wasm))

    _update(source.folder / "dist", write, check=check)


def build_plain_viewer(*, check: bool) -> None:
    def write(built: Path) -> None:
        built.mkdir()
        for name, data in platform_files().items():
            (built / name).write_bytes(data)

    _update(ROOT / "viewer/dist", write, check=check)


def _update(dist: Path, write: Callable[[Path], None], *, check: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "dist"
        write(built)
        changes = differences(built, dist)
        if changes and check:
            raise BuildError(
                f"{dist} is not what its source builds. Run `python -m tools.build_cartridges` "
                "and commit the result.\n  " + "\n  ".join(changes)
            )
        if changes:
            if dist.exists():
                shutil.rmtree(dist)
            shutil.move(built, dist)
    print(f"{dist}: {'rebuilt' if changes else 'up to date'}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.build_cartridges", description="Build the games' releases."
    )
    parser.add_argument("folders", nargs="*", type=Path, help="default: all under cartridges/")
    parser.add_argument("--check", action="store_true", help="compare with dist/; leave it alone")
    chosen = parser.parse_args(arguments)
    every_game = sorted(path.parent for path in ROOT.glob("cartridges/*/plugin.toml"))
    try:
        if not chosen.folders:
            build_plain_viewer(check=chosen.check)
        for folder in chosen.folders or every_game:
            build(folder, check=chosen.check)
    except (BuildError, LeitaiError, ToolError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
