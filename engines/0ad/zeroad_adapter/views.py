"""Turns the world into each seat's view, which hides what it cannot see, and into a frame."""

from itertools import groupby
from typing import Any

import msgspec

from zeroad_adapter.boards import CELL
from zeroad_adapter.snapshot import Activity, Unit
from zeroad_adapter.standings import strengths
from zeroad_adapter.world import World

Json = dict[str, Any]


def view(world: World, seat: int, errors: list[Json]) -> Json:
    bit = 1 << seat
    units = world.units.items()
    shown = {
        "res": world.res[seat],
        "units": [_own(world, id_, unit) for id_, unit in units if unit.owner == seat],
        "visibleEnemies": [
            _public(id_, unit) for id_, unit in units if unit.owner != seat and unit.seen_by & bit
        ],
        "neutrals": [
            {"id": id_, "type": it.type, "x": it.x, "y": it.y, "amount": it.amount}
            for id_, it in world.resources.items()
            if it.seen_by & bit
        ],
        "errors": errors,
    }
    return shown | _map(world) if world.tick == 0 else shown


def _map(world: World) -> Json:
    """The map at the start is public: a bot could work it all out from the part that it sees."""
    resources = [
        {"id": id_, "type": it.type, "x": it.x, "y": it.y, "amount": it.amount, "size": it.size}
        for id_, it in world.resources.items()
    ]
    return {
        "terrain": world.terrain,
        "starts": world.starts,
        "resources": resources,
        "types": world.types,
    }


def _public(id_: int, unit: Unit) -> Json:
    return {
        "id": id_,
        "type": unit.type,
        "owner": unit.owner,
        "x": unit.x,
        "y": unit.y,
        "hp": unit.hp,
        **unit.public,
    }


def _own(world: World, id_: int, unit: Unit) -> Json:
    shown = _public(id_, unit)
    shown["hpMax"] = unit.hp_max
    shown.update(unit.private)
    if unit.order:
        shown["order"] = _order(world, unit.owner, unit.order)
    return shown


def _order(world: World, seat: int, order: Activity) -> Json:
    if order.x is not None:
        return {"do": order.do, "x": order.x, "y": order.y}
    target = world.ids.get(order.target or 0, 0)
    return {"do": order.do, "target": target} if world.visible(seat, target) else {"do": order.do}


def scenery(world: World) -> msgspec.Raw:
    """Return the part of a frame that never changes, encoded once."""
    cells = groupby("".join(world.terrain))
    runs = [number for cell, run in cells for number in (".#~".index(cell), len(list(run)))]
    types = {
        name: {key: stats[key] for key in ("size", "sight") if key in stats}
        for name, stats in world.types.items()
    }
    found = {"side": len(world.terrain), "cell": CELL, "terrain": runs, "types": types}
    return msgspec.Raw(msgspec.json.encode(found))


def frame(world: World, fixed: msgspec.Raw) -> Json:
    scores = strengths(world)
    units = []
    for id_, unit in world.units.items():
        units.append(_own(world, id_, unit))
        units[-1]["seenBy"] = [seat for seat in world.seats if unit.seen_by >> seat & 1]
    return {
        "turn": world.tick,
        "map": fixed,
        "resources": [
            (id_, it.type, it.x, it.y, it.size, it.amount) for id_, it in world.resources.items()
        ],
        "seats": [
            {"res": world.res[seat], "score": scores[seat], "out": world.out.get(seat)}
            for seat in world.seats
        ],
        "units": units,
    }
