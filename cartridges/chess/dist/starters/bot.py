"""A first chess bot: it mates in one if it can, and otherwise wins all the material that it can."""

from leitai import Bot
from leitai_chess import Chess

MATE = 10_000


class MyBot(Bot):
    def on_tick(self, g: Chess) -> None:
        sim = g.simulate()

        def worth(move: str) -> float:
            result = sim.step({g.match.me: move}).result
            if result and result.reason == "checkmate":
                return MATE
            # The random part chooses among equal moves.
            return g.position.gain(move) + g.random.random()

        g.move(max(g.legal, key=worth))
