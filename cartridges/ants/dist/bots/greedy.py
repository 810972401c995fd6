"""The built-in bot `greedy`: each ant takes the most pressing job that is still open.

It plans one tick at a time and judges a fight only by counting heads, so it can be beaten.
"""

from collections import Counter
from collections.abc import Iterable

from leitai import Bot
from leitai_ants import Ants, Cell, Direction

FOOD_STEPS = 16
"""The longest walk worth making for one food."""
DEFENCE_STEPS = 8
"""A foe this near a hill is a threat to it."""
STALE_TICKS = 60
"""Land unseen for this long may have grown food."""
THREAT_RADIUS2 = 10
"""What a foe can attack after one step."""
SUPPORT_RADIUS2 = 25
"""How near to a fight an ant must be to count in it."""


class Greedy(Bot):
    def on_tick(self, g: Ants) -> None:
        self.deadly = deadly_cells(g)
        self.defend(g)
        self.gather(g)
        self.march(g, g.enemy_hills)
        self.march(g, g.unseen(since=g.tick - STALE_TICKS) or g.unseen(since=g.tick))
        self.make_way(g)

    def defend(self, g: Ants) -> None:
        """Send the nearest ant at each foe that nears a hill, whatever the odds."""
        near_home = g.distances(g.my_hills, limit=DEFENCE_STEPS)
        for foe in g.foes:
            if foe in near_home and (ant := g.nearest(g.unmoved(), foe)):
                g.move_towards(ant, foe)

    def gather(self, g: Ants) -> None:
        """Send one ant to each food, the shortest walks first."""
        to_food = {food: g.distances([food], limit=FOOD_STEPS) for food in g.known_food}
        free = set(g.unmoved())
        walks = [
            (steps[ant], ant, food)
            for food, steps in to_food.items()
            for ant in free & steps.keys()
        ]
        for length, ant, food in sorted(walks):
            if ant not in free or food not in to_food:
                continue
            # Food is gathered from the cell beside it.
            sent = g.move(ant, "-") if length == 1 else self.advance(g, ant, to_food[food])
            if sent:
                free.remove(ant)
                del to_food[food]

    def march(self, g: Ants, goals: Iterable[Cell]) -> None:
        """Send every ant without a job to the nearest goal."""
        if not g.unmoved():
            return
        to_goal = g.distances(goals)
        # Those in front go first, and so make room for those behind.
        for _, ant in sorted((to_goal[ant], ant) for ant in g.unmoved() if ant in to_goal):
            self.advance(g, ant, to_goal)

    def make_way(self, g: Ants) -> None:
        """Move the rest anywhere safe: an ant that stays may block a hill or a passage."""
        for ant in g.unmoved():
            for direction in self.safe_ways(g, ant):
                if g.move(ant, direction):
                    break

    def advance(self, g: Ants, ant: Cell, steps: dict[Cell, int]) -> bool:
        """Take a safe step towards the source of `steps`, if there is one."""
        for direction, cell in self.safe_ways(g, ant).items():
            if steps.get(cell) == steps[ant] - 1 and g.move(ant, direction):
                return True
        return False

    def safe_ways(self, g: Ants, ant: Cell) -> dict[Direction, Cell]:
        """In random order, so that ants with one goal fan out and do not walk in single file."""
        ways = [(way, cell) for way, cell in g.neighbours(ant).items() if cell not in self.deadly]
        g.random.shuffle(ways)
        return dict(ways)


def deadly_cells(g: Ants) -> set[Cell]:
    """Where foes could attack next tick, and this colony would not outnumber them."""
    threats = Counter(cell for foe in g.foes for cell in g.within(foe, THREAT_RADIUS2))
    if not threats:
        return set()
    support = Counter(cell for ant in g.ants for cell in g.within(ant, SUPPORT_RADIUS2))
    return {cell for cell, foes in threats.items() if support[cell] <= foes}
