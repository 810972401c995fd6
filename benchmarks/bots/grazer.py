"""An Ants bot that gathers and spreads out, but razes no hill, so that matches run to the end."""

from leitai import Bot
from leitai_ants import DIRECTIONS, Ants


class Grazer(Bot):
    def on_tick(self, g: Ants) -> None:
        to_food = g.distances(g.food, limit=8)
        for ant in g.ants:
            way = g.random.choice(DIRECTIONS)
            if not g.move_along(ant, to_food) and g.step(ant, way) not in g.hills:
                g.move(ant, way)
