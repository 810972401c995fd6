"""How strong 0 A.D.'s built-in bot is, and how much stronger the whole map makes it.

python -m benchmarks.zeroad_bots [RIVAL...] [--pairs N] [--seed N] [--jobs N] [--out DIR]

The rivals are `normal`, which plays under fog, `starter` and `random`. Each row is a run of
`leitai compare`. A pair is two games on one map, with the spawns swapped. All rows have the same
maps. It needs the game, and a game takes about a minute of CPU time.
"""

import argparse
import contextlib
import json
import tempfile
import time
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.command import leitai
from leitai_cli.series.records import GameRecord
from leitai_core.rating.sprt import MAX_ELO

_RIVALS = {
    "normal": "normal",
    "starter": str(Path(__file__).parents[1] / "engines/0ad/starters/bot.py"),
    "random": "random",
}
_MAX_TURNS = 6000
_NO_STRIKES = "--turn-ms=60000", "--startup-ms=60000"


def _elo(value: float) -> str:
    return f"{value:+.0f}" if abs(value) < MAX_ELO else "+∞" if value > 0 else "-∞"


def print_row(rival: str, flags: list[str], out: Path, *, fog: bool) -> None:
    folder = out / f"{'fog' if fog else 'whole-map'}-{rival}"
    is_timed, began = not folder.exists(), time.monotonic()
    option = f"--seat-option=0:fog={json.dumps(fog)}"
    bots = "normal", _RIVALS[rival]
    report = json.loads(leitai("compare", "0ad", *bots, option, f"--out={folder}", *flags))
    seconds = time.monotonic() - began
    if failures := {key: n for bot in ("new", "old") for key, n in report[bot].items() if n}:
        print(f"The next row is not sound, since its bots failed: {failures}")
    lines = (folder / "games.jsonl").read_bytes().splitlines()
    ticks = [msgspec.json.decode(line, type=GameRecord).ticks for line in lines]
    cells = (
        "under fog" if fog else "the whole map",
        f"`{rival}`",
        "{wins}, {draws}, {losses}".format(**report),
        _elo(report["elo"]),
        " to ".join(map(_elo, report["elo_interval"])),
        sum(each < _MAX_TURNS for each in ticks),
        f"{median(ticks):,.0f}",
        f"{seconds / len(ticks):.0f}" if is_timed else "",
    )
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="*", metavar="RIVAL", help="default: all")
    parser.add_argument("--pairs", type=int, default=10, help="for each row")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    parser.add_argument("--out", type=Path, help="keep the runs here; the same command goes on")
    args = parser.parse_args()
    if unknown := set(args.rivals) - set(_RIVALS):
        parser.error(f"There is no rival {min(unknown)!r}. Choose from: {', '.join(_RIVALS)}.")
    if args.pairs < 1:
        parser.error("--pairs must be 1 or more.")
    flags = [f"--games={2 * args.pairs}", f"--seed={args.seed}", f"--jobs={args.jobs}", "--json"]
    flags += ["--board=basic-small-2p", f"--max-turns={_MAX_TURNS}", *_NO_STRIKES]
    print(
        "| `normal` sees | rival, under fog | won, drawn, lost | Elo | 95% interval | eliminations "
        "| median ticks | seconds a game |\n" + "| --- " * 8 + "|"
    )
    with contextlib.ExitStack() as stack:
        out = args.out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for rival in args.rivals or _RIVALS:
            # Against itself, with both under fog, a pair is even by symmetry.
            for fog in (False,) if rival == "normal" else (False, True):
                print_row(rival, flags, out, fog=fog)


if __name__ == "__main__":
    main()
