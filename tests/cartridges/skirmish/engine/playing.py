"""Plays the built component."""

import copy
import json
from functools import cache
from math import hypot

import pytest

from leitai_core.errors import CartridgeError
from leitai_core.game.release import Release
from leitai_core.local.engines import load_engine
from leitai_skirmish import RULES, UNITS
from tools.toolchain import ROOT

DIST = ROOT / "cartridges" / "skirmish" / "dist"
PUBLIC = {"id", "type", "owner", "x", "y", "hp", "unfinished", "asleep", "stunned"}
"""The keys of a unit that every seat is told."""


@cache
def _engine():
    release = Release.read(DIST)
    return load_engine(release.plugin, release.wasm)


def call(label, **request):
    return _engine().call(label, **request)


def refusal(label, **request):
    with pytest.raises(CartridgeError) as raised:
        call(label, **request)
    assert raised.value.caller_input
    return raised.value


def basic_board(name):
    return json.loads((DIST / "boards" / f"basic-{name}.json").read_text())


def trees(board):
    """As a view has them before they are chopped."""
    left, top = ((1 - board[side]) * RULES.cell // 2 for side in ("cols", "rows"))
    places = [
        (left + col * RULES.cell, top + row * RULES.cell)
        for row, letters in enumerate(board["terrain"])
        for col, letter in enumerate(letters)
        if letter == "T"
    ]
    return [
        {"id": id_, "type": "tree", "x": x, "y": y, "lumber": RULES.tree_lumber}
        for id_, (x, y) in enumerate(places, len(board["mines"]) + 1)
    ]


def order(do, unit, at=None, **fields):
    """`unit` and `target` may be things from a view, and `at` a thing or a pair."""
    if at is not None:
        fields["x"], fields["y"] = place(at)
    named = {"do": do, "unit": unit, **fields}
    return {key: it["id"] if isinstance(it, dict) else it for key, it in named.items()}


def place(thing):
    return (thing["x"], thing["y"]) if isinstance(thing, dict) else tuple(thing)


def half_of(thing):
    code = thing["type"] if isinstance(thing, dict) and "type" in thing else None
    cells = UNITS[code].size if code in UNITS else {"ngol": RULES.mine_size, "tree": 1}.get(code, 0)
    return cells * RULES.cell // 2


def gap(start, thing):
    """From a centre to the nearest point of a thing."""
    sides = zip(place(start), place(thing), strict=True)
    return hypot(*(max(0, abs(one - other) - half_of(thing)) for one, other in sides))


def code_of(race, role):
    return next(it.code for it in UNITS.values() if (it.race, it.role) == (race, role))


class Match:
    def __init__(self, board, *options, seed=1, max_turns=9000):
        start = {"map": board, "max_turns": max_turns, "seat_options": list(options)}
        self.board = board
        self.state = call("worldgen", seeds=[seed], **start)["wave_state"]
        self.tick = 0
        self._start = start | {"seed": seed}
        self._deltas = []
        self._views = None

    def fork(self):
        fork = copy.copy(self)
        fork._deltas = list(self._deltas)
        return fork

    def step(self, actions):
        """`actions` is by seat."""
        sent = [{"m": 0, "seat": seat, "action": action} for seat, action in actions.items()]
        stepped = call("step", wave_state=self.state, actions=sent)
        self.state, self._views = stepped["wave_state"], None
        self._deltas += stepped["replay_delta"]
        self.tick += 1

    def give(self, *orders):
        """Plays a tick, with each order sent by its unit's seat. None may be refused."""
        self.step(self._by_seat(orders))
        errors = [error for view in self.views.values() for error in view["errors"]]
        assert all(error["index"] is None for error in errors), errors

    def _by_seat(self, orders):
        owners = {unit["id"]: seat for seat, view in self.views.items() for unit in view["units"]}
        actions = {}
        for each in orders:
            actions.setdefault(owners[each["unit"]], []).append(each)
        return actions

    def wait(self, ticks):
        for _ in range(ticks):
            self.step({})

    def until(self, holds, *, within=600, every=1):
        """Gives the ticks that it took."""
        start = self.tick
        while not holds():
            assert self.tick - start < within, f"It did not happen within {within} ticks."
            self.wait(every)
        return self.tick - start

    def walk(self, *moves):
        """Takes pairs of a unit and a place, and plays until each has stopped."""
        self.give(*(order("move", unit, to) for unit, to in moves))
        self.until(lambda: not any("order" in self.now(unit) for unit, _ in moves))

    def post(self, *moves):
        """The same, but each holds as soon as it is there, and so never strays to fight."""
        self.give(*(order("move", unit, to) for unit, to in moves))
        for _ in range(600):
            there = [unit for unit, to in moves if gap(self.now(unit), to) <= 12]
            self.give(*(order("hold", unit) for unit in there))
            if len(there) == len(moves):
                return
        pytest.fail("They did not get there.")

    @property
    def views(self):
        if self._views is None:
            seen = call("observe", wave_state=self.state)["views"]
            self._views = {each["seat"]: each["view"] for each in seen}
        return self._views

    def own(self, role, seat=0):
        return [unit for unit in self.views[seat]["units"] if UNITS[unit["type"]].role == role]

    def one(self, role, seat=0):
        return self.own(role, seat)[0]

    def neutrals(self, kind, seat=0):
        """`kind` is ngol, tree or creep."""
        everything = self.views[seat]["neutrals"]
        return [it for it in everything if kind == ("creep" if "hp" in it else it["type"])]

    def nearest(self, kind, seat=0):
        return min(self.neutrals(kind, seat), key=lambda it: gap(self.board["starts"][seat], it))

    def now(self, thing):
        """As its own seat sees it, or else seat 0. None if it is not there."""
        seat = thing.get("owner", 0)
        things = self.views[seat]["units" if "owner" in thing else "neutrals"]
        return next((it for it in things if it["id"] == thing["id"]), None)

    def res(self, seat=0):
        return self.views[seat]["res"]

    def purse(self, seat=0):
        return self.res(seat)["gold"], self.res(seat)["lumber"]

    def reasons(self, seat=0):
        return [error["reason"] for error in self.views[seat]["errors"]]

    def result(self):
        return call("finish", wave_state=self.state)["results"][0]

    @property
    def replay(self):
        return self._start | {"deltas": self._deltas}

    def frames(self, first=0):
        """From `first` to now."""
        frames, checkpoint = [], None
        while first + len(frames) <= self.tick:
            span = {"from": first + len(frames), "to": self.tick, "checkpoint": checkpoint}
            page = call("replay-decode", payload=self.replay, **span)
            frames, checkpoint = frames + page["frames"], page["checkpoint"]
        return frames

    def frame(self):
        return call("replay-decode", payload=self.replay, turn=self.tick)["frame"]
