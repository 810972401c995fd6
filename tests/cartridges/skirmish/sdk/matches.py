"""Plays the real component in this process, with the helper and bots of the source tree."""

import json
import runpy
from functools import cache

from leitai import Bot, Match
from leitai_core.local import home
from leitai_core.wasm.component import Compiler
from leitai_skirmish import Skirmish
from tests.support.command import ROOT

SKIRMISH = ROOT / "cartridges" / "skirmish"


@cache
def _component():
    return Compiler(cache=home.cache_folder()).compile(
        (SKIRMISH / "dist" / "skirmish.wasm").read_bytes()
    )


def call(label, **request):
    return json.loads(_component().call(f"tb.skirmish.{label}", json.dumps(request).encode()))


def basic_board(name="basic-small-2p"):
    return json.loads((SKIRMISH / "dist" / "boards" / f"{name}.json").read_text())


def load_bot(path):
    names = runpy.run_path(str(path), run_name="bot").values()
    [kind] = [it for it in names if isinstance(it, type) and it.__module__ == "bot"]
    assert issubclass(kind, Bot)
    return kind()


class LocalMatch:
    def __init__(self, board=None, options=None, max_turns=9000):
        board = board or basic_board()
        players = board["players"]
        terms = {"players": players, "max_turns": max_turns, "turn_ms": 180}
        self.seats = [
            Skirmish(Match(game="skirmish", me=seat, bot_seed=seat, **terms))
            for seat in range(players)
        ]
        options = options or [{}] * players
        self._wave = call(
            "worldgen", seeds=[1], map=board, max_turns=max_turns, seat_options=options
        )
        self.tick = 0
        self._observe()

    def step(self, ticks=1):
        for _ in range(ticks):
            actions = [g.action for g in self.asked]
            self._wave = call("step", wave_state=self._wave["wave_state"], actions=actions)
            self.tick += 1
            self._observe()

    def until(self, condition, most_ticks=1000):
        give_up = self.tick + most_ticks
        while not condition():
            assert self.tick < give_up, "it never happened"
            self.step()

    def ticks(self, *bots):
        """Yields on each tick, once the bots have given their orders."""
        for bot, g in zip(bots, self.seats, strict=False):
            bot.on_start(g)
        while self.asked:
            for bot, g in zip(bots, self.seats, strict=False):
                if g in self.asked:
                    bot.on_tick(g)
            yield self.tick
            self.step()

    def result(self):
        return call("finish", wave_state=self._wave["wave_state"])["results"][0]

    def _observe(self):
        views = call("observe", wave_state=self._wave["wave_state"])["views"]
        self.asked = [self.seats[each["seat"]] for each in views]
        for g, each in zip(self.asked, views, strict=True):
            g.observe(self.tick, each["view"])
