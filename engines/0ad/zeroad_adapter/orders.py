"""Checks a bot's orders against what its seat can see, and turns them into typed commands.

A command holds only integers and this package's own strings, so no text of a bot reaches the game.
The checks that depend on a tick's earlier orders, such as cost, are in scripts/orders.js.
"""

from typing import Any

import msgspec
from msgspec import Struct

from zeroad_adapter.boards import CELL
from zeroad_adapter.catalog import BUILDABLE, BUILDINGS, TEMPLATES, TRAINS, UNITS, WORKERS
from zeroad_adapter.snapshot import Resource, Unit
from zeroad_adapter.world import World

PER_TICK = 64


class Command(Struct, omit_defaults=True, tag_field="type", tag="leitai"):
    """What scripts/orders.js takes. `entity` and `target` are the game's own ids."""

    index: int
    verb: str
    entity: int
    target: int | None = None
    x: int | None = None
    y: int | None = None
    template: str | None = None
    capture: bool = False


class _Order(Struct, tag_field="do"):
    unit: int


class _Move(_Order, tag="move"):
    x: float
    y: float


class _Attack(_Order, tag="attack"):
    target: int | None = None
    x: float | None = None
    y: float | None = None
    capture: bool = True


class _Stop(_Order, tag="stop"):
    pass


class _Gather(_Order, tag="gather"):
    target: int


class _Build(_Order, tag="build"):
    code: str
    x: float
    y: float


class _Repair(_Order, tag="repair"):
    target: int


class _Train(_Order, tag="train"):
    code: str


_AnyOrder = _Move | _Attack | _Stop | _Gather | _Build | _Repair | _Train


class _RefusedError(Exception):
    pass


def check(world: World, seat: int, action: object) -> tuple[list[Command], list[dict[str, Any]]]:
    """Return the commands for an action, and the errors of the orders that are refused."""
    commands, errors = [], []
    for index, given in enumerate(action[:PER_TICK] if isinstance(action, list) else []):
        try:
            commands.append(_command(world, seat, index, _parse(given)))
        except _RefusedError as refusal:
            named = given.get("unit") if isinstance(given, dict) else None
            unit = named if type(named) is int and 0 <= named < 2**53 else None
            errors.append({"index": index, "unit": unit, "reason": str(refusal)})
    return commands, errors


def _parse(given: object) -> _Order:
    try:
        order: _Order = msgspec.convert(given, _AnyOrder)
    except (msgspec.ValidationError, UnicodeError):
        raise _RefusedError("BAD_ORDER") from None
    return order


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise _RefusedError(reason)


def _command(world: World, seat: int, index: int, order: _Order) -> Command:
    unit = world.units.get(order.unit)
    if unit is None or unit.owner != seat:
        raise _RefusedError("NOT_YOURS")

    def command(verb: str, **fields: Any) -> Command:
        return Command(index, verb, unit.entity, **fields)

    match order:
        case _Move():
            _require(unit.type in UNITS, "CANNOT")
            return command("move", **_point(world, order.x, order.y))
        case _Stop():
            _require(unit.type in UNITS, "CANNOT")
            return command("stop")
        case _Attack(target=None, x=float(x), y=float(y)):
            _require(unit.type in UNITS, "CANNOT")
            return command("advance", capture=order.capture, **_point(world, x, y))
        case _Attack(target=int(id_), x=None, y=None):
            _require(unit.type in UNITS, "CANNOT")
            target = _target(world, seat, id_)
            _require(isinstance(target, Unit) and target.owner != seat, "WRONG_TARGET")
            return command("attack", target=target.entity, capture=order.capture)
        case _Gather():
            _require(unit.type in WORKERS, "CANNOT")
            target = _target(world, seat, order.target)
            _require(isinstance(target, Resource) or _is_own_field(target, seat), "WRONG_TARGET")
            return command("gather", target=target.entity)
        case _Repair():
            _require(unit.type in WORKERS, "CANNOT")
            target = _target(world, seat, order.target)
            is_own = isinstance(target, Unit) and target.owner == seat
            _require(is_own and target.type in BUILDINGS, "WRONG_TARGET")
            return command("repair", target=target.entity)
        case _Build():
            _require(unit.type in WORKERS and order.code in BUILDABLE, "CANNOT")
            site = _point(world, order.x, order.y)
            return command("build", template=TEMPLATES[order.code], **site)
        case _Train():
            _require(order.code in TRAINS.get(unit.type, ()), "CANNOT")
            _require("unfinished" not in unit.public, "NOT_READY")
            return command("train", template=TEMPLATES[order.code])
    raise _RefusedError("BAD_ORDER")


def _point(world: World, x: float, y: float) -> dict[str, int]:
    side = len(world.terrain) * CELL
    _require(0 <= x < side and 0 <= y < side, "OFF_BOARD")
    return {"x": int(x), "y": int(y)}


def _target(world: World, seat: int, id_: int) -> Unit | Resource:
    target = world.visible(seat, id_)
    if target is None:
        raise _RefusedError("NO_SUCH_TARGET")
    return target


def _is_own_field(unit: Unit, seat: int) -> bool:
    return unit.type == "field" and unit.owner == seat and "unfinished" not in unit.public
