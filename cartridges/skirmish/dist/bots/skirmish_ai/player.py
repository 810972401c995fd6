"""The built-in Skirmish bots' main class, which runs their other parts on each tick."""

from leitai import Bot
from leitai_skirmish import Skirmish

from .army import Army
from .buying import buy
from .defence import call_up_workers, threats
from .intelligence import Intelligence
from .jobs import assign_jobs
from .style import Style


class Player(Bot):
    style: Style

    def on_start(self, g: Skirmish) -> None:
        self.style = self.style.varied(g.random)
        self._known = Intelligence(self.style)
        self._army = Army(self.style, self._known)
        self._next_thought = g.random.randrange(self.style.think_ticks)

    def on_tick(self, g: Skirmish) -> None:
        if g.tick < self._next_thought:
            return
        self._next_thought = g.tick + self.style.think_ticks
        self._known.update(g)
        dangers = threats(g)
        call_up_workers(g, dangers, self._known.scout)
        buy(g, self.style, self._known, is_threatened=bool(dangers))
        self._army.command(g, dangers)
        self._known.send_scout(g)
        assign_jobs(g, self.style, self._known.scout)
