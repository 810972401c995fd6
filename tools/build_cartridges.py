"""Builds each game's release into its `dist/`, or checks that `dist/` is what the source builds.

python -m tools.build_cartridges [--check | --release] [FOLDER...]
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from leitai_authoring.game.build.dist import build_dist, build_viewer_only, update
from leitai_authoring.game.build.viewer import platform_files
from leitai_core.archives import write_files
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.released_engines import RELEASED, engine_folder, for_replays
from leitai_core.outside.adapter import is_adapter
from tools.toolchain import ROOT


def keep_released(folder: Path, *, check: bool, release: bool) -> None:
    """A released engine's copy gets its latest viewer. A new one is added only when asked."""
    built = Release.read(folder / "dist")
    place, files = engine_folder(built.engine_digest, folder / RELEASED), for_replays(built).files
    if release or place.is_dir():
        update(place, lambda to: write_files(files, to), check=check)
        return
    advice = f"{folder} has a new engine. Once it is final, build with --release."
    if check:
        raise LeitaiError("NOT_RELEASED", advice)
    print(advice)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.build_cartridges", description="Build the games' releases."
    )
    parser.add_argument("folders", nargs="*", type=Path, help="default: all games and adapters")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="compare with dist/; leave it alone")
    mode.add_argument("--release", action="store_true", help="add a new engine to released/")
    chosen = parser.parse_args(arguments)
    every_game = sorted(path.parent for path in ROOT.glob("cartridges/*/plugin.toml"))
    every_game += sorted(path.parent.parent for path in ROOT.glob("engines/*/viz/painter.*"))
    try:
        if not chosen.folders:
            plain = platform_files()
            update(ROOT / "viewer/dist", lambda to: write_files(plain, to), check=chosen.check)
        for folder in chosen.folders or every_game:
            if is_adapter(folder):
                changed = build_viewer_only(folder, check=chosen.check)
            else:
                changed = build_dist(folder, lambda step: None, check=chosen.check)
                keep_released(folder, check=chosen.check, release=chosen.release)
            print(f"{folder}: {'rebuilt' if changed else 'up to date'}")
    except LeitaiError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
