"""The built-in bot `normal`: it builds up, scouts, and attacks when it thinks itself stronger."""

from leitai import Bot
from leitai_0ad import ZeroAD
from zeroad_ai.army import Army
from zeroad_ai.buying import buy
from zeroad_ai.intelligence import Intelligence
from zeroad_ai.jobs import assign_jobs
from zeroad_ai.scouting import Scout

_THINK_TICKS = 5


class Normal(Bot):
    def on_start(self, g: ZeroAD) -> None:
        self._known = Intelligence()
        self._army = Army(self._known)
        self._scout = Scout(self._known)
        self._next_thought = 0

    def on_tick(self, g: ZeroAD) -> None:
        if g.tick < self._next_thought:
            return
        self._next_thought = g.tick + _THINK_TICKS
        self._known.update(g)
        busy = self._army.command(g)
        self._scout.command(g, self._army.rival(g))
        hands = [unit for unit in g.units if unit.stats.works and unit.id not in busy]
        buy(g, hands, is_threatened=self._army.is_threatened, wants_scout=self._scout.is_wanted)
        assign_jobs(g, hands)
