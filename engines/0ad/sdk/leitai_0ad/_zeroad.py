"""The `ZeroAD` helper class: the `g` through which a Python bot reads its view and acts."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from leitai import Match

from ._commands import Commands
from ._grid import Grid
from ._things import Error, Placed, Point, Resource, Unit, distance, parse_types

_P = TypeVar("_P", bound=Placed)

# Cached properties that are worked out at most once a tick, and only if the bot asks.
_FOR_ONE_TICK = ("units", "enemies", "_by_id", "_in_sight")
_SIGHT_MARGIN = 8
"""The game and the grid both round sight to cells, so only this far inside it is certain."""
_SURVEY_TICKS = 25
"""How often the helper looks for resources that are gone, if the bot does not ask."""
_TERRITORY = 124
"""Territory reaches about 140 m from a hall, and less over cliffs or towards a rival."""
_TOWER_GAP = 68
_WALKWAY = 3
_BAD_SITE = ("SITE_BLOCKED", "OUTSIDE_TERRITORY")
_BAD_SITE_TICKS = 600


class ZeroAD(Commands):
    """One seat's view of a 0 A.D. match, its memory of earlier views, and its orders."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.starts: list[Point] = []
        """Where each seat's hall stood at the start."""
        self.terrain: list[str] = []
        """A string for each row of cells."""
        self.has_fog = True
        """False if the first view showed what the seat's units could not have seen."""
        self._resources: dict[int, dict[str, Any]] = {}
        self._sizes: dict[int, int] = {}
        self._surveyed = -1
        self._resource_cells = (-1, 0)
        self._enemy_buildings: dict[int, Unit] = {}
        self._bad_sites: dict[Point, int] = {}

    def observe(self, tick: int, view: Any) -> None:
        for error in view["errors"]:
            order = self._orders.get(error["unit"], {})
            if error["reason"] in _BAD_SITE and order.get("do") == "build":
                self._bad_sites[Point(order["x"], order["y"])] = tick
        super().observe(tick, view)
        for name in _FOR_ONE_TICK:
            self.__dict__.pop(name, None)
        if "terrain" in view:
            self._read_map()
        self._remember_buildings()
        if tick - self._surveyed >= _SURVEY_TICKS:
            self._survey()

    # The stock, less what this tick's orders will cost.

    @property
    def food(self) -> int:
        return self._stock("food")

    @property
    def wood(self) -> int:
        return self._stock("wood")

    @property
    def stone(self) -> int:
        return self._stock("stone")

    @property
    def metal(self) -> int:
        return self._stock("metal")

    @property
    def pop_used(self) -> int:
        return int(self.view["res"]["pop"][0]) + sum(each.pop for each in self._bought())

    @property
    def pop_max(self) -> int:
        return int(self.view["res"]["pop"][1])

    def can_afford(self, code: str) -> bool:
        """Whether there are the goods for it, and for a unit, a place."""
        stats = self._stats(code)
        if stats.pop and self.pop_used + stats.pop > self.pop_max:
            return False
        return all(self._stock(good) >= price for good, price in stats.cost.items() if price)

    # This seat's.

    @cached_property
    def units(self) -> list[Unit]:
        """Its units and buildings, by id."""
        types = self.types
        return [Unit(each, types[each["type"]]) for each in self.view["units"]]

    def own(self, code: str) -> list[Unit]:
        """Its finished units or buildings of one type."""
        stats = self._stats(code)
        return [unit for unit in self.units if unit.stats is stats and not unit.unfinished]

    def count(self, code: str) -> int:
        """How many it has of one type, with all that are unfinished, queued or ordered."""
        found = self._bought().count(self._stats(code))
        for each in self.view["units"]:
            found += each["type"] == code
            if "queue" in each:
                found += each["queue"].count(code)
        return found

    def workers(self) -> list[Unit]:
        """Those of the type `worker`. Soldiers on foot can work too: see `stats.works`."""
        return self.own("worker")

    def idle_workers(self) -> list[Unit]:
        """Those with no order, old or new."""
        return [unit for unit in self.workers() if not unit.order and unit.id not in self._orders]

    def army(self) -> list[Unit]:
        return [unit for unit in self.units if not unit.is_building and unit.type != "worker"]

    def buildings(self) -> list[Unit]:
        return [unit for unit in self.units if unit.is_building]

    @property
    def errors(self) -> list[Error]:
        """The orders that the rules refused on the last tick."""
        return [Error(it["reason"], it["unit"], it["index"]) for it in self.view["errors"]]

    # The other seats'.

    @cached_property
    def enemies(self) -> list[Unit]:
        """Their units and buildings in sight."""
        types = self.types
        return [Unit(each, types[each["type"]]) for each in self.view["visibleEnemies"]]

    def known_enemy_buildings(self) -> list[Unit]:
        """Each as it was last seen, until it is seen to be gone or captured."""
        return [*self._enemy_buildings.values()]

    def enemy_starts(self) -> list[Point]:
        return self.starts[: self.match.me] + self.starts[self.match.me + 1 :]

    def unit(self, id: int) -> Unit | None:  # noqa: A002
        """The unit or building in sight that has this id, whoever owns it."""
        return self._by_id.get(id)

    # The ground.

    def resources(self, kind: str | None = None) -> list[Resource]:
        """Those in sight: all, or each `tree`, `berries`, `rock` or `ore`."""
        return _resources(self.view["neutrals"], kind)

    def trees(self) -> list[Resource]:
        return self.resources("tree")

    def known_resources(self, kind: str | None = None) -> list[Resource]:
        """Those on the whole map, but for any seen to be gone. `amount` may be out of date."""
        if self._surveyed != self.tick:
            self._survey()
        return _resources(self._resources.values(), kind)

    def is_land(self, at: Placed) -> bool:
        """Whether the point is on the map, and free of cliff and deep water."""
        return self._grid.holds(self._grid.land, at)

    def can_see(self, at: Placed) -> bool:
        """Whether the point is certainly in sight. The outermost few metres of sight are not."""
        return self._grid.holds(self._in_sight, at)

    def nearest(self, things: Iterable[_P], to: Placed) -> _P | None:
        """In a straight line. None if there are no things."""
        x, y = to.x, to.y
        return min(things, key=lambda it: (it.x - x) ** 2 + (it.y - y) ** 2, default=None)

    def site(self, code: str, near: Placed) -> Point | None:
        """The nearest place for a building that is in sight and near one of the seat's halls.

        It leaves a way between buildings, and avoids the places that were refused lately.
        """
        grid, size = self._grid, self._stats(code).size
        if not size:
            raise ValueError(f"{code!r} is a unit, and has no site. Train it.")
        free = grid.discs((hall.x, hall.y, _TERRITORY) for hall in self.own("hall"))
        free &= grid.interior(grid.land) & self._in_sight & ~self._taken(code)
        return next(grid.fits(free, size[0], size[1], near), None)

    def _stock(self, good: str) -> int:
        return int(self.view["res"][good]) - sum(each.cost[good] for each in self._bought())

    @cached_property
    def _by_id(self) -> dict[int, Unit]:
        return {unit.id: unit for unit in self.units + self.enemies}

    @cached_property
    def _in_sight(self) -> int:
        if not self.has_fog:
            return -1  # Every bit is set.
        types = self.types
        return self._grid.discs(
            (each["x"], each["y"], types[each["type"]].sight - _SIGHT_MARGIN)
            for each in self.view["units"]
            if "unfinished" not in each
        )

    def _taken(self, code: str) -> int:
        """The cells that a new building of this type must keep off."""
        grid = self._grid
        standing = [(it.type, it.x, it.y) for it in self.buildings() + self.known_enemy_buildings()]
        standing += [
            (it["code"], it["x"], it["y"]) for it in self._orders.values() if it["do"] == "build"
        ]
        boxes: list[tuple[float, float, float, float]] = []
        for other, x, y in standing:
            width, height = self.types[other].size or (0, 0)
            gap = 1 if "field" in (code, other) else 2 * _WALKWAY
            boxes.append((x, y, width + gap, height + gap))
        lately = self.tick - _BAD_SITE_TICKS
        boxes += [(x, y, 8, 8) for (x, y), tick in self._bad_sites.items() if tick > lately]
        towers = [(x, y, _TOWER_GAP) for other, x, y in standing if other == code == "tower"]
        if self._resource_cells[0] != len(self._resources):
            # A resource's square may be turned, so leave room for its diagonal.
            sides = ((it, 1.5 * self._sizes[id_] + 1) for id_, it in self._resources.items())
            cells = grid.boxes((it["x"], it["y"], side, side) for it, side in sides)
            self._resource_cells = (len(self._resources), cells)
        return grid.boxes(boxes) | grid.discs(towers) | self._resource_cells[1]

    def _read_map(self) -> None:
        view = self.view
        self.terrain = view["terrain"]
        self.types = parse_types(view["types"])
        self.starts = [Point(start["x"], start["y"]) for start in view["starts"]]
        self._grid = Grid(self.terrain)
        self._resources = {each["id"]: each for each in view["resources"]}
        self._sizes = {each["id"]: each["size"] for each in view["resources"]}
        self.has_fog = all(
            any(distance(eye, enemy) < eye.stats.sight + 4 * _SIGHT_MARGIN for eye in self.units)
            for enemy in self.enemies
        )

    def _survey(self) -> None:
        self._surveyed = self.tick
        shown = {each["id"]: each for each in self.view["neutrals"]}
        for id_ in self._resources.keys() - shown.keys():
            if self.can_see(Point(self._resources[id_]["x"], self._resources[id_]["y"])):
                del self._resources[id_]
        self._resources |= {id_: it for id_, it in shown.items() if id_ in self._sizes}

    def _remember_buildings(self) -> None:
        types, known = self.types, self._enemy_buildings
        shown = {
            each["id"]: Unit(each, stats)
            for each in self.view["visibleEnemies"]
            if (stats := types[each["type"]]).size
        }
        if missing := known.keys() - shown.keys():
            captured = {each["id"] for each in self.view["units"]}
            for id_ in missing:
                if id_ in captured or self.can_see(known[id_]):
                    del known[id_]
        known |= shown


def _resources(found: Iterable[dict[str, Any]], kind: str | None) -> list[Resource]:
    if kind not in (None, "tree", "berries", "rock", "ore"):
        raise ValueError(f"{kind!r} is not one of: tree, berries, rock, ore")
    return [
        Resource(each["id"], each["type"], each["x"], each["y"], each["amount"])
        for each in found
        if kind is None or each["type"] == kind
    ]
