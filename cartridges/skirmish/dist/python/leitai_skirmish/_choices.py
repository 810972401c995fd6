"""Lists each unit's choices for the array encoding. One list gives both the mask and the order."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Final

from ._numbers import RULES, SPELLS, UNITS
from ._sighting import MAX_MINES, MAX_TARGETS, Sighting
from ._things import Placed, Unit, distance

_STEPS = {
    "n": (0, -512),
    "ne": (362, -362),
    "e": (512, 0),
    "se": (362, 362),
    "s": (0, 512),
    "sw": (-362, 362),
    "w": (-512, 0),
    "nw": (-362, -362),
}
_MOST_SEATS = 4
_HALL_SERVES = 1500
"""A mine with a hall this near needs no other."""

CHOICES: Final = (
    "keep",
    "stop",
    "hold",
    "cancel",
    "repair",
    "chop",
    "move_home",
    *(f"move_{way}" for way in _STEPS),
    *(f"advance_{way}" for way in _STEPS),
    *(f"advance_start_{seat}" for seat in range(_MOST_SEATS)),
    *(f"build_{role}" for role in ("hall", "barracks", "food", "tower")),
    *(f"train_{role}" for role in ("worker", "melee", "ranged", "hero")),
    "cast_0",
    "cast_1",
    *(f"gather_{row}" for row in range(MAX_MINES)),
    *(f"attack_{row}" for row in range(MAX_TARGETS)),
)

_Offers = Iterator[tuple[str, Callable[[], Any]]]


class Menu:
    """For one view. An offer is the name of a choice, and a call that gives its order to `g`."""

    def __init__(self, seen: Sighting) -> None:
        g = self._g = seen.g
        self._seen = seen
        self._trees = g.trees()
        self._to_mend = [
            it for it in g.buildings() if it.unfinished or (g.gold and it.hp < it.hp_max)
        ]
        halls = [each for each in g.buildings() if each.role == "hall"]
        self._unserved = [
            mine
            for mine in g.gold_mines()
            if all(distance(mine, hall) > _HALL_SERVES for hall in halls)
        ]
        makeable = {code for unit in g.units for code in unit.stats.makes}
        self._can_buy = {code for code in makeable if self._may_buy(code)}

    def offers(self, unit: Unit) -> _Offers:
        yield "keep", lambda: None
        if unit.unfinished or unit.queue:
            yield "cancel", partial(self._g.cancel, unit)
        if unit.unfinished:
            return
        if unit.order:
            yield "stop", partial(self._g.stop, unit)
        if not unit.is_building:
            yield from self._walks(unit)
        if unit.role == "worker":
            yield from self._jobs(unit)
        if unit.stats.damage:
            yield from self._attacks(unit)
        for code in unit.stats.makes:
            if code in self._can_buy and len(unit.queue) < RULES.max_queue:
                verb = "train" if unit.is_building else "build"
                yield f"{verb}_{UNITS[code].role}", partial(self._buy, unit, code)
        yield from self._spells(unit)

    def _walks(self, unit: Unit) -> _Offers:
        g, seen = self._g, self._seen
        yield "hold", partial(g.hold, unit)
        yield "move_home", partial(g.move, unit, *seen.starts[0])
        for way, step in _STEPS.items():
            if to := seen.frame.shifted(unit, *step):
                yield f"move_{way}", partial(g.move, unit, *to)
                yield f"advance_{way}", partial(g.attack, unit, None, *to)
        for seat, start in enumerate(seen.starts):
            yield f"advance_start_{seat}", partial(g.attack, unit, None, *start)

    def _jobs(self, worker: Unit) -> _Offers:
        g = self._g
        for row, mine in enumerate(self._seen.mines):
            if mine:
                yield f"gather_{row}", partial(g.gather, worker, mine)
        if self._trees:
            yield "chop", lambda: self._chop(worker)
        if self._to_mend:
            yield "repair", lambda: g.repair(worker, g.nearest(self._to_mend, worker))

    def _attacks(self, unit: Unit) -> _Offers:
        for row, target in enumerate(self._seen.targets):
            if not self._seen.is_in_sight(target):
                if not unit.is_building:
                    yield f"attack_{row}", partial(self._g.attack, unit, None, target.x, target.y)
            elif not unit.is_building or _is_within(unit.stats.range, unit, target):
                yield f"attack_{row}", partial(self._g.attack, unit, target)

    def _spells(self, hero: Unit) -> _Offers:
        g = self._g
        for number, name in enumerate(hero.stats.spells):
            spell = SPELLS[name]
            foes: Iterable[Unit] = (
                foe
                for foe in (*g.enemies, *g.creeps)
                if (spell.siege or not foe.is_building)
                and _is_within(spell.range or spell.radius, hero, foe)
            )
            if g.can_cast(hero, name) and (foe := g.nearest(foes, hero)):
                aims: dict[str, tuple[Any, ...]] = {"unit": (foe,), "point": (None, foe.x, foe.y)}
                yield f"cast_{number}", partial(g.cast, hero, name, *aims.get(spell.aim, ()))

    def _chop(self, worker: Unit) -> None:
        if not any(tree.id == worker.order.get("target") for tree in self._trees):
            self._g.gather(worker, self._g.nearest(self._trees, worker))

    def _may_buy(self, code: str) -> bool:
        """It counts what this tick's earlier orders have bought."""
        g, kind = self._g, UNITS[code]
        if not g.can_afford(code):
            return False
        if not kind.size:
            return kind.role != "hero" or not g.count(code)
        built = sum(g.count(each) for each in UNITS[g.code("worker")].makes)
        return built < RULES.max_buildings and (kind.role != "hall" or bool(self._unserved))

    def _buy(self, unit: Unit, code: str) -> None:
        g = self._g
        if not self._may_buy(code) or unit.order.get("code") == code:
            return
        if unit.is_building:
            g.train(unit, code)
            return
        mine = g.nearest(self._unserved, unit) if UNITS[code].role == "hall" else None
        if site := g.site(code, near=mine or unit):
            g.build(unit, code, *site)


def _is_within(reach: int, unit: Placed, target: Unit) -> bool:
    return distance(unit, target) <= reach + target.stats.size * RULES.cell / 2
