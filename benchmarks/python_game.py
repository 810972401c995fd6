"""What a game costs in Python, beside one in Rust. Give the folders of two built games.

python -m benchmarks.python_game RUST_GAME PYTHON_GAME
"""

import argparse
import json
import time
from pathlib import Path
from statistics import median

from leitai_core.game.release import Release
from leitai_core.wasm.component import Compiler


def measure(folder: Path) -> str:
    release, began = Release.read(folder / "dist"), time.perf_counter()
    component = Compiler().compile(release.wasm)
    compiling, name = time.perf_counter() - began, release.plugin.name
    start = {"seeds": [1], "map": json.loads(release.board(release.cartridge.maps[0]))}
    wave = json.loads(component.call(f"{name}.worldgen", json.dumps(start).encode()))
    step, times = json.dumps({"wave_state": wave["wave_state"], "actions": []}).encode(), []
    for _ in range(200):
        began = time.perf_counter()
        component.call(f"{name}.step", step)
        times.append(time.perf_counter() - began)
    return f"| {folder.name} | {compiling:.1f} | {median(times) * 1000:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs=2, type=Path)
    games = parser.parse_args().games
    print("| game | compiling, once, s | a step, ms |\n| --- | --- | --- |")
    print(*map(measure, games), sep="\n")


if __name__ == "__main__":
    main()
