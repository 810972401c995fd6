"""Plays any legal move."""

from leitai import Bot
from leitai_chess import Chess


class RandomMoves(Bot):
    def on_tick(self, g: Chess) -> None:
        g.move(g.random.choice(g.legal))
