"""Mates in one if it can. Otherwise it takes the most material, less the best capture in reply."""

from leitai import Bot, Simulation
from leitai_chess import Chess, Position

MATE = 100_000


class Greedy(Bot):
    def on_tick(self, g: Chess) -> None:
        sim, me = g.simulate(), g.match.me
        # Of equal moves, `max` takes the first.
        moves = g.random.sample(g.legal, len(g.legal))
        g.move(max(moves, key=lambda move: worth(sim.step({me: move}), 1 - me)))


def worth(after: Simulation, rival: int) -> int:
    if result := after.result:
        return MATE if result.reason == "checkmate" else 0
    reply = Position(after.view(rival))
    lead = -reply.material - max(map(reply.gain, reply.legal))
    # With a large lead, leaving the rival few moves is what drives its king into a mate.
    return lead - (len(reply.legal) if lead > 400 else 0)
