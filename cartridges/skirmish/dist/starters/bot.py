"""A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy."""

from leitai import Bot
from leitai_skirmish import Skirmish


class MyBot(Bot):
    def on_tick(self, g: Skirmish) -> None:
        home = g.starts[g.match.me]
        wanted = "food" if g.food_used + 4 > g.food_max else "barracks"
        is_building = any(w.order.get("do") in ("build", "repair") for w in g.workers())
        can_build = g.workers() and not is_building and g.can_afford(wanted)
        if can_build and (site := g.site(wanted, near=home)):
            g.build(g.workers()[0], wanted, site.x, site.y)
        for worker in g.idle_workers():
            g.gather(worker, g.nearest(g.gold_mines(), worker))
        for barracks in g.own("barracks"):
            if not barracks.queue and g.can_afford("melee"):
                g.train(barracks, "melee")

        goal = g.nearest(g.known_enemy_buildings(), home) or g.enemy_starts()[0]
        for unit in g.army():
            if len(g.army()) >= 6 and not unit.order:
                g.attack(unit, x=goal.x, y=goal.y)
