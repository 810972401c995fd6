"""How fast a refereed match of 0 A.D. goes, beside the bare game.

python -m benchmarks.zeroad_speed [--rounds N] [--ticks N]

It needs the game. Each round plays a refereed match between two bot processes. The bare game is
then sent that match's commands, by plain requests to `/step`, and gives its own answer: the whole
state, which nothing reads.
"""

import argparse
import contextlib
import http.client
import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks.command import leitai

sys.path.append(str(Path(__file__).parents[1] / "engines/0ad"))

from zeroad_adapter.adapter import ZeroAD

_NO_STRIKES = "--turn-ms=60000", "--startup-ms=60000"
# The snapshot is still taken, since units are steered by it, and the match would else be another.
_GAMES_OWN_ANSWER = b"""
leitai.system(IID_AIInterface).GetFullRepresentation = function (flush) {
  const began = Date.now();
  leitai.snapshot();
  leitai.snapshotMs += Date.now() - began;
  return AIInterface.prototype.GetFullRepresentation.call(this, flush);
};
leitai.snapshotMs = 0;
"""


@contextlib.contextmanager
def started(replay: Any) -> Iterator[ZeroAD]:
    adapter = ZeroAD()
    adapter.start(replay["seed"], replay["map"], replay["max_turns"], [{}, {}])
    with contextlib.closing(adapter.game):
        yield adapter


def play_again(replay: Any) -> tuple[list[bytes], Any]:
    """Return what the adapter sends to the game on each tick, and the seats' last stocks."""
    with (
        started(replay) as adapter,
        patch.object(adapter.game, "post", wraps=adapter.game.post) as post,
    ):
        for turns in replay["ticks"]:
            adapter.step({seat: turn["action"] for seat, turn in enumerate(turns) if turn})
        stocks = [seat["res"] for seat in adapter.frame()["seats"]]
        return [call.args[1] for call in post.call_args_list], stocks


def bare_rate(replay: Any) -> float:
    bodies, stocks = play_again(replay)
    with started(replay) as adapter:
        game = adapter.game
        game.post("/evaluate", _GAMES_OWN_ANSWER)
        os.kill(game.pid, signal.SIGCONT)
        began = time.perf_counter()
        for body in bodies:
            with contextlib.closing(http.client.HTTPConnection(*game.address)) as connection:
                connection.request("POST", "/step", body)
                connection.getresponse().read()
        seconds = time.perf_counter() - began
        if json.loads(game.post("/evaluate", b"leitai.snapshot().res")) != stocks:
            sys.exit("The bare game played another match, so its rate is no baseline.")
        # The bare game takes no snapshot, so it is not charged for one.
        seconds -= int(game.post("/evaluate", b"leitai.snapshotMs")) / 1000
    return len(bodies) / seconds


def rates(bot: str, seed: int, ticks: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.json")
        terms = f"--seed={seed}", f"--max-turns={ticks}", f"--replay={path}", *_NO_STRIKES
        report = json.loads(leitai("play", "0ad", bot, bot, *terms, "--json"))
        replay = json.loads(path.read_bytes())
    return report["turns"] / report["play_seconds"], bare_rate(replay)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ticks", type=int, default=3000)
    options = parser.parse_args()
    rows = []
    for bot, ticks in [("idle", options.ticks // 3), ("normal", options.ticks)]:
        pairs = [rates(bot, seed, ticks) for seed in range(1, options.rounds + 1)]
        refereed, bare = map(median, zip(*pairs, strict=True))
        share = median(one / other for one, other in pairs)
        rows.append(f"| `{bot}` | {refereed:.0f} | {bare:.0f} | {share:.2f} |")
    print("| both bots | refereed, ticks a second | the bare game | ratio |")
    print("| --- | --- | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()
