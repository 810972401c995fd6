"""A Skirmish bot that attacks the enemy's workers with all of its own, from the first tick."""

from leitai import Bot
from leitai_skirmish import Skirmish, distance


class WorkerRush(Bot):
    def on_tick(self, g: Skirmish) -> None:
        for hall in g.own("hall"):
            if not hall.queue and g.can_afford("worker"):
                g.train(hall, "worker")
        foes = [each for each in g.enemies if not each.is_building]
        for worker in g.workers():
            prey = min(foes, key=lambda foe: distance(foe, worker) + foe.hp / 2, default=None)
            if prey and distance(prey, worker) < 700:
                if worker.order.get("target") != prey.id:
                    g.attack(worker, prey)
            elif not worker.order:
                goal = g.nearest(g.known_enemy_buildings(), worker) or g.enemy_starts()[0]
                g.attack(worker, x=goal.x, y=goal.y)
