"""Builds each game's release into its `dist/`, or checks that `dist/` is what the source builds.

python -m tools.build_cartridges [--check] [FOLDER...]
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from leitai_common.errors import LeitaiError
from tools.cartridge.component import build_component
from tools.cartridge.generated import regenerate
from tools.cartridge.release import differences, write_release
from tools.cartridge.source import BuildError, Source
from tools.toolchain import ROOT, ToolError


def build(folder: Path, *, check: bool) -> None:
    source = Source.read(folder)
    regenerate(source, check=check)
    dist = source.folder / "dist"
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "dist"
        write_release(source, build_component(source.folder / "engine"), built)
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
        for folder in chosen.folders or every_game:
            build(folder, check=chosen.check)
    except (BuildError, LeitaiError, ToolError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
