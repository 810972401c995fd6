"""The built-in bot `expert`: gives every ant a job, and then searches each fight.

The jobs say what each move is worth to each ant. The search adds what it would win and lose
against the enemy's likely moves.
"""

import time

from ants_ai import defence, foraging, offence
from ants_ai.jobs import Jobs
from ants_ai.opponent import Opponent
from ants_ai.tactics import plan_fights
from ants_ai.traffic import destinations
from ants_ai.world import World
from leitai import Bot
from leitai_ants import Ants

SEARCH_SHARE = 0.6
"""The share of a turn after which the search is cut short. Its work limit normally comes first."""


class Expert(Bot):
    def __init__(self) -> None:
        self.world: World | None = None
        self.opponent = Opponent()

    def on_tick(self, g: Ants) -> None:
        deadline = time.monotonic() + SEARCH_SHARE * g.budget_ms / 1000
        world = self.world = self.world or World(g)
        world.update(g)
        self.opponent.learn(world)
        if not world.ants:
            return

        # The most pressing jobs choose their ants first.
        jobs = Jobs(world, g.random)
        offence.raid(world, jobs)
        defence.intercept(world, jobs)
        defence.guard(world, jobs)
        foraging.gather(world, jobs)
        defence.reinforce(world, jobs)
        army = jobs.free
        offence.storm(world, jobs)
        offence.race(world, jobs)
        offence.hold_fronts(world, jobs)
        foraging.explore(world, jobs)
        offence.advance(world, jobs)
        offence.spread(world, jobs, army)

        fighters = plan_fights(world, jobs.values, self.opponent.predict(world), g.random, deadline)
        ends = destinations(jobs.values, fighters)
        self.opponent.note_moves(ends.values())
        g.act([world.grid.direction(ant, ends[ant]) for ant in world.ants])
