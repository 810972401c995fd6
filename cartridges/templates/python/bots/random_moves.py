"""Drops its disc into any column that has room."""

from leitai import Bot, Game


class RandomMoves(Bot):
    def on_tick(self, g: Game) -> None:
        columns = g.view["columns"]
        g.act(g.random.choice([n for n, it in enumerate(columns) if len(it) < g.view["rows"]]))
