"""A first Ants bot. Try it with: leitai play ants examples/ants_bot.py random"""

from leitai import Bot
from leitai_ants import DIRECTIONS, Ants


class FirstBot(Bot):
    def on_tick(self, g: Ants) -> None:
        # The nearest free ant fetches each food in sight.
        for food in g.food:
            ant = g.nearest(g.unmoved(), food)
            if ant is not None:
                g.move_towards(ant, food)

        # The others storm an enemy hill, or go looking for one.
        to_goal = g.distances(g.enemy_hills or g.unseen())
        for ant in g.unmoved():
            if not g.move_along(ant, to_goal):
                g.move(ant, g.random.choice(DIRECTIONS))
