"""Scenes and players for 0 A.D.'s adapter."""

import json
import math
import random

import msgspec
from hypothesis import strategies as st

from tests.cartridges.skirmish.refereed import seats
from zeroad_adapter.adapter import ZeroAD
from zeroad_adapter.catalog import BUILDABLE, TEMPLATES, UNITS
from zeroad_adapter.snapshot import Opening, Resource, Snapshot, Unit
from zeroad_adapter.world import World

HOME, AWAY = (90, 256), (422, 256)
"""The halls of a scene, far out of each other's sight."""


def thing(type_, owner, at, **more):
    return {"type": type_, "owner": owner, "x": at[0], "y": at[1], **more}


def scene(*things, halls=(HOME, AWAY), hall_hp=None, stock=5000):
    """A scenario with a hall for each seat. `hall_hp` is that of the last."""
    placed = [thing("hall", seat, at) for seat, at in enumerate(halls)]
    placed[-1]["hp"] = hall_hp
    res = [dict.fromkeys(("food", "wood", "stone"), stock)] * len(halls)
    board = {"id": "scene", "scenario": True, "players": len(halls), "rows": 128, "cols": 128}
    return board | {"units": [*placed, *things], "res": res}


def squad(type_, owner, at, count):
    return [thing(type_, owner, (at[0] + n // 5 * 3, at[1] + n % 5 * 3)) for n in range(count)]


def order(do, unit, at=None, **fields):
    where = {"x": at[0], "y": at[1]} if at else {}
    if isinstance(fields.get("target"), dict):
        fields["target"] = fields["target"]["id"]
    return {"do": do, "unit": unit["id"], **where, **fields}


def of_type(things, type_):
    return [each for each in things if each["type"] == type_]


def place(it):
    return it["x"], it["y"]


def gap(it, at):
    return math.dist(place(it), at)


def chaos(seed, haunts):
    """A player whose orders are random, but often enough sound."""
    rng = random.Random(seed)

    def one(view):
        unit = rng.choice(view["units"])
        at = [each + rng.randint(-50, 50) for each in rng.choice(haunts)]
        if unit["type"] not in UNITS:
            return order("train", unit, code=rng.choice(sorted(UNITS)))
        return rng.choice(
            [
                order("move", unit, at),
                order("attack", unit, at),
                order("build", unit, at, code=rng.choice(sorted(BUILDABLE))),
                order("repair", unit, target=rng.choice(view["units"])),
                *(
                    order(do, unit, target=rng.choice(view[key]))
                    for do, key in [("gather", "neutrals"), ("attack", "visibleEnemies")]
                    if view[key]
                ),
            ]
        )

    return lambda view: [one(view)] if rng.random() < 0.4 else []


async def refereed(referee, game, board, *deciders, **terms):
    """Plays through the real referee. Gives the bots, with their `views`, and the replay."""
    return await seats.play(referee, game, *deciders, board_json=json.dumps(board), **terms)


class Match:
    """The adapter and the real game, with no referee."""

    def __init__(self, board, seed=1, options=None, max_turns=6000):
        self.adapter, self.done = ZeroAD(), False
        self.adapter.start(seed, board, max_turns, options or [{}] * board["players"])
        self.first = self.view()

    def view(self, seat=0):
        return json.loads(msgspec.json.encode(self.adapter.observe(seat)))

    def frame(self):
        return json.loads(msgspec.json.encode(self.adapter.frame()))

    def own(self, type_, seat=0):
        return of_type(self.view(seat)["units"], type_)

    def one(self, type_, seat=0):
        [found] = self.own(type_, seat)
        return found

    def step(self, actions):
        self.done = self.adapter.step(actions)

    def give(self, *orders, seat=0):
        """Plays a tick, and gives the reasons for which orders were refused."""
        self.step({seat: list(orders)})
        return [error["reason"] for error in self.view(seat)["errors"]]

    def until(self, condition, most=1000):
        for ticks in range(most):
            if condition():
                return ticks
            self.step({})
        raise AssertionError("It never happened.")


def unit(entity, type_, owner, seen_by=None, **more):
    return Unit(entity, type_, owner, 40, 40, 50, 100, seen_by or 1 << owner, **more)


def snapshot(*units, resources=(), renamed=(), stocks=(0, 0)):
    res = [{"food": each, "pop": [0, 0]} for each in stocks]
    return Snapshot(res, list(units), list(resources), list(renamed), [])


def made_up_world(*units, seed=1, stocks=(0, 0)):
    """A world that needs no game. Seat 0 sees tree 1, and seat 1 sees tree 2."""
    trees = [Resource(901, "tree", 9, 20, 2, 200), Resource(900, "tree", 9, 10, 2, 200)]
    halls = [unit(800 + seat, "hall", seat) for seat in range(len(stocks))]
    types = {name: {"cost": {"food": 100}, "sight": 9} for name in TEMPLATES}
    first = snapshot(*halls, *units, resources=[(900, 200, 1), (901, 200, 2)], stocks=stocks)
    return World(seed, Opening(["." * 64] * 64, types, trees, first))


_NUMBERS = st.one_of(
    st.integers(-10, 520), st.integers(), st.floats(), st.sampled_from([10**400, -0.0, 511.99])
)
_SCRIPTS = ['"}\n2;{"type":"resign"}', "');throw 1;//", "../../x", "foundation|house", "\ud800"]
JUNK = st.recursive(
    st.none() | st.booleans() | _NUMBERS | st.text(max_size=5) | st.sampled_from(_SCRIPTS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def hostile_actions(ids):
    """Actions that are junk, or orders in which any field may be."""
    commands = ["move", "attack", "stop", "gather", "build", "repair", "train", "resign"]

    def mostly(sound):
        return st.integers(0, 9).flatmap(lambda roll: sound if roll else JUNK)

    known, number = mostly(st.sampled_from(ids)), mostly(st.integers(0, 255) | _NUMBERS)
    fields = {"do": mostly(st.sampled_from(commands)), "unit": known}
    fields["code"] = mostly(st.sampled_from([*TEMPLATES, *_SCRIPTS]))
    extra = {"capture": mostly(st.booleans()), "type": JUNK, "entities": JUNK}
    orders = st.one_of(
        st.fixed_dictionaries(fields | aim, optional=extra)
        for aim in ({"target": known}, {"x": number, "y": number})
    )
    return mostly(st.lists(mostly(orders), min_size=4, max_size=12))
