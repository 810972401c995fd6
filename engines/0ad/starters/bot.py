"""A first 0 A.D. bot: it gathers, builds houses, and sends its spearmen at the enemy."""

from leitai import Bot
from leitai_0ad import ZeroAD


class MyBot(Bot):
    def on_tick(self, g: ZeroAD) -> None:
        home, army = g.starts[g.match.me], g.army()
        is_attacking = len(army) >= 20
        goal = g.nearest(g.known_enemy_buildings(), home) or g.enemy_starts()[0]
        for worker in g.idle_workers():
            g.gather(worker, g.nearest(g.resources("berries") or g.trees(), worker))
        for unit in army:
            if is_attacking and unit.order.get("do") in (None, "gather"):
                g.attack(unit, x=goal.x, y=goal.y)
            elif unit.stats.works and not unit.order:
                g.gather(unit, g.nearest(g.trees(), unit))

        is_building = any(each.unfinished for each in g.buildings())
        if g.pop_used + 3 > g.pop_max and not is_building:
            if g.workers() and g.can_afford("house") and (site := g.site("house", near=home)):
                g.build(g.workers()[0], "house", site.x, site.y)
            return
        for hall in g.own("hall"):
            code = "worker" if g.count("worker") < 6 else "spearman"
            if not hall.queue and g.can_afford(code):
                g.train(hall, code)
