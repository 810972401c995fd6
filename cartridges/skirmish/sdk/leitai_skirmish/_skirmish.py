"""The `Skirmish` helper class: the `g` through which a Python bot reads its view and acts."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from leitai import Match

from ._commands import Commands
from ._ground import Ground, Plot
from ._numbers import RULES, SPELLS, UNITS
from ._things import Error, Mine, Placed, Point, Tree, Unit, distance

_P = TypeVar("_P", bound=Placed)

# Cached properties that are worked out at most once a tick, and only if the bot asks.
_FOR_ONE_TICK = ("units", "enemies", "creeps", "_by_id")
_FIGHTERS = ("melee", "ranged", "hero")


class Skirmish(Commands):
    """One seat's view of a Skirmish match, its memory of earlier views, and its orders.

    Wherever a method takes a unit's code, it also takes a role, for that of this seat's race.
    """

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.starts: list[Point] = []
        """Where each seat's first hall stood."""
        self.terrain: list[str] = []
        """A string for each row of cells, as it was at the start."""
        self._mines: dict[int, Mine] = {}
        self._enemy_buildings: dict[int, Unit] = {}

    def observe(self, tick: int, view: Any) -> None:
        super().observe(tick, view)
        for name in _FOR_ONE_TICK:
            self.__dict__.pop(name, None)
        self._remember_mines()
        self._remember_buildings()
        if "terrain" in view:
            self.terrain = view["terrain"]
            self.starts = [Point(**start) for start in view["starts"]]
            self._ground = Ground(self.terrain, self._mines.values())

    # Resources, less what this tick's orders will cost.

    @property
    def gold(self) -> int:
        return int(self.view["res"]["gold"]) - sum(each.gold for each in self._bought())

    @property
    def lumber(self) -> int:
        return int(self.view["res"]["lumber"]) - sum(each.lumber for each in self._bought())

    @property
    def food_used(self) -> int:
        return int(self.view["res"]["food"][0]) + sum(each.food for each in self._bought())

    @property
    def food_max(self) -> int:
        return int(self.view["res"]["food"][1])

    def can_afford(self, code: str) -> bool:
        cost = UNITS[self.code(code)]
        has_food = not cost.food or self.food_used + cost.food <= self.food_max
        return has_food and self.gold >= cost.gold and self.lumber >= cost.lumber

    # This seat's.

    @cached_property
    def units(self) -> list[Unit]:
        """Its units and buildings, the oldest first."""
        return [Unit(each) for each in self.view["units"]]

    def own(self, code: str) -> list[Unit]:
        """Its finished units or buildings of one kind."""
        code = self.code(code)
        return [unit for unit in self.units if unit.type == code and not unit.unfinished]

    def count(self, code: str) -> int:
        """How many it has of one kind, with all that are unfinished, queued or ordered."""
        code = self.code(code)
        return sum(each.code == code for each in self._bought()) + sum(
            (unit.type == code) + unit.queue.count(code) + (unit.order.get("code") == code)
            for unit in self.units
        )

    def workers(self) -> list[Unit]:
        return self.own("worker")

    def idle_workers(self) -> list[Unit]:
        """Those with no order, that have not been given one on this tick either."""
        return [each for each in self.workers() if not (each.order or self.has_new_order(each))]

    def army(self) -> list[Unit]:
        return [unit for unit in self.units if unit.stats.role in _FIGHTERS]

    def buildings(self) -> list[Unit]:
        return [unit for unit in self.units if unit.is_building]

    def can_cast(self, unit: Unit, spell: str) -> bool:
        return unit.cooldowns.get(spell) == 0 and unit.mana >= SPELLS[spell].mana

    @property
    def errors(self) -> list[Error]:
        """The orders that the rules refused on the last tick."""
        return [Error(each["reason"], each["unit"], each["index"]) for each in self.view["errors"]]

    # The others'.

    @cached_property
    def enemies(self) -> list[Unit]:
        """Other seats' units and buildings in sight."""
        return [Unit(each) for each in self.view["visibleEnemies"]]

    @cached_property
    def creeps(self) -> list[Unit]:
        return [Unit(each) for each in self.view["neutrals"] if "hp" in each]

    def known_enemy_buildings(self) -> list[Unit]:
        """Each as it was when last seen, but for those seen to be gone."""
        return list(self._enemy_buildings.values())

    def enemy_starts(self) -> list[Point]:
        return [start for seat, start in enumerate(self.starts) if seat != self.match.me]

    def unit(self, id: int) -> Unit | None:  # noqa: A002
        """Whatever unit, building or creep in sight has this id."""
        return self._by_id.get(id)

    # The ground.

    def gold_mines(self) -> list[Mine]:
        """Every mine of the board, but for those seen to be empty."""
        return [mine for mine in self._mines.values() if mine.gold != 0]

    def trees(self) -> list[Tree]:
        """Those in sight."""
        trees = (each for each in self.view["neutrals"] if "lumber" in each)
        return [Tree(each["id"], each["x"], each["y"], each["lumber"]) for each in trees]

    def is_land(self, at: Placed) -> bool:
        """Whether the point was free of cliff, water and tree at the start."""
        return self._ground.letter(at) == "."

    def can_see(self, at: Placed) -> bool:
        return any(distance(unit, at) <= unit.stats.sight for unit in self.units)

    def nearest(self, things: Iterable[_P], to: Placed) -> _P | None:
        """In a straight line. None if there are no things."""
        x, y = to.x, to.y
        return min(things, key=lambda each: (each.x - x) ** 2 + (each.y - y) ** 2, default=None)

    def site(self, code: str, near: Placed) -> Point | None:
        """The nearest place for a building with room to walk all round it, if there is any."""
        others = [*self._enemy_buildings.values(), *self.creeps]
        taken = [Plot(each.x, each.y, each.stats.size) for each in (*self.buildings(), *others)]
        for order in (*self._orders.values(), *(unit.order for unit in self.units)):
            if order.get("do") == "build":
                taken.append(Plot(order["x"], order["y"], UNITS[order["code"]].size))
        return next(self._ground.sites(UNITS[self.code(code)], near, taken), None)

    @cached_property
    def _by_id(self) -> dict[int, Unit]:
        return {unit.id: unit for unit in (*self.units, *self.enemies, *self.creeps)}

    def _remember_mines(self) -> None:
        # Mines come first among the neutrals.
        for each in self.view["neutrals"]:
            if each["type"] != "ngol":
                break
            if "gold" in each or each["id"] not in self._mines:
                self._mines[each["id"]] = Mine(each["id"], each["x"], each["y"], each.get("gold"))

    def _remember_buildings(self) -> None:
        in_sight = {unit.id: unit for unit in self.enemies if unit.is_building}
        out_of_sight = [unit for id_, unit in self._enemy_buildings.items() if id_ not in in_sight]
        if out_of_sight:
            self._forget_the_fallen(out_of_sight)
        self._enemy_buildings |= in_sight

    def _forget_the_fallen(self, unseen: list[Unit]) -> None:
        """A building that should be in sight, and is not, is gone."""
        far = max(stats.sight for stats in UNITS.values()) + RULES.cell
        left, right = min(each.x for each in unseen) - far, max(each.x for each in unseen) + far
        top, bottom = min(each.y for each in unseen) - far, max(each.y for each in unseen) + far
        for eye in self.view["units"]:
            if left < eye["x"] < right and top < eye["y"] < bottom:
                at, sight = Point(eye["x"], eye["y"]), UNITS[eye["type"]].sight
                for building in unseen:
                    if distance(at, building) <= sight:
                        self._enemy_buildings.pop(building.id, None)
