from leitai import Bot


class North(Bot):
    def on_start(self, g):
        print("start", g.match.game, g.match.me, g.match.players, g.match.max_turns)

    def on_tick(self, g):
        assert g.deadline_ms > 0
        assert not g.refused
        g.note(g.tick)
        for ant in g.ants:
            g.move(ant, "N")

    def on_end(self, g, result):
        print("end", result.ranks[0], result.scores[0], result.reason)
