"""Plays a legal move at random."""

from leitai import Bot, Game


class RandomMoves(Bot):
    def on_tick(self, g: Game) -> None:
        g.act(g.random.choice(g.view["legal"]))
