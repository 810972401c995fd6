"""The built-in bot `random`: every ant wanders, but never into another of its colony."""

from leitai import Bot
from leitai_ants import DIRECTIONS, Ants


class RandomMoves(Bot):
    def on_tick(self, g: Ants) -> None:
        for ant in g.ants:
            free = [direction for direction in DIRECTIONS if g.can_move(ant, direction)]
            if free:
                g.move(ant, g.random.choice(free))
