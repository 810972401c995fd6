"""How many strikes a bot gets on a quiet machine, and on a busy one.

python -m benchmarks.busy_machine [--loops N] [--turn-ms N] [--turns N]
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

_BOTS = {
    "works for 40% of its turn": "work=0.4",
    "works for 80%": "work=0.8",
    "works for 130%": "work=1.3",
    "sleeps for 130%": "sleep=1.3",
    "has 9 threads that each work for 40%": "crowd=0.4",
}


@contextlib.contextmanager
def busy(loops: int) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Run busy loops, each in its own session, so that Linux gives each a whole bot's CPU share."""
    command = ["sh", "-c", "while :; do :; done"]
    processes = [subprocess.Popen(command, start_new_session=True) for _ in range(loops)]
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def _play(argument: str, flags: list[str], turn_ms: int, turns: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).parent / "bots/loaded.py", folder)
        Path(folder, "bot.toml").write_text(f'run = "loaded.py {argument}"\nprotocol = "python"')
        replay = Path(folder, "replays/match.json")
        limits = ["--turn-ms", str(turn_ms), "--max-turns", str(turns), "--strikes", "0"]
        play = ["play", "ants", folder, "idle", "--replay", str(replay), *limits, *flags]
        subprocess.run([sys.executable, "-m", "leitai_cli", *play], check=True, capture_output=True)
        played = [tick[0] for tick in json.loads(replay.read_bytes())["ticks"]]
    strikes = sum(turn["strike"] is not None for turn in played)
    return f"{strikes} ({median(turn['time_us'] for turn in played) / 1000:.0f} ms)"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--loops", type=int, default=8)
    parser.add_argument("--turn-ms", type=int, default=200)
    parser.add_argument("--turns", type=int, default=20)
    given = parser.parse_args()
    print(f"Strikes in {given.turns} turns of {given.turn_ms} ms, and the median time charged.\n")
    print("| a bot that | quiet | busy | quiet, `--sandbox` | busy, `--sandbox` |")
    print("| --- | --- | --- | --- | --- |")
    for name, argument in _BOTS.items():
        cells = []
        for flags in ([], ["--sandbox"]):
            for loops in (0, given.loops):
                with busy(loops):
                    cells.append(_play(argument, flags, given.turn_ms, given.turns))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
