"""Typed classes for the units, resources and other things in a 0 A.D. view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from math import dist
from typing import Any, NamedTuple, Protocol


class Placed(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


class Point(NamedTuple):
    x: int
    y: int


def distance(one: Placed, other: Placed) -> float:
    """In metres, between their centres."""
    return dist((one.x, one.y), (other.x, other.y))


def towards(start: Placed, goal: Placed, length: float) -> Point:
    """The point `length` metres from `start` on the line to `goal`, or away from it if negative."""
    scale = length / (distance(start, goal) or 1)
    across, down = scale * (goal.x - start.x), scale * (goal.y - start.y)
    return Point(round(start.x + across), round(start.y + down))


@dataclass(frozen=True, slots=True)
class Stats:
    """The numbers of one type of unit or building, from the first view's `types`."""

    code: str
    cost: Mapping[str, int]
    ticks: int
    hp: int
    sight: int
    pop: int = 0
    houses: int = 0
    speed: int = 0
    damage: int = 0
    cooldown: int = 0
    range: int = 0
    size: Sequence[int] = ()
    """A building's width and height. Empty for a unit."""
    stores: Sequence[str] = ()
    trains: Sequence[str] = ()
    works: bool = False
    """Whether it gathers, builds and repairs."""


def parse_types(types: Mapping[str, Mapping[str, Any]]) -> dict[str, Stats]:
    """Keys that a later release adds are left out."""
    known = {field.name for field in fields(Stats)}
    return {
        code: Stats(code, **{key: value for key, value in stats.items() if key in known})
        for code, stats in types.items()
    }


class Resource(NamedTuple):
    id: int
    type: str
    x: int
    y: int
    amount: int


class Error(NamedTuple):
    """An order that the rules refused."""

    reason: str
    unit: int | None
    place: int
    """Its `index` among the orders that reached the game."""


class Unit:
    """A unit or a building on one tick. Two are equal if they have the same id.

    What a seat is not told of another's is empty or None.
    """

    __slots__ = ("_json", "hp", "id", "is_building", "stats", "type", "x", "y")

    def __init__(self, json: dict[str, Any], stats: Stats) -> None:
        self._json = json
        self.stats = stats
        self.type = stats.code
        self.is_building = bool(stats.size)
        self.id: int = json["id"]
        self.x: int = json["x"]
        self.y: int = json["y"]
        self.hp: int = json["hp"]

    def __hash__(self) -> int:
        return self.id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and self.id == other.id

    def __repr__(self) -> str:
        return f"Unit({self._json})"

    @property
    def owner(self) -> int:
        return int(self._json["owner"])

    @property
    def unfinished(self) -> bool:
        return "unfinished" in self._json

    @property
    def control(self) -> int:
        """The percentage of a building's capture points that its owner holds."""
        return int(self._json.get("control", 100))

    @property
    def rank(self) -> int:
        return int(self._json.get("rank", 1))

    @property
    def hp_max(self) -> int:
        """For another seat's, that of its type at rank 1."""
        return int(self._json.get("hpMax", self.stats.hp))

    @property
    def order(self) -> dict[str, Any]:
        """`do`, with `x` and `y` or `target`. Empty if it is idle."""
        return self._json.get("order") or {}

    @property
    def load(self) -> dict[str, int]:
        return self._json.get("load") or {}

    @property
    def queue(self) -> list[str]:
        return self._json.get("queue") or []

    @property
    def progress(self) -> int | None:
        return self._json.get("progress")
