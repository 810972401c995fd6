"""Plays the tutorial on the economy."""

from leitai import Bot
from leitai_skirmish import Skirmish


class Economist(Bot):
    def on_tick(self, g: Skirmish) -> None:
        [hall], (builder, chopper, *_) = g.own("hall"), g.workers()
        mine, tree = g.nearest(g.gold_mines(), hall), g.nearest(g.trees(), hall)
        if g.tick == 0 and tree and (site := g.site("barracks", near=hall)):
            g.build(builder, "barracks", site.x, site.y)
            g.gather(chopper, tree)
        for worker in g.idle_workers() if mine else []:
            g.gather(worker, mine)

        if g.tick < 60:
            g.note("One order is enough: workers carry load after load to the hall.")
            g.mark(mine, "gold", to=hall)
        elif g.tick < 80:
            g.note("A stranger's unit is refused by the referee. See Refused.")
            g.act([{"do": "stop", "unit": 1}])
        elif g.tick < 100:
            g.note("A hall cannot train a footman, so the rules refuse. See Refused.")
            g.act([{"do": "train", "unit": hall.id, "code": "hfoo"}])
        elif not g.own("barracks"):
            g.note("A building grows only while a worker is on it.")
        elif not g.count("melee"):
            g.train(g.own("barracks")[0], "melee")
        else:
            g.note("A unit's gold and food are taken when it joins the queue.")
