"""What sets one difficulty apart from another."""

from dataclasses import dataclass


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
