"""Outside engines for tests: the manual's example, and a counting game that fails on demand."""

import json
import shutil

from tests.support.command import ROOT

AUCTION = ROOT / "examples/auction"
_COUNTER = """
import os, pathlib, signal, subprocess, sys, time
from leitai_adapter import Adapter, Description, NotInstalledError, RefusedError, Result, serve

def setting(name, default=""):
    return os.environ.get(f"COUNTER_{name}", default)

class Counter(Adapter):
    def describe(self, game):
        if setting("MISSING"):
            raise NotInstalledError("Install the counter.")
        orders = {"actor": "unit", "owned": "units", "id": "id", "per_tick": 2}
        return Description(
            version=setting("VERSION", "counter 1"),
            deterministic=not setting("RANDOM"),
            manifest={"limits": {"max_turns": 6, "turn_ms": 1000, "tick_ms": 20}, "orders": orders},
            boards=[{"id": "plain", "players": 2}],
        )

    def start(self, seed, board, max_turns, seat_options):
        self.fault = board.get("fault") or setting("FAULT")
        if board["players"] != 2 and self.fault != "any board":
            raise RefusedError("Give it two seats.")
        self.seed, self.turn, self.counts = seed, 0, [0, 0]
        if self.fault:
            print("What an engine prints is no answer.", flush=True)
            sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
            subprocess.Popen(sleep, start_new_session=True)
            pathlib.Path(os.environ["TMPDIR"], "left behind").touch()

    def observe(self, seat):
        view = {"turn": self.turn, "own": self.counts[seat], "units": [{"id": seat}]}
        view["text"] = "é\\t\\n"
        extras = {"chance": os.urandom(8).hex(), "seed": self.seed, "huge": "x" * (5 << 20)}
        return view | ({self.fault: extras[self.fault]} if self.fault in extras else {})

    def frame(self):
        return {"turn": self.turn, "counts": self.counts}

    def step(self, actions):
        self.turn += 1
        if self.turn == 3:
            self.fail()
        for seat, action in actions.items():
            if isinstance(action, list) or self.fault == "trusting":
                self.counts[seat] += len(action) * int(setting("STEP", "1"))
        return False

    def fail(self):
        if self.fault == "raise":
            raise ValueError("the gears jammed")
        if self.fault == "segfault":
            os.kill(os.getpid(), signal.SIGSEGV)
        if self.fault == "exit":
            sys.exit(0)
        if self.fault == "refuse":
            raise RefusedError("too late")
        if self.fault == "hang":
            pathlib.Path(__file__).with_name("hanging").touch()
            time.sleep(600)

    def finish(self):
        ranks = {"no rank": [1], "rank 0": [0, 1], "skipped rank": [1, 3]}.get(self.fault)
        return Result([0.5, 1] if self.fault == "fraction" else self.counts, ranks=ranks)

serve(Counter())
"""
_SETTINGS = """
command = ["python", "counter.py"]
step_seconds = {step_seconds}
extras = {{ bots = {{ one = "one.py" }}, default_bot = "one" }}
copy = {{ "one.py" = "one.py" }}
"""


def add_counter(leitai, step_seconds=120):
    """Each order that a seat gives scores 1. Variables called COUNTER_… change the engine."""
    leitai.write("counter/counter.py", _COUNTER)
    leitai.write("counter/engine.toml", _SETTINGS.format(step_seconds=step_seconds))
    leitai.bot("counter/one.py", 'g.act([{"unit": g.match.me}])')
    leitai.write("games.toml", '[games.counter]\npath = "counter"')
    return leitai.folder / "counter"


def add_auction(leitai):
    shutil.copytree(AUCTION, leitai.folder / "auction")
    leitai.write("games.toml", '[games.auction]\npath = "auction"')
    return leitai.folder / "auction"


def faulty_board(leitai, fault):
    return leitai.write("board.json", json.dumps({"id": "b", "players": 2, "fault": fault}))
