"""The parameters that differ between the `easy`, `normal` and `hard` bots."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self


@dataclass(frozen=True, kw_only=True)
class Style:
    think_ticks: int
    """It acts once in this many ticks."""
    miners: int
    """For each mine."""
    lumberjacks: int
    barracks: int
    """For each mine that it works, at most."""
    scout_tick: int
    hero_tick: int
    expand_tick: int
    attack_food: int
    """The size of army that it attacks with."""
    is_tactical: bool = False
    """Whether it focuses fire, keeps its army together, and leaves fights that it would lose."""

    def varied(self, random: Random) -> Self:
        """With other timings for each match, so that an opponent has to scout."""

        def about(usual: int) -> int:
            return round(usual * random.uniform(0.75, 1.25))

        return replace(
            self,
            hero_tick=about(self.hero_tick),
            expand_tick=about(self.expand_tick),
            attack_food=about(self.attack_food),
        )
