"""A first Ants bot: it gathers and explores, and attacks once it has a few ants."""

from leitai import Bot
from leitai_ants import Ants

ARMY = 4
STALE_TICKS = 60
DANGER = 10  # Squared. A foe steps before it attacks.


class MyBot(Bot):
    def on_tick(self, g: Ants) -> None:
        is_strong = len(g.ants) >= ARMY
        goals = [*g.food, *g.unseen(since=g.tick - STALE_TICKS)]
        to_goal = g.distances(g.enemy_hills if is_strong and g.enemy_hills else goals)
        if not is_strong:
            danger = {cell for foe in g.foes for cell in g.within(foe, DANGER)}
            to_goal = {cell: steps for cell, steps in to_goal.items() if cell not in danger}
        for ant in g.ants:
            g.move_along(ant, to_goal)
