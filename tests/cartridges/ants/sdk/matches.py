"""Plays the real component in this process, with the helper and bots of the source tree."""

import json
import runpy
from functools import cache
from itertools import groupby
from pathlib import Path

from leitai import Bot, Match
from leitai_ants import Ants
from leitai_core.local import home
from leitai_core.wasm.component import Compiler

ROOT = Path(__file__).parents[4]
ANTS = ROOT / "cartridges" / "ants"


@cache
def _component():
    return Compiler(cache=home.cache_folder()).compile((ANTS / "dist" / "ants.wasm").read_bytes())


def call(label, **request):
    return json.loads(_component().call(f"tb.ants.{label}", json.dumps(request).encode()))


def basic_board(name):
    return json.loads((ANTS / "dist" / "boards" / f"{name}.json").read_text())


def open_board(*, hills=((5, 5),), food=(), water=()):
    """24×24 for two seats, where no food grows. Each cell given also gets its counterpart."""

    def orbits(cells):
        return [[(r + shift) % 24, (c + shift) % 24] for r, c in cells for shift in (0, 12)]

    wet = orbits(water)
    return {
        "id": "open",
        "players": 2,
        "rows": 24,
        "cols": 24,
        "symmetry": {"dr": 12, "dc": 12},
        "water": _runs([int([r, c] in wet) for r in range(24) for c in range(24)]),
        "hills": orbits(hills),
        "food": orbits(food),
        "food_target": 2 * len(food),
        "food_respawn": False,
    }


def _runs(values):
    return [number for value, run in groupby(values) for number in (value, len(list(run)))]


def cells_of(runs, cols):
    values = [value for value, run in zip(runs[::2], runs[1::2], strict=True) for _ in range(run)]
    return {divmod(index, cols) for index, value in enumerate(values) if value}


def helper(seat=0, players=2, seed=0):
    match = Match(
        game="ants", me=seat, players=players, max_turns=1000, turn_ms=1000, bot_seed=seed
    )
    return Ants(match)


def load_bot(path):
    found = runpy.run_path(str(path)).values()
    (bot,) = (c for c in found if isinstance(c, type) and issubclass(c, Bot) and c is not Bot)
    return bot()


def built_in(name):
    return load_bot(ANTS / "bots" / f"{name}.py")


class LocalMatch:
    """`seats` holds each seat's helper, which has always seen the present tick."""

    def __init__(self, board, *, seed=1, max_turns=1000):
        players = board["players"]
        self.seats = [helper(seat, players, seed * players + seat) for seat in range(players)]
        self.tick = 0
        self.done = False
        self.deltas = []
        self._state = call("worldgen", seeds=[seed], map=board, max_turns=max_turns)["wave_state"]
        self._observe()

    def step(self):
        actions = [{"m": 0, "seat": g.match.me, "action": g.action} for g in self.seats]
        answer = call("step", wave_state=self._state, actions=actions)
        self._state, (self.done,) = answer["wave_state"], answer["done"]
        self.deltas += answer["replay_delta"]
        self.tick += 1
        self._observe()

    def walk(self, moves):
        """Move seat 0's first ant, a tick for each letter."""
        g = self.seats[0]
        for move in moves:
            assert g.move(g.ants[0], move)
            self.step()

    def ticks(self, *bots):
        """Play to the end, pausing on each tick after the bots have chosen. None sits still."""
        while not self.done:
            for bot, g in zip(bots, self.seats, strict=True):
                if bot is not None:
                    bot.on_tick(g)
            yield self.tick
            self.step()

    def play(self, *bots):
        for _ in self.ticks(*bots):
            pass
        return call("finish", wave_state=self._state)["results"][0]

    def _observe(self):
        for entry in call("observe", wave_state=self._state)["views"]:
            self.seats[entry["seat"]].observe(self.tick, entry["view"])
