"""A bot that does nothing yet. The game's page describes its view and its actions."""

from leitai import Bot, Game


class MyBot(Bot):
    def on_tick(self, g: Game) -> None:
        print(g.tick, g.view)
        g.act(None)
