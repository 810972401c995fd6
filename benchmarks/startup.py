"""The time from typing `leitai play ants` to the match's first tick.

python -m benchmarks.startup [--repeats N] [--leitai EXECUTABLE]...
"""

import argparse
import contextlib
import os
import pty
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.command import LEITAI

_BOT = Path(__file__).parent / "bots/stopwatch.py"
_BASELINE = "import grpc, wasmtime, time; print(time.monotonic())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9, help="of which the median is shown")
    parser.add_argument(
        "--leitai", type=Path, action="append", default=[], help="another one to measure as well"
    )
    args = parser.parse_args()
    commands = {"this checkout": LEITAI, **{str(it): (str(it.absolute()),) for it in args.leitai}}

    runs = defaultdict[str, list[tuple[float, float]]](list)
    with tempfile.TemporaryDirectory() as scratch:
        # An installed package has its bytecode, so the untimed first round writes some.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", f"{scratch}/bytecode")
        for repeat in range(args.repeats + 1):
            timed = {"baseline: Python imports grpc and wasmtime": _baseline()}
            for name, command in commands.items():
                with tempfile.TemporaryDirectory() as folder:
                    timed[f"{name}, first play"] = _play(command, Path(folder))
                    timed[f"{name}, later play"] = _play(command, Path(folder))
            for name, figures in timed.items() if repeat else ():
                runs[name].append(figures)

    print("A first play has an empty LEITAI_HOME, so it also compiles the engine.\n")
    print("| command | ms to the first tick | times the baseline | CPU ms, until it exits |")
    print("| --- | --- | --- | --- |")
    medians = {name: [*map(statistics.median, zip(*it, strict=True))] for name, it in runs.items()}
    baseline = next(iter(medians.values()))[0]
    for name, (seconds, cpu) in medians.items():
        print(f"| {name} | {seconds * 1000:,.0f} | {seconds / baseline:.1f} | {cpu * 1000:,.0f} |")


def _baseline() -> tuple[float, float]:
    began, used = time.monotonic(), _cpu_seconds()
    ready = float(subprocess.check_output([sys.executable, "-c", _BASELINE]))
    return ready - began, _cpu_seconds() - used


def _play(leitai: Sequence[str], folder: Path) -> tuple[float, float]:
    """Return the seconds to the first tick, and the CPU seconds of a whole one-tick match."""
    command = [*leitai, "play", "ants", str(_BOT), "--max-turns", "1", "--logs", "logs"]
    variables = os.environ | {"LEITAI_HOME": str(folder / "home")}
    # On a terminal the command also loads its progress bar.
    screen, terminal = pty.openpty()
    began, used, shown = time.monotonic(), _cpu_seconds(), b""
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        # Linux reports a closed terminal as an error.
        with contextlib.suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    if process.returncode:
        sys.exit(shown.decode())
    return float((folder / "logs/seat-0.log").read_text()) - began, _cpu_seconds() - used


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
