"""Plays the built component, and makes small boards for it."""

import json
import random
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest

from leitai_core.errors import CartridgeError
from leitai_core.game.release import Release
from leitai_core.local.engines import load_engine
from tools.toolchain import ROOT

DIST = ROOT / "cartridges" / "ants" / "dist"
VECTORS = {
    path.stem: json.loads(path.read_text())
    for path in sorted((Path(__file__).parent / "vectors").glob("*.json"))
}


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


def orbit(board, cell):
    dr, dc = board["symmetry"]["dr"], board["symmetry"]["dc"]
    return [
        ((cell[0] + dr * seat) % board["rows"], (cell[1] + dc * seat) % board["cols"])
        for seat in range(board["players"])
    ]


def make_board(*, size=(24, 24), players=2, shift=(12, 12), hills=((5, 5),), food=(), water=()):
    """Each cell given stands for its whole orbit."""
    rows, cols = size
    symmetry = {"dr": shift[0], "dc": shift[1]}
    board = {"id": "made", "players": players, "rows": rows, "cols": cols, "symmetry": symmetry}

    def orbits(cells):
        return [list(image) for cell in cells for image in orbit(board, cell)]

    return board | {
        "water": runs_of({(r, c) for r, c in orbits(water)}, rows, cols),
        "hills": orbits(hills),
        "food": orbits(food),
        "food_target": players * len(food),
    }


def runs_of(cells, rows, cols):
    values = (int((r, c) in cells) for r in range(rows) for c in range(cols))
    return [number for value, run in groupby(values) for number in (value, len(list(run)))]


def cells_of(runs, cols):
    cells, start = set(), 0
    for value, run in zip(runs[::2], runs[1::2], strict=True):
        if value:
            cells.update(divmod(index, cols) for index in range(start, start + run))
        start += run
    return cells


def distance2(board, one, other):
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return min(down, board["rows"] - down) ** 2 + min(across, board["cols"] - across) ** 2


def stand(seat, view):
    return []


def roamer(seed):
    """Ants that keep a heading for a while, so that they spread out, eat and meet."""
    rng = random.Random(seed)
    headings = {}

    def act(seat, view):
        if seat not in headings or rng.random() < 0.15:
            headings[seat] = rng.choice("NESW")
        return [rng.choice(headings[seat] * 6 + "NESW-") for _ in view["mine"]]

    return act


@dataclass
class Played:
    views: list
    """For each turn, for each seat."""
    actions: list
    standings: list
    """For each turn, and after the last."""
    replay: dict

    def frames(self):
        frames, page = [], {"checkpoint": None}
        while len(frames) <= len(self.views):
            span = {"from": len(frames), "to": len(self.views), "checkpoint": page["checkpoint"]}
            page = call("replay-decode", payload=self.replay, **span)
            frames += page["frames"]
        return frames


def play(board, act, *, seed=1, max_turns=100):
    replay = {"seed": seed, "map": board, "max_turns": max_turns, "deltas": []}
    played = Played([], [], [], replay)
    state = call("worldgen", seeds=[seed], map=board, max_turns=max_turns)["wave_state"]
    while True:
        played.standings += call("finish", wave_state=state)["results"]
        views = [seen["view"] for seen in call("observe", wave_state=state)["views"]]
        if not views:
            return played
        actions = [act(seat, view) for seat, view in enumerate(views)]
        stepped = call("step", wave_state=state, actions=actions)
        state = stepped["wave_state"]
        played.views.append(views)
        played.actions.append(actions)
        replay["deltas"] += stepped["replay_delta"]
