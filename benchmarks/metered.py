"""Measures what the metered clock costs each language, and how fast it plays short games.

python -m benchmarks.metered [--games N] [--repeats N]

It needs Go, a C++ compiler, and clang for WebAssembly: see docs/bot-authors/languages.md.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.command import leitai
from benchmarks.compare import timed_comparison

_SOURCES = Path(__file__).parent / "bots" / "search"
_LANGUAGES = {
    # The source, the starter's file that it replaces, and the searches of each tick.
    "cpp": ("search.cpp", "bot.cpp", 1000),
    "go": ("search.go", "bot.go", 1000),
    "python": ("search.py", "bot.py", 40),
}
_MATCH = ["--seed=1", "--max-turns=20", "--turn-ms=60000", "--board=basic-tiny-2p"]
_SHORT_GAMES = ["ants", "random", "idle", "--board=basic-tiny-2p", "--max-turns=10"]


class _Work(NamedTuple):
    cpu_ms: float
    recorded_ms: float
    checksums: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="in each metered comparison")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median is shown")
    args = parser.parse_args()

    print("CPU time of a breadth-first search, less that of the same bot with nothing to do.\n")
    print("| language | native | metered | ratio | CPU time for each metered millisecond |")
    print("| --- | --- | --- | --- | --- |")
    for language in _LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {language} | {_language_cost(language, Path(folder), args.repeats)} |")

    print(f"\n`compare {' '.join(_SHORT_GAMES)}` on two cores, start-up included.\n")
    print("| clock | games | games a second | CPU seconds a game |")
    print("| --- | --- | --- | --- |")
    cores = sorted(os.sched_getaffinity(0))[:2]
    clocks = [("wall", [], args.games // 10 * 2), ("metered", ["--metered"], args.games)]
    for clock, flags, games in clocks:
        runs = [timed_comparison(_SHORT_GAMES + flags, games, cores) for _ in range(args.repeats)]
        seconds, cpu_seconds = map(statistics.median, zip(*runs, strict=True))
        print(f"| {clock} | {games:,} | {1 / seconds:.1f} | {cpu_seconds:.3f} |", flush=True)


def _language_cost(language: str, folder: Path, repeats: int) -> str:
    source, replaced, searches = _LANGUAGES[language]
    native, metered = folder / "native", folder / "metered"
    for bot, flags in [(native, []), (metered, ["--metered"])]:
        leitai("new", "bot", "ants", str(bot), f"--language={language}", *flags)
        shutil.copy(_SOURCES / source, bot / replaced)
    rounds = [
        (_work(native, searches), _work(metered, searches, "--metered")) for _ in range(repeats)
    ]
    if len({each.checksums for pair in rounds for each in pair}) != 1:
        raise SystemExit(f"The native and the metered {language} bots did different work.")
    native_ms, cpu_ms = (statistics.median(pair[n].cpu_ms for pair in rounds) for n in (0, 1))
    metered_ms = rounds[0][1].recorded_ms
    ratios = f"{cpu_ms / native_ms:.2f}× | {cpu_ms / metered_ms:.2f} ms"
    return f"{native_ms:,.0f} ms | {cpu_ms:,.0f} ms | {ratios}"


def _work(bot: Path, searches: int, *flags: str) -> _Work:
    """Return what the searches add to a match."""
    busy, idle = (_play(bot, count, flags) for count in (searches, 0))
    return _Work(busy.cpu_ms - idle.cpu_ms, busy.recorded_ms - idle.recorded_ms, busy.checksums)


def _play(bot: Path, searches: int, flags: tuple[str, ...]) -> _Work:
    toml, replay_file = bot / "bot.toml", bot.with_suffix(".json")
    original = toml.read_text()
    config = tomllib.loads(original)
    config["run"] += f" {searches}"
    config["protocol"] = "python" if ".py" in config["run"] else "stdio"
    toml.write_text("".join(f'{key} = "{value}"\n' for key, value in config.items()))
    leitai("play", "ants", str(bot), "idle", f"--replay={replay_file}", *_MATCH, *flags)
    toml.write_text(original)
    replay = json.loads(replay_file.read_bytes())
    private, time_us = replay["private"][0], sum(tick[0]["time_us"] for tick in replay["ticks"])
    return _Work(private["cpu_ms"], time_us / 1000, json.dumps(private["notes"]))


if __name__ == "__main__":
    main()
