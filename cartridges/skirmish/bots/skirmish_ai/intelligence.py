"""Sends a scout, and remembers what it has learned about the enemy."""

from leitai_skirmish import RULES, Mine, Point, Skirmish, Unit, distance, towards

from .measures import near
from .orders import send
from .style import Style

_FORGET_TICKS = 400
_SEARCH_SPACING = 10 * RULES.cell
_CAMP_REACH = 800


class Intelligence:
    def __init__(self, style: Style) -> None:
        self.scout: int | None = None
        self.cleared_mines: set[int] = set()
        self._scout_tick = style.scout_tick
        self._to_scout: list[Point] | None = None
        self._fighters: dict[int, tuple[Unit, int]] = {}
        self._searched: dict[Point, int] = {}

    def update(self, g: Skirmish) -> None:
        self._note_fighters(g)
        for mine in g.gold_mines():
            if mine.id not in self.cleared_mines and self._is_clear(g, mine):
                self.cleared_mines.add(mine.id)

    def enemy_army(self) -> list[Unit]:
        """As last seen, for the seat with the most."""
        units = [unit for unit, _ in self._fighters.values()]
        owners = {unit.owner for unit in units}
        armies = ([unit for unit in units if unit.owner == owner] for owner in owners)
        return max(armies, key=len, default=[])

    def send_scout(self, g: Skirmish) -> None:
        """One worker looks at each enemy's home, and goes back to work."""
        if (
            self._to_scout is None
            and g.tick >= self._scout_tick
            and len(g.workers()) > RULES.start_workers
        ):
            free = [each for each in g.workers() if each.order.get("do") == "gather"]
            if free and not g.has_new_order(free[-1]):
                self.scout, self._to_scout = free[-1].id, g.enemy_starts()
        scout = None if self.scout is None else g.unit(self.scout)
        if scout is None or self._to_scout is None:
            return
        goal = g.nearest(self._to_scout, scout)
        if goal is None or scout.hp < scout.hp_max * 0.7:
            self.scout = None
            g.stop(scout)
        elif distance(scout, goal) < 800:
            self._to_scout.remove(goal)
        else:
            send(g, scout, "move", towards(goal, Point(0, 0), 500))

    def where_to_search(self, g: Skirmish, army: Point) -> Point:
        """The place that has gone longest unseen: homes and mines first, then all the land."""
        if not self._searched:
            half_x, half_y = len(g.terrain[0]) * RULES.cell // 2, len(g.terrain) * RULES.cell // 2
            land = (
                Point(x, y)
                for x in range(_SEARCH_SPACING // 2 - half_x, half_x, _SEARCH_SPACING)
                for y in range(_SEARCH_SPACING // 2 - half_y, half_y, _SEARCH_SPACING)
            )
            self._searched = dict.fromkeys(filter(g.is_land, land), -1)
            self._searched |= {Point(mine.x, mine.y): -2 for mine in g.gold_mines()}
            self._searched |= dict.fromkeys(g.enemy_starts(), -3)
        while True:
            goal = min(self._searched, key=lambda at: (self._searched[at], distance(at, army)))
            if self._searched[goal] == g.tick or not near(g.units, goal, 850):
                return goal
            self._searched[goal] = g.tick

    def _note_fighters(self, g: Skirmish) -> None:
        for id_, (unit, tick) in list(self._fighters.items()):
            has_fallen = g.unit(id_) is None and unit.hp < 150 and bool(near(g.units, unit, 700))
            if has_fallen or g.tick - tick > _FORGET_TICKS:
                del self._fighters[id_]
        for unit in g.enemies:
            if not unit.is_building and unit.role != "worker":
                self._fighters[unit.id] = unit, g.tick

    def _is_clear(self, g: Skirmish, mine: Mine) -> bool:
        return (
            mine.gold is not None
            and not near(g.creeps, mine, _CAMP_REACH + RULES.leash)
            and bool(near(g.units, mine, 500))
        )
