"""Decides where the army goes: home, to a camp, or at an enemy."""

from leitai_skirmish import Point, Skirmish, Unit, distance, towards

from .buying import wants_to_expand
from .intelligence import Intelligence
from .measures import middle, near, next_mine, power, towers_over
from .orders import send
from .style import Style
from .tactics import cast_spells, focus_fire

_POWER_FOR_A_CAMP = 190
_CREEP_TICKS_EARLY = 250
_RETREAT_TICKS = 50
_NEARLY_FULL_FOOD = 90
_TOGETHER = 700


class Army:
    def __init__(self, style: Style, known: Intelligence) -> None:
        self._style = style
        self._known = known
        self._raid: set[int] = set()
        self._retreat_until = 0

    def command(self, g: Skirmish, dangers: list[Unit]) -> None:
        army = g.army()
        if not army:
            return
        foes = g.enemies + [each for each in g.creeps if not each.asleep]
        for hero in (each for each in army if each.stats.spells):
            cast_spells(g, hero, foes)
        self._review(g, army, dangers)
        raid = [each for each in army if each.id in self._raid]
        rest = [each for each in army if each.id not in self._raid]
        if raid:
            self._advance(g, raid, self._objective(g, middle(raid)), foes)
        if g.tick < self._retreat_until and not dangers:
            for unit in rest:
                send(g, unit, "move", _muster(g))
        elif rest:
            self._advance(g, rest, self._duty(g, rest, dangers), foes)

    def _review(self, g: Skirmish, army: list[Unit], dangers: list[Unit]) -> None:
        """Starts a raid, reinforces it or calls it off."""
        raid = [each for each in army if each.id in self._raid]
        rest = [each for each in army if each.id not in self._raid]
        is_full = g.food_used >= _NEARLY_FULL_FOOD or not g.gold_mines()
        if not raid:
            is_large = sum(each.stats.food for each in army) >= self._style.attack_food
            rival = power(self._known.enemy_army()) if self._style.is_tactical else 0
            is_ready = is_full or (is_large and power(army) > 1.1 * rival)
            if is_ready and not dangers and g.tick >= self._retreat_until:
                self._raid = {each.id for each in army}
            return
        at = middle(raid)
        rivals = near(g.enemies, at, 1300)
        is_outmatched = power(each for each in rivals if each.role != "worker") > 1.25 * power(raid)
        if self._style.is_tactical and is_outmatched and not is_full:
            self._raid, self._retreat_until = set(), g.tick + _RETREAT_TICKS
        elif power(dangers) > power(rest) + 60 and not rivals:
            self._raid = set()
        elif len(rest) >= 4 and not dangers:
            self._raid |= {each.id for each in rest}

    def _objective(self, g: Skirmish, at: Point) -> Point:
        fighters = [each for each in near(g.enemies, at, 1100) if each.role != "worker"]
        armed = [each for each in fighters if not each.is_building]
        target = g.nearest(armed or g.known_enemy_buildings(), at)
        return Point(target.x, target.y) if target else self._known.where_to_search(g, at)

    def _duty(self, g: Skirmish, rest: list[Unit], dangers: list[Unit]) -> Point:
        """Defends, or else clears the next mine, or else waits."""
        beatable = (
            each for each in dangers if 1.3 * power(towers_over(dangers, each)) < power(rest)
        )
        if danger := g.nearest(beatable, middle(rest)):
            return Point(danger.x, danger.y)
        if dangers:
            return _muster(g)
        mine, is_due = next_mine(g), g.tick > self._style.expand_tick - _CREEP_TICKS_EARLY
        is_wanted = (is_due and g.count("hall") < 2) or wants_to_expand(g, self._style)
        if mine and is_wanted and mine.id not in self._known.cleared_mines:
            creeps = near(g.creeps, mine, 1900)
            if power(rest) > max(_POWER_FOR_A_CAMP, 1.5 * power(creeps)) or any(
                not each.asleep for each in creeps
            ):
                creep = g.nearest(creeps, mine)
                return Point(creep.x, creep.y) if creep else Point(mine.x, mine.y)
        return _muster(g)

    def _advance(self, g: Skirmish, units: list[Unit], goal: Point, foes: list[Unit]) -> None:
        at = middle(units)
        is_tactical, is_fighting = self._style.is_tactical, bool(near(foes, at, 1000))
        is_strung_out = len(near(units, at, _TOGETHER)) < 0.7 * len(units)
        for unit in units:
            if unit.order.get("do") == "cast" or (is_tactical and focus_fire(g, unit, foes)):
                continue
            is_ahead = distance(unit, goal) < distance(at, goal) - _TOGETHER / 2
            waits = is_tactical and is_strung_out and is_ahead and not is_fighting
            send(g, unit, "attack", at if waits and distance(at, goal) > 1500 else goal)


def _muster(g: Skirmish) -> Point:
    """In front of the newest hall, or behind it if a tower covers that."""
    halls = [each for each in g.buildings() if each.role == "hall"]
    hall = halls[-1] if halls else g.starts[g.match.me]
    front = towards(hall, Point(0, 0), 650)
    return towards(hall, front, -400) if towers_over(g.enemies, front) else front
