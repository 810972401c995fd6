"""Typed classes for the units, mines and other things in a Skirmish view."""

from math import hypot
from typing import Any, NamedTuple, Protocol

from ._numbers import UNITS
from ._stats import Stats


class Placed(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


class Point(NamedTuple):
    x: int
    y: int


def distance(one: Placed, other: Placed) -> float:
    """Between their centres."""
    return hypot(one.x - other.x, one.y - other.y)


def towards(start: Placed, goal: Placed, length: float) -> Point:
    """The point this far from `start` on the line to `goal`. A negative length leads away."""
    share = length / (distance(start, goal) or 1)
    return Point(
        round(start.x + (goal.x - start.x) * share), round(start.y + (goal.y - start.y) * share)
    )


class Mine(NamedTuple):
    id: int
    x: int
    y: int
    gold: int | None
    """What it held when it was last in sight, or None if it never was."""


class Tree(NamedTuple):
    id: int
    x: int
    y: int
    lumber: int


class Error(NamedTuple):
    """An order that the rules refused, or that failed on the way."""

    reason: str
    unit: int | None
    place: int | None
    """Its `index` among the orders that reached the game, if it was refused at once."""


class Unit:
    """A unit, building or creep on one tick. Two are equal if they have the same id.

    Of another seat's, only what is public is known; the rest is empty, 0 or None.
    """

    __slots__ = ("_json", "hp", "id", "stats", "type", "x", "y")

    def __init__(self, json: dict[str, Any]) -> None:
        self._json = json
        self.id: int = json["id"]
        self.type: str = json["type"]
        self.x: int = json["x"]
        self.y: int = json["y"]
        self.hp: int = json["hp"]
        self.stats: Stats = UNITS[self.type]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and other.id == self.id

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"Unit({self._json})"

    @property
    def role(self) -> str:
        return self.stats.role

    @property
    def is_building(self) -> bool:
        return self.stats.size > 0

    @property
    def owner(self) -> int | None:
        """None for a creep."""
        return self._json.get("owner")

    @property
    def unfinished(self) -> bool:
        return "unfinished" in self._json

    @property
    def asleep(self) -> bool:
        return "asleep" in self._json

    @property
    def stunned(self) -> int:
        return int(self._json.get("stunned", 0))

    @property
    def hp_max(self) -> int:
        """For another seat's, that of its kind, which a handicap may have changed."""
        return int(self._json.get("hpMax", self.stats.hp))

    @property
    def order(self) -> dict[str, Any]:
        """As a bot would give it, without `unit`. Empty if it is idle."""
        return self._json.get("order") or {}

    @property
    def load(self) -> dict[str, int]:
        return self._json.get("load") or {}

    @property
    def cooldown(self) -> int:
        return int(self._json.get("cooldown", 0))

    @property
    def mana(self) -> int:
        return int(self._json.get("mana", 0))

    @property
    def cooldowns(self) -> dict[str, int]:
        return self._json.get("cooldowns") or {}

    @property
    def queue(self) -> list[str]:
        return self._json.get("queue") or []

    @property
    def progress(self) -> int | None:
        return self._json.get("progress")

    @property
    def rally(self) -> Point | None:
        return Point(**self._json["rally"]) if "rally" in self._json else None
