"""A Skirmish bot that sends two workers to build towers at the enemy's mine and hall."""

from collections.abc import Sequence

from leitai import Bot
from leitai_skirmish import Mine, Point, Skirmish, Tree, Unit, distance, towards

_BUILDERS = 2
_WORKERS = 10


class TowerRush(Bot):
    def on_tick(self, g: Skirmish) -> None:
        workers = g.workers()
        for builder in workers[:_BUILDERS]:
            if builder.order.get("do") not in ("build", "repair"):
                _besiege(g, builder)
        for number, worker in enumerate(workers[_BUILDERS:]):
            sources: Sequence[Tree | Mine] = g.trees() if number % 2 else g.gold_mines()
            if not worker.order and (source := g.nearest(sources, worker)):
                g.gather(worker, source)
        for hall in g.own("hall"):
            if len(workers) < _WORKERS and not hall.queue and g.gold > 250:
                g.train(hall, "worker")


def _besiege(g: Skirmish, builder: Unit) -> None:
    """Build the first towers out of the hall's sight, and later ones under their cover."""
    start = g.enemy_starts()[0]
    goal = g.nearest(g.known_enemy_buildings(), start) if g.own("tower") else None
    place = towards(goal or start, Point(0, 0), 700 if g.own("tower") else 1500)
    attended = {each.order.get("target") for each in g.workers()}
    hurt = [each for each in g.buildings() if each.role == "tower" and each.hp < each.hp_max]
    if tower := g.nearest([each for each in hurt if each.id not in attended], builder):
        g.repair(builder, tower)
    elif distance(builder, place) > 600:
        if builder.order.get("do") != "move":
            g.move(builder, *place)
    elif g.can_afford("tower") and (site := g.site("tower", place)):
        g.build(builder, "tower", *site)
