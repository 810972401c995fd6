"""Decides when the soldiers leave their work to defend or attack, and when they turn back."""

from statistics import median_low

from leitai_0ad import Point, Unit, ZeroAD, distance, towards

from .buying import MAX_POP
from .intelligence import Intelligence, strength

_HOME_RADIUS = 170
_FIGHT_RADIUS = 75
_FEWEST = 18
_ODDS_TO_ATTACK = 1.3
_ODDS_WHEN_FULL = 0.95
_HALL_STRENGTH = 4
_ODDS_TO_STAY = 0.75
_REINFORCEMENTS = 12
_STEP = 45
_MAX_ORDERS = 40
"""In a tick, which leaves the rest of the referee's 64 for the economy."""


class Army:
    def __init__(self, known: Intelligence) -> None:
        self._known = known
        self._party: set[int] = set()
        """The soldiers that are away on an attack."""
        self._retreat_until = 0
        self._searching: Point | None = None
        self._beaten: set[int] = set()
        self._orders_left = 0
        self.is_threatened = False

    def rival(self, g: ZeroAD) -> int:
        """The seat to attack: the nearest that is not thought to be out."""
        home = g.starts[g.match.me]
        owners = {each.owner for each in g.known_enemy_buildings() if each.type != "field"}
        seats = [seat for seat in range(len(g.starts)) if seat != g.match.me]
        self._beaten |= {seat for seat in seats if g.can_see(g.starts[seat])}
        self._beaten -= owners
        return min(seats, key=lambda seat: (seat in self._beaten, distance(home, g.starts[seat])))

    def command(self, g: ZeroAD) -> set[int]:
        """Give the soldiers their orders, and return the ids of those that must not work."""
        self._orders_left = _MAX_ORDERS
        home = g.starts[g.match.me]
        soldiers = [unit for unit in g.army() if unit.stats.works]
        party = [unit for unit in soldiers if unit.id in self._party]
        guards = [unit for unit in soldiers if unit.id not in self._party]
        lately = self._known.soldiers(g, within_ticks=15)
        raiders = [each for each in lately if distance(each, home) < _HOME_RADIUS]
        self.is_threatened = strength(raiders) > 3

        if not party and not self.is_threatened and self._is_time_to_attack(g, guards):
            party, guards = guards, []
        if party and strength(raiders) > strength(guards) + 8 and _is_nearer(g, party, home):
            self._retreat_until = g.tick + 150
        if party and g.tick < self._retreat_until:
            party = [unit for unit in party if distance(unit, home) > 70]
            self._send(g, party, home, fight=False)
        elif party:
            if len(guards) >= _REINFORCEMENTS and not self.is_threatened:
                party += guards
            self._attack(g, party, lately)
        self._party = {unit.id for unit in party}
        guards = [unit for unit in soldiers if unit.id not in self._party]
        return self._party | self._defend(g, guards, raiders)

    def _is_time_to_attack(self, g: ZeroAD, soldiers: list[Unit]) -> bool:
        if len(soldiers) < _FEWEST or g.tick < self._retreat_until + 100:
            return False
        own, rival = strength(soldiers), self._known.army(g, self.rival(g))
        if g.pop_used >= MAX_POP - 2:
            # Waiting would gain it nothing more.
            return own > _ODDS_WHEN_FULL * rival
        return own > _ODDS_TO_ATTACK * (rival + _HALL_STRENGTH)

    def _attack(self, g: ZeroAD, party: list[Unit], lately: list[Unit]) -> None:
        goal = self._goal(g, _middle(party))
        # The foremost two thirds set the pace, so that one who is stuck does not hold up the rest.
        party = sorted(party, key=lambda unit: distance(unit, goal))
        middle = Point(party[len(party) // 3].x, party[len(party) // 3].y)
        g.mark(middle, "attack", to=goal)
        foes = [each for each in lately if distance(each, middle) < 1.5 * _FIGHT_RADIUS]
        present = [unit for unit in party if distance(unit, middle) < 1.5 * _FIGHT_RADIUS]
        if strength(present) < _ODDS_TO_STAY * strength(foes):
            g.note(f"Retreating: {strength(present):.0f} against {strength(foes):.0f}")
            self._retreat_until = g.tick + 300
            return
        near = [each for each in g.enemies if distance(each, middle) < _FIGHT_RADIUS]
        fighters = [each for each in near if not each.is_building and each.type != "worker"]
        if fighters:
            self._fight(g, party, fighters)
        elif (prize := g.unit(goal.id) if isinstance(goal, Unit) else None) and (
            distance(prize, middle) < _FIGHT_RADIUS
        ):
            for unit in party:
                if unit.order.get("target") != prize.id and self._may_order():
                    g.attack(unit, prize)
        else:
            self._march(g, party, middle, Point(goal.x, goal.y))

    def _goal(self, g: ZeroAD, middle: Point) -> Unit | Point:
        """The rival's hall, or else its other buildings, or else somewhere to look for them."""
        rival = self.rival(g)
        buildings = [
            each
            for each in g.known_enemy_buildings()
            if each.owner == rival and each.type != "field" and not each.unfinished
        ]
        halls = [each for each in buildings if each.type == "hall"]
        if found := g.nearest(halls, middle):
            return found
        if rival not in self._beaten and not g.can_see(g.starts[rival]) and not buildings:
            return g.starts[rival]
        if found := g.nearest(buildings, middle):
            return found
        if not self._searching or g.can_see(self._searching) or g.tick % 300 < 5:
            start = g.starts[rival]
            tries = (
                Point(start.x + g.random.randint(-150, 150), start.y + g.random.randint(-150, 150))
                for _ in range(20)
            )
            self._searching = next(
                (it for it in tries if g.is_land(it) and not g.can_see(it)), start
            )
        return self._searching

    def _march(self, g: ZeroAD, party: list[Unit], middle: Point, goal: Point) -> None:
        """Those who have run ahead wait for the rest."""
        limit = distance(party[len(party) * 2 // 3], goal) - _STEP
        ahead = [unit for unit in party if distance(unit, goal) < limit]
        for unit in ahead:
            if unit.order and self._may_order():
                g.stop(unit)
        self._send(g, party[len(ahead) :], goal, fight=True)

    def _defend(self, g: ZeroAD, guards: list[Unit], raiders: list[Unit]) -> set[int]:
        """Meet raiders with enough of the nearest. If outnumbered, wait for them by the hall."""
        home = g.starts[g.match.me]
        if not self.is_threatened:
            raiders = [each for each in raiders if distance(each, home) < 70]
        if not (first := g.nearest(raiders, home)):
            return set()
        guards = sorted(guards, key=lambda unit: distance(unit, first))[: 3 * len(raiders)]
        in_sight = [unit for each in raiders if (unit := g.unit(each.id))]
        if distance(first, home) > 85 and strength(guards) < 1.5 * strength(raiders):
            post = towards(home, first, 25)
            far = [unit for unit in guards if distance(unit, post) > 25]
            self._send(g, far, post, fight=False)
        elif in_sight:
            self._fight(g, guards, in_sight)
        return {unit.id for unit in guards}

    def _fight(self, g: ZeroAD, units: list[Unit], foes: list[Unit]) -> None:
        by_id = {foe.id: foe for foe in foes}
        for unit in units:
            target = by_id.get(unit.order.get("target", 0))
            if target and distance(unit, target) < unit.stats.range + 8:
                continue
            nearest = g.nearest(foes, unit)
            if nearest != target and self._may_order():
                g.attack(unit, nearest)

    def _send(self, g: ZeroAD, units: list[Unit], to: Point, *, fight: bool) -> None:
        if not g.is_land(to):
            to = g.starts[g.match.me]
        for unit in units:
            order = unit.order
            is_going = "x" in order and distance(Point(order["x"], order["y"]), to) < 15
            if is_going and order["do"] == ("attack" if fight else "move"):
                continue
            if fight and order.get("do") == "attack" and _is_soldier(g, order.get("target")):
                continue
            if not self._may_order():
                return
            if fight:
                g.attack(unit, x=to.x, y=to.y)
            else:
                g.move(unit, *to)

    def _may_order(self) -> bool:
        self._orders_left -= 1
        return self._orders_left >= 0


def _is_soldier(g: ZeroAD, id_: int | None) -> bool:
    unit = g.unit(id_) if id_ else None
    return unit is not None and unit.type in ("spearman", "slinger")


def _middle(units: list[Unit]) -> Point:
    return Point(median_low(unit.x for unit in units), median_low(unit.y for unit in units))


def _is_nearer(g: ZeroAD, party: list[Unit], home: Point) -> bool:
    """Whether the party is nearer to home than to any rival's start."""
    return g.nearest(g.starts, _middle(party)) == home
