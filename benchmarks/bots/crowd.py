"""A Skirmish bot that keeps many units moving, and prints the tick, their number and the time.

It grows to 50 units with two seats, and to the food limit with more. They march to the enemy's
start and back, and with more than two seats they end by fighting in the middle.
"""

import time

from leitai import Bot
from leitai_skirmish import Point, Skirmish, Unit, towards

_MINERS = 10
_LEG_TICKS = 250
_BATTLE_TICKS = 300


class Crowd(Bot):
    def on_tick(self, g: Skirmish) -> None:
        workers, home = g.workers(), g.starts[g.match.me]
        print(g.tick, len(workers), time.monotonic())
        wanted = 55 if g.match.players == 2 else 100
        [hall] = g.own("hall")
        if g.count("worker") < wanted and len(hall.queue) < 2 and g.can_afford("worker"):
            g.train(hall, "worker")
        is_short = g.food_max < min(wanted, g.food_used + 5)
        is_free = workers[0].order.get("do") not in ("build", "repair")
        if is_short and is_free and g.can_afford("food") and (site := g.site("food", home)):
            g.build(workers[0], "food", *site)
        for number, worker in enumerate(workers[:_MINERS]):
            if not (worker.order or g.has_new_order(worker)):
                tree, mine = g.nearest(g.trees(), worker), g.nearest(g.gold_mines(), worker)
                g.gather(worker, tree if number == 1 else mine)
        # A few orders a tick keep it within the budgets.
        for worker in workers[_MINERS:][g.tick % 25 :: 25]:
            _march(g, worker)


def _march(g: Skirmish, worker: Unit) -> None:
    if g.match.players > 2 and g.match.max_turns - g.tick < _BATTLE_TICKS:
        g.attack(worker, x=0, y=0)
    else:
        start = g.starts[(g.match.me + g.tick // _LEG_TICKS) % g.match.players]
        g.move(worker, *towards(start, Point(0, 0), 1500))
