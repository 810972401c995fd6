"""The built-in bot `random`: every second, it gives a random unit a random valid order."""

from leitai import Bot
from leitai_skirmish import Point, Skirmish, Unit

_STRIDE = 1500


class Random(Bot):
    def on_tick(self, g: Skirmish) -> None:
        unit = g.random.choice(g.units)
        if g.tick % 5 or unit.order.get("do") in ("build", "repair"):
            return
        affordable = [code for code in unit.stats.makes if g.can_afford(code)]
        if unit.is_building:
            if affordable and not (unit.unfinished or unit.queue):
                g.train(unit, g.random.choice(affordable))
        elif unit.role == "worker":
            _work(g, unit, affordable)
        elif g.is_land(to := _somewhere_near(g, unit)):
            g.attack(unit, x=to.x, y=to.y)


def _work(g: Skirmish, worker: Unit, affordable: list[str]) -> None:
    if affordable and g.random.random() < 0.2:
        code = g.random.choice(affordable)
        if site := g.site(code, worker):
            g.build(worker, code, *site)
    elif not worker.order:
        mine, tree = g.nearest(g.gold_mines(), worker), g.nearest(g.trees(), worker)
        if source := (tree if g.random.random() < 0.3 else mine):
            g.gather(worker, source)


def _somewhere_near(g: Skirmish, unit: Unit) -> Point:
    return Point(*(at + g.random.randint(-_STRIDE, _STRIDE) for at in (unit.x, unit.y)))
