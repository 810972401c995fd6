"""An outside engine of many games, for a ladder's tests: the example's auction, under any name.

While its folder has a file called `fault` or `version`, that changes what it does.
"""

import contextlib
import shutil

import psutil

from leitai_common.storage.location import Storage
from leitai_core.local.catalogue import find_adapter
from tests.support.command import ROOT
from tests.support.ladder import open_ladder

GAME = "9lots/sale(bids=a+b,fast=True,name=Old Lots,tax=6.5)"
STEM = "9lots-sale-bids-a-b-fast-True-name-Old-Lots-tax-6-5"
_ADAPTER = """
import dataclasses, os, pathlib, subprocess, sys, time
from auction_adapter import Auction
from leitai_adapter import NotInstalledError, serve

def setting(name):
    return pathlib.Path(name).read_text() if os.path.exists(name) else ""

class Saleroom(Auction):
    def describe(self, game):
        pathlib.Path("started").touch()
        if setting("fault") == "missing":
            raise NotInstalledError("Install the saleroom.")
        found = super().describe(game)
        options = {"side": {"enum": ["a", "b"]}, "peek": {"enum": [True], "local_only": True}}
        manifest = {**found.manifest, "seat_options_schema": {"properties": options}}
        version = setting("version") or found.version
        return dataclasses.replace(found, game=game, manifest=manifest, version=version)

    def start(self, seed, board, max_turns, seat_options):
        super().start(seed, board, max_turns, [])

    def step(self, actions):
        fault = setting("fault") if len(self.lots) == 4 else ""
        if fault:
            subprocess.Popen(["sleep", "600"], start_new_session=True)
            pathlib.Path("failing").touch()
        if fault == "die":
            os._exit(9)
        if fault == "babble":
            self.frame = lambda: "x" * (5 << 20)
        while fault == setting("fault") == "hang":
            time.sleep(0.02)
        time.sleep(6 * (setting("fault") == "slow"))
        return super().step(actions)

serve(Saleroom())
"""


def add_saleroom(folder, step_seconds=120):
    """Add the adapter `9lots` to `folder`, with a games.toml, and return the adapter's folder."""
    adapter = shutil.copytree(ROOT / "examples/auction", folder / "saleroom")
    (adapter / "saleroom.py").write_text(_ADAPTER)
    (adapter / "rules.md").write_text("# Bidding\n\nThe higher bid takes the lot.\n")
    (adapter / "engine.toml").write_text(
        f'command = ["python", "saleroom.py"]\nmany_games = true\nstep_seconds = {step_seconds}\n'
        'extras = { bots = { random = "bots/random_bids.py" }, rules = "rules.md" }\n'
        'copy = { bots = "bots", "rules.md" = "rules.md" }\n'
    )
    (folder / "games.toml").write_text('[games.9lots]\npath = "saleroom"\n')
    return adapter


@contextlib.asynccontextmanager
async def saleroom_ladder(folder, step_seconds=120):
    """Gives an `Arena` with a season of `GAME`, and with the adapter's folder as `saleroom`."""
    saleroom = add_saleroom(folder, step_seconds)
    with contextlib.chdir(folder):
        async with open_ladder(Storage(folder), [GAME], [find_adapter(GAME)]) as arena:
            arena.saleroom = saleroom
            await arena.set_season(turn_ms=60_000, startup_ms=120_000, memory_mib=200)
            yield arena


def engine_processes(adapter):
    """Return the adapter's processes, and those that it started."""
    return [it for it in psutil.process_iter(["cwd"]) if it.info["cwd"] == str(adapter)]
