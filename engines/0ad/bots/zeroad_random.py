"""The built-in bot `random`: every second, it gives a random unit a random valid order."""

from leitai import Bot
from leitai_0ad import Point, Unit, ZeroAD

_STRIDE = 80


class Random(Bot):
    def on_tick(self, g: ZeroAD) -> None:
        if g.tick % 5:
            return
        unit = g.random.choice(g.units)
        if unit.is_building:
            _train(g, unit)
        elif unit.order.get("do") == "repair":
            return
        elif unit.type == "worker" or (unit.stats.works and g.random.random() < 0.5):
            _work(g, unit)
        else:
            to = Point(*(at + g.random.randint(-_STRIDE, _STRIDE) for at in (unit.x, unit.y)))
            if g.is_land(to):
                g.attack(unit, x=to.x, y=to.y)


def _train(g: ZeroAD, building: Unit) -> None:
    codes = [code for code in building.stats.trains if g.can_afford(code)]
    if codes and not building.unfinished and not building.queue:
        g.train(building, g.random.choice(codes))


def _work(g: ZeroAD, unit: Unit) -> None:
    if g.random.random() < 0.1:
        code = g.random.choice([it.code for it in g.types.values() if it.size])
        if code != "hall" and g.can_afford(code) and (site := g.site(code, unit)):
            g.build(unit, code, *site)
    elif not unit.order:
        kind = g.random.choice(("berries", "berries", "tree", "tree", "rock", "field"))
        if kind == "field":
            g.gather(unit, g.nearest(g.own(kind), unit))
        else:
            g.gather(unit, g.nearest(g.resources(kind), unit))
